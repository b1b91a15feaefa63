// What the files on the ledger's branch are called.

import { sha256 } from "../text/digest.ts";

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
