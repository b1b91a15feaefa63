// The files on the ledger's branch, as they are and as they were.

import { SUBMODULE } from "../../git/files/listings.ts";
import { commitsIn, trueParents } from "../../git/history/ancestry.ts";
import { refsNamed } from "../../git/refs.ts";
import { FETCH_THE_CONTENTS, FETCH_THE_REST } from "../../git/remedies.ts";
import { Repository } from "../../git/repository.ts";
import { fieldsOf, git, RAW_LOG } from "../../git/run.ts";
import { LIMITS, tooLarge } from "../../runtime/limits.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { byteString, type Fault, fromByteString } from "../../text/encoding.ts";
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
