// The files a check judges, whether they lie in the work tree, the index or a commit.

import { posix } from "node:path";
import { LIMITS, tooLarge } from "../runtime/limits.ts";
import { decodeText, type Fault } from "../text/encoding.ts";
import { insidePath, parentOf } from "../text/paths.ts";
import type { FileNames } from "./file_names.ts";

export type EntryKind = "file" | "directory" | "symlink" | "special";

export interface TreeEntry {
  readonly name: string;
  readonly kind: EntryKind;
}

export interface Unreadable extends Fault {
  /** `inner_link` is a symbolic link to something else in the root; `link` is any other, or a path below one. */
  readonly cause:
    | "absent"
    | "directory"
    | "not_a_directory"
    | "inner_link"
    | "link"
    | "special"
    | "outside"
    | "too_large"
    | "encoding"
    | "system";
}

/** Paths are relative to the root. No symbolic link is ever followed. */
export interface Tree {
  /** Every file and symbolic link that belongs to the project. */
  files(): Promise<readonly string[]>;
  /** The same, indexed. */
  names(): Promise<FileNames>;
  list(directory: string): Promise<readonly TreeEntry[] | Unreadable>;
  read(path: string): Promise<Uint8Array | Unreadable>;
  /** A name for the file's content, where one can be had without reading it. Equal names mean equal bytes. */
  versionOf?(path: string): Promise<string | undefined>;
  /** Whether a file has a line that matches, however large it is. */
  matches?(path: string, pattern: RegExp): Promise<boolean>;
  /** At least the files outside `skipped` that have a line matching the pattern, which is written for PCRE too. */
  search(pattern: RegExp, skipped: string): Promise<readonly string[]>;
}

export const ABSENT: Unreadable = { fault: "No such file or directory", cause: "absent" };
export const OUTSIDE: Unreadable = { fault: "the path leads outside the root", cause: "outside" };
export const NOT_A_FILE: Unreadable = { fault: "a directory, where a file belongs", cause: "directory" };
export const NOT_A_DIRECTORY: Unreadable = { fault: "not a real directory", cause: "not_a_directory" };
export const SPECIAL: Unreadable = { fault: "not a regular file", cause: "special" };
export const TOO_LARGE: Unreadable = { fault: tooLarge(LIMITS.fileBytes), cause: "too_large" };

export function symlinkFault(path: string, target: string): Unreadable {
  const inside = !posix.isAbsolute(target) && insidePath(posix.join(parentOf(path), target)) !== null;
  return inside
    ? { fault: "a symbolic link, which is never followed", cause: "inner_link" }
    : { fault: "a symbolic link that leads outside the root", cause: "link" };
}

export const belowSymlink = (link: string): Unreadable => ({
  fault: `${link} is a symbolic link, which is never followed`,
  cause: "link",
});

export async function readText(tree: Tree, path: string): Promise<string | Unreadable> {
  const bytes = await tree.read(path);
  if ("fault" in bytes) return bytes;
  const text = decodeText(bytes);
  return typeof text === "string" ? text : { ...text, cause: "encoding" };
}
