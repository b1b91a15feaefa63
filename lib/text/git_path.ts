// File names as git has them: bytes, which need not be UTF-8.

import { fromByteString, toByteString } from "./encoding.ts";

declare const raw: unique symbol;

/** One character for each byte. Digests and pathspecs take these; people are shown `textOfPath`. */
export type GitPath = string & { readonly [raw]: true };

/** For a piece of git's output that was read as a byte string. */
export const asGitPath = (bytes: string): GitPath => bytes as GitPath;

export const gitPathOf = (text: string): GitPath => asGitPath(toByteString(text));

export const textOfPath = (path: GitPath): string => fromByteString(path);
