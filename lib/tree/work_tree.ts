// The tree of what is on disk.

import { grep } from "../git/grep.ts";
import { workTreeFiles } from "../git/listings.ts";
import { LIMITS } from "../runtime/limits.ts";
import { memoized, once } from "../runtime/memoized.ts";
import { causeOf } from "../runtime/refusal.ts";
import { insidePath, isUnder, parentOf } from "../text/paths.ts";
import {
  ABSENT,
  belowSymlink,
  type EntryKind,
  NOT_A_DIRECTORY,
  NOT_A_FILE,
  OUTSIDE,
  SPECIAL,
  symlinkFault,
  TOO_LARGE,
  type Tree,
  type TreeEntry,
  type Unreadable,
} from "./tree.ts";
import { walk } from "./walk.ts";

const kindOf = (info: Deno.DirEntry | Deno.FileInfo): EntryKind =>
  info.isSymlink ? "symlink" : info.isDirectory ? "directory" : info.isFile ? "file" : "special";

const faultOf = (error: unknown): Unreadable =>
  error instanceof Deno.errors.NotFound ? ABSENT : { fault: causeOf(error), cause: "system" };

/** A view of the files under `root` as they are now; take a new one after anything has been written. */
export function workTree(root: string, inRepository: boolean): Tree {
  const directoryFault: (path: string) => Unreadable | null = memoized((path) => {
    if (path === "") return null;
    if (insidePath(path) === null) return OUTSIDE;
    const above = directoryFault(parentOf(path));
    if (above) return above;
    try {
      const info = Deno.lstatSync(`${root}/${path}`);
      return info.isSymlink ? belowSymlink(path) : info.isDirectory ? null : NOT_A_DIRECTORY;
    } catch (error) {
      return faultOf(error);
    }
  });

  function read(path: string): Uint8Array | Unreadable {
    const above = /^\/|\\|\0|(?:^|\/)\.(?:\.|git)$/i.test(path) && insidePath(path) === null
      ? OUTSIDE
      : directoryFault(parentOf(path));
    if (above) return above === NOT_A_DIRECTORY ? ABSENT : above;
    const full = `${root}/${path}`;
    try {
      const info = Deno.lstatSync(full);
      if (info.isSymlink) return symlinkFault(path, Deno.readLinkSync(full));
      if (info.isDirectory) return NOT_A_FILE;
      // Opening a FIFO would wait for a writer.
      if (!info.isFile) return SPECIAL;
      return info.size > LIMITS.fileBytes ? TOO_LARGE : Deno.readFileSync(full);
    } catch (error) {
      return faultOf(error);
    }
  }

  function list(directory: string): TreeEntry[] | Unreadable {
    try {
      return directoryFault(directory) ??
        Array.from(Deno.readDirSync(`${root}/${directory}`), (entry) => ({ name: entry.name, kind: kindOf(entry) }));
    } catch (error) {
      return faultOf(error);
    }
  }

  /** Null without a repository. */
  const known = once(async () => {
    if (!inRepository) return null;
    const listing = await workTreeFiles(root);
    // A root that the repository around it ignores is on its own.
    return listing.length === 0 ? null : listing.filter(({ path }) => !path.endsWith("/"));
  });

  const files = once(async () => {
    const listing = await known();
    return listing ? [...new Set(listing.map(({ path }) => path))] : walk(list, read);
  });

  return {
    files,
    list: (directory) => Promise.resolve(list(directory)),
    read: (path) => Promise.resolve(read(path)),
    async search(pattern, skipped) {
      const [listing, found] = await Promise.all([known(), inRepository ? grep(root, pattern, skipped) : null]);
      const candidates = listing && found
        ? new Set([...found, ...listing.filter(({ searched }) => !searched).map(({ path }) => path)])
        : await files();
      return [...candidates].filter((path) => !isUnder(path, skipped));
    },
  };
}
