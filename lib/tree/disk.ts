// Reads under a folder, following no symbolic link.

import { LIMITS } from "../runtime/limits.ts";
import { memoized } from "../runtime/memoized.ts";
import { causeOf } from "../runtime/refusal.ts";
import { insidePath, parentOf } from "../text/paths.ts";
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
  type TreeEntry,
  type Unreadable,
} from "./tree.ts";

const kindOf = (info: Deno.DirEntry | Deno.FileInfo): EntryKind =>
  info.isSymlink ? "symlink" : info.isDirectory ? "directory" : info.isFile ? "file" : "special";

const faultOf = (error: unknown): Unreadable =>
  error instanceof Deno.errors.NotFound ? ABSENT : { fault: causeOf(error), cause: "system" };

export function diskReader(root: string) {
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

  return { read, list };
}
