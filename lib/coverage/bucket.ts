// Where an entry is filed: by its gate and the paths it is about, so that it is found without a search.
//
// A bucket's number is a sum with one term for each path. A run of commits can thus be extended by one commit without
// hashing all of its paths again. Only the digests inside an entry decide what it is about.

import { grouped } from "../runtime/grouped.ts";
import { memoized } from "../runtime/memoized.ts";
import { sha256 } from "../text/digest.ts";
import { bytesOf } from "../text/encoding.ts";
import type { GitPath } from "../text/git_path.ts";
import type { SignedEntry } from "./entries.ts";

const MODULUS = 2 ** 48;

const termsOf = memoized((gate: string) =>
  memoized((path: GitPath) => parseInt(sha256(bytesOf(`${gate}\0${path}`)).slice(0, 12), 16))
);

export const withPath = (bucket: number, gate: string, path: GitPath): number =>
  (bucket + termsOf(gate.toLowerCase())(path)) % MODULUS;

export const withoutPath = (bucket: number, gate: string, path: GitPath): number =>
  (bucket + MODULUS - termsOf(gate.toLowerCase())(path)) % MODULUS;

export const bucketOf = (gate: string, files: readonly { readonly path: GitPath }[]): number =>
  files.reduce((bucket, { path }) => withPath(bucket, gate, path), 0);

/** A bucket's entries, indexed: thousands of changes to one file share a bucket. */
export interface Bucket {
  readonly size: number;
  /** By either digest. */
  readonly byDigest: ReadonlyMap<string, readonly SignedEntry[]>;
  /** Withdrawals and overrulings, by what they name. */
  readonly byAbout: ReadonlyMap<string, readonly SignedEntry[]>;
  readonly lineSums: ReadonlySet<number | undefined>;
}

export function indexed(entries: readonly SignedEntry[]): Bucket {
  return {
    size: entries.length,
    byDigest: grouped(entries, ({ entry }) => [entry.exact, entry.patch]),
    byAbout: grouped(entries, ({ entry }) => entry.about === undefined ? [] : [entry.about]),
    lineSums: new Set(entries.map(({ entry }) => entry.line_sum)),
  };
}
