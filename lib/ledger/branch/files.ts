// The files on the ledger's branch, as they are and as they were.

import { grep } from "../../git/files/grep.ts";
import { SUBMODULE } from "../../git/files/listings.ts";
import { commitsIn, trueParents } from "../../git/history/ancestry.ts";
import { refsNamed } from "../../git/refs.ts";
import { FETCH_THE_CONTENTS, FETCH_THE_REST } from "../../git/remedies.ts";
import { Repository } from "../../git/repository.ts";
import { fieldsOf, git, RAW_LOG } from "../../git/run.ts";
import { LIMITS, tooLarge } from "../../runtime/limits.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { onEitherCore } from "../../runtime/second_core.ts";
import { toBase64 } from "../../text/digest.ts";
import { byteString, encodeText, type Fault, fromByteString } from "../../text/encoding.ts";
import type { Cache } from "../../tree/cache.ts";
import { LEDGER_BRANCH } from "./refs.ts";

export interface LedgerFile {
  readonly path: string;
  readonly blob: string;
  /** False for a submodule, whose object is not expected here. */
  readonly isBlob: boolean;
}

/** The local branch and its remote-tracking copies. */
export async function ledgerTips(repository: Repository): Promise<string[]> {
  const refs = await refsNamed(repository, [`refs/heads/${LEDGER_BRANCH}`, `refs/remotes/*/${LEDGER_BRANCH}`]);
  return [...new Set(refs.values())].sort();
}

/** In one folder, or with none in all of them. */
export async function ledgerFiles(repository: Repository, tip: string, folder?: string): Promise<LedgerFile[]> {
  const output = await git(repository.shell, ["ls-tree", "-r", "-z", tip, "--", ...folder ? [`${folder}/`] : []]);
  return fieldsOf(output).map((entry) => {
    const tab = entry.indexOf("\t");
    return {
      path: entry.slice(tab + 1),
      blob: entry.slice(entry.lastIndexOf(" ", tab) + 1, tab),
      isBlob: !entry.startsWith(SUBMODULE),
    };
  });
}

/** Every version of a file that some commit deleted or replaced. */
export async function removedLedgerFiles(repository: Repository, tips: readonly string[]): Promise<LedgerFile[]> {
  for (const root of repository.shallow ? await commitsIn(repository, ["--max-parents=0", ...tips]) : []) {
    if ((await trueParents(repository, root)).length === 0) continue;
    throw new Refusal(`this shallow clone cuts the ledger's history, which may hold a block; ${FETCH_THE_REST}`);
  }
  const args = [...RAW_LOG, "--diff-merges=separate", "--diff-filter=DMT", "--format=", ...tips, "--"];
  const output = byteString(await git(repository.shell, args));
  return Array.from(
    output.matchAll(/:(\d{6}) \d{6} (\w+) \w+ \w\0([^\0]*)\0/g),
    ([, mode, blob = "", path = ""]) => ({ path: fromByteString(path), blob, isBlob: mode !== SUBMODULE }),
  );
}

/** An object that git cannot read may be a block, so nothing can be judged without it. */
export async function ledgerBlob(
  repository: Repository,
  { path, blob, isBlob }: LedgerFile,
): Promise<Uint8Array | Fault> {
  if (!isBlob) return { fault: "it is not a file" };
  const object = await repository.read(blob);
  if (!object && repository.partial) throw new Refusal(`the ledger's entries are not here; ${FETCH_THE_CONTENTS}`);
  if (!object) {
    throw new Refusal(
      `git cannot read the ledger's ${path} (object ${blob}); \`git fsck\` shows the damage, and a new clone has none`,
    );
  }
  return object.bytes && object.bytes.length <= LIMITS.entryBytes
    ? object.bytes
    : { fault: `it is ${tooLarge(LIMITS.entryBytes)}` };
}

/** A payload that does not start as ours do may be spelled in any way, so it is always taken. */
const OF_ANOTHER_WRITER = String.raw`"payload"(?!: "eyJfdHlwZSI6Imh0[^\\]*$)`;

/** The three ways in which base64 can spell a text, without the characters that it shares with its neighbours. */
function spellingsOf(text: string): string[] {
  return [0, 1, 2].map((shift) => {
    const bytes = encodeText(" ".repeat(shift) + text);
    return toBase64(bytes).slice(Math.ceil(shift * 4 / 3), Math.floor(bytes.length * 4 / 3)).replaceAll("+", "\\+");
  });
}

/** At least the files of a folder whose statement holds one of these texts. Null where git cannot tell. */
export function filesSaying(
  repository: Repository,
  tip: string,
  folder: string,
  texts: readonly string[],
): Promise<string[] | null> {
  const pattern = new RegExp([OF_ANOTHER_WRITER, ...texts.flatMap(spellingsOf)].join("|"));
  return grep(repository.shell, pattern, ".git", tip, [folder]);
}

const VERIFY_MS = 0.5;

/** What a file holds, once its signature is verified. That is kept by its blob. */
export function verifiedFile<T>(
  repository: Repository,
  cache: Cache,
  file: LedgerFile,
  kind: "entry" | "landing" | "record",
  unseal: (bytes: Uint8Array) => Promise<T | Fault>,
): Promise<T | Fault> {
  async function verify(): Promise<T | Fault> {
    const bytes = await ledgerBlob(repository, file);
    // A view would be sent with all of the buffer that it lies in.
    return "fault" in bytes ? bytes : onEitherCore(kind, unseal, bytes.slice(), VERIFY_MS);
  }
  // A clone that has lost the blob is refused, with a cache as without one.
  const isStillHere = async (): Promise<boolean> => !file.isBlob || await repository.identify(file.blob) !== null;
  return cache.through(`entry ${kind}`, file.blob, "", verify, isStillHere);
}
