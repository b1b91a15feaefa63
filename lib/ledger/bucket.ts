// Where an entry is filed: by its gate and the paths it is about, so that it is found without a search.
//
// A bucket's number is a sum with one term for each path. A run of commits can thus be extended by one commit without
// hashing all of its paths again. Only the digests inside an entry decide what it is about.

import type { FileChange } from "../git/change.ts";
import type { GitPath } from "../git/path.ts";
import { memoized } from "../runtime/memoized.ts";
import { sha256 } from "../text/digest.ts";
import { bytesOf } from "../text/encoding.ts";

const MODULUS = 2 ** 48;

const termsOf = memoized((gate: string) =>
  memoized((path: GitPath) => parseInt(sha256(bytesOf(`${gate}\0${path}`)).slice(0, 12), 16))
);

export const withPath = (bucket: number, gate: string, path: GitPath): number =>
  (bucket + termsOf(gate.toLowerCase())(path)) % MODULUS;

export const withoutPath = (bucket: number, gate: string, path: GitPath): number =>
  (bucket + MODULUS - termsOf(gate.toLowerCase())(path)) % MODULUS;

export const bucketOf = (gate: string, files: readonly FileChange[]): number =>
  files.reduce((bucket, { path }) => withPath(bucket, gate, path), 0);

const digitsOf = (bucket: number): string => bucket.toString(16).padStart(12, "0");

export const folderOf = (bucket: number): string => `verdicts/${digitsOf(bucket).slice(0, 2)}`;

export const idOf = (contents: string | Uint8Array): string => sha256(contents).slice(0, 20);

export const fileInBucket = (bucket: number, text: string): string =>
  `${folderOf(bucket)}/${digitsOf(bucket).slice(2)}-${idOf(text)}.json`;

/** Null for a file that is not named as an entry is. */
export function bucketOfFile(path: string): number | null {
  const [, folder, name] = /^verdicts\/([0-9a-f]{2})\/([0-9a-f]{10})-[^/]*$/.exec(path) ?? [];
  return folder && name ? parseInt(folder + name, 16) : null;
}
