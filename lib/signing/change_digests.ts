// The two digests of a change, which tokens and entries are bound to. docs/tokens.md has the encoding.

import type { Change, FileChange } from "../git/change.ts";
import { sha256 } from "../text/digest.ts";
import { bytesOf, byteString, isAscii, toByteString } from "../text/encoding.ts";
import { byText } from "../text/wording.ts";
import { loadHunks } from "./lazy.ts";

/** What a token says of its change. */
interface Assessed {
  readonly reviewer: string;
  readonly major: number;
  readonly moderate: number;
  readonly minor: number;
  readonly resets: number;
}

/** A blob's bytes, or null when it is past the size limit. */
export type ReadBlob = (id: string) => Promise<Uint8Array | null>;

const DIFFED_BYTES = 4 * 1024 * 1024;

function digest(fields: string): string {
  return sha256(isAscii(fields) ? fields : bytesOf(fields), "base64url").slice(0, 32);
}

/** What comes before the files. The ledger's digests leave out the assessment, which a checker cannot know yet. */
function headerOf(kind: string, gate: string, verdict: Assessed | null, change: Change): string {
  const assessed = verdict &&
    `${toByteString(verdict.reviewer)}\0${verdict.major}\0${verdict.moderate}\0${verdict.minor}\0${verdict.resets}\0`;
  return `countersign.cs1.${kind}\0${gate.toLowerCase()}\0${assessed ?? ""}${change.merged.join(" ")}\0`;
}

const sorted = ({ files }: Change): readonly FileChange[] =>
  files.length < 2 ? files : files.toSorted((a, b) => byText(a.path, b.path));

const byIds = (file: FileChange): string =>
  `${file.path}\0${file.oldMode}\0${file.oldId}\0${file.newMode}\0${file.newId}\0`;

export const exactDigest = (gate: string, verdict: Assessed | null, change: Change): string =>
  digest(headerOf("exact", gate, verdict, change) + sorted(change).map(byIds).join(""));

async function byHunks(file: FileChange, read: ReadBlob): Promise<string> {
  if (!file.oldMode.startsWith("100") || !file.newMode.startsWith("100")) return byIds(file);
  const modes = `${file.path}\0${file.oldMode}\0\0${file.newMode}\0\0`;
  if (file.oldId === file.newId) return `${modes}0\0`;
  const [before, after] = await Promise.all([read(file.oldId), read(file.newId)]);
  const isText = (bytes: Uint8Array): boolean => bytes.length <= DIFFED_BYTES && !bytes.includes(0);
  if (!before || !after || !isText(before) || !isText(after)) return byIds(file);
  const hunks = (await loadHunks()).hunksOf(byteString(before), byteString(after));
  if (!hunks) return byIds(file);
  return `${modes}${hunks.length}\0${hunks.map((lines) => `${lines.length}\0${lines.join("\0")}\0`).join("")}`;
}

const encodings = new WeakMap<FileChange, Promise<string>>();

export async function patchDigest(
  gate: string,
  verdict: Assessed | null,
  change: Change,
  read: ReadBlob,
): Promise<string> {
  let files = "";
  for (const file of sorted(change)) {
    const encoding = encodings.get(file) ?? byHunks(file, read);
    encodings.set(file, encoding);
    files += await encoding;
  }
  return digest(headerOf("patch", gate, verdict, change) + files);
}
