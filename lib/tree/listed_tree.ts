// A tree made from a list of files, whose contents are kept somewhere else.

import { SUBMODULE, SYMLINK } from "../git/files/listings.ts";
import { once } from "../runtime/memoized.ts";
import { lossyText } from "../text/encoding.ts";
import { insidePath, isUnder, nameOf, parentOf } from "../text/paths.ts";
import { fileNames } from "./file_names.ts";
import {
  ABSENT,
  belowSymlink,
  NOT_A_DIRECTORY,
  NOT_A_FILE,
  OUTSIDE,
  symlinkFault,
  TOO_LARGE,
  type Tree,
  type TreeEntry,
  type Unreadable,
} from "./tree.ts";

type Listing = ReadonlyMap<string, { readonly mode: string }>;

function directoriesOf(files: Listing): Map<string, TreeEntry[]> {
  const directories = new Map<string, TreeEntry[]>([["", []]]);
  const entriesOf = (path: string): TreeEntry[] => {
    let entries = directories.get(path);
    if (!entries) {
      directories.set(path, entries = []);
      entriesOf(parentOf(path)).push({ name: nameOf(path), kind: "directory" });
    }
    return entries;
  };
  for (const [path, { mode }] of files) {
    if (mode === SUBMODULE) entriesOf(path);
    else entriesOf(parentOf(path)).push({ name: nameOf(path), kind: mode === SYMLINK ? "symlink" : "file" });
  }
  return directories;
}

function whyAbsent(path: string, files: Listing): Unreadable {
  if (insidePath(path) === null) return OUTSIDE;
  for (let above = path; above !== ""; above = parentOf(above)) {
    if (files.get(above)?.mode === SYMLINK) return belowSymlink(above);
  }
  return ABSENT;
}

export interface Listed<File> {
  /** Asked once, when first needed. */
  list(): Promise<ReadonlyMap<string, File>>;
  /** Null past the size limit. */
  contentsOf(file: File): Promise<Uint8Array | null>;
  /** Null when it cannot tell, so that every file is read. */
  search(pattern: RegExp, skipped: string): Promise<readonly string[] | null>;
}

export function listedTree<File extends { readonly mode: string }>(source: Listed<File>): Tree {
  const listing = once(source.list);
  const directories = once(async () => directoriesOf(await listing()));
  const files = once(async () =>
    [...await listing()].filter(([, { mode }]) => mode !== SUBMODULE).map(([path]) => path)
  );
  return {
    files,
    names: once(async () => fileNames(await files())),
    async list(directory) {
      const entries = (await directories()).get(directory);
      if (entries) return entries;
      const mode = (await listing()).get(directory)?.mode;
      return mode === undefined || mode === SYMLINK ? whyAbsent(directory, await listing()) : NOT_A_DIRECTORY;
    },
    async read(path) {
      const file = (await listing()).get(path);
      if (!file || file.mode === SUBMODULE) {
        return (await directories()).has(path) ? NOT_A_FILE : whyAbsent(path, await listing());
      }
      const bytes = await source.contentsOf(file);
      if (!bytes) return TOO_LARGE;
      return file.mode === SYMLINK ? symlinkFault(path, lossyText(bytes)) : bytes;
    },
    async search(pattern, skipped) {
      const [found, listed] = await Promise.all([source.search(pattern, skipped), listing()]);
      return (found ?? await files()).filter((path) => listed.has(path) && !isUnder(path, skipped));
    },
  };
}
