// The snapshot of what is on disk.

import * as snapshot from "./tree.ts";
import { grep } from "../git/grep.ts";
import { fieldsOf, git } from "../git/run.ts";
import { LIMITS, tooLarge } from "../runtime/limits.ts";
import { memoized, once } from "../runtime/memoized.ts";
import { causeOf } from "../runtime/refusal.ts";
import { insidePath, isUnder, parentOf } from "../text/paths.ts";
import type { EntryKind, Snapshot, Unreadable } from "./tree.ts";

const kindOf = (info: Deno.DirEntry | Deno.FileInfo): EntryKind =>
  info.isSymlink ? "symlink" : info.isDirectory ? "directory" : info.isFile ? "file" : "special";

const faultOf = (error: unknown): Unreadable =>
  error instanceof Deno.errors.NotFound ? snapshot.ABSENT : { fault: causeOf(error) };

/** A view of the files under `root` as they are now; take a new one after anything has been written. */
export function workTree(root: string, inRepository: boolean): Snapshot {
  const directoryFault: (path: string) => Unreadable | null = memoized((path) => {
    if (path === "") return null;
    if (insidePath(path) === null) return snapshot.OUTSIDE;
    const above = directoryFault(parentOf(path));
    if (above) return above;
    try {
      const info = Deno.lstatSync(`${root}/${path}`);
      return info.isSymlink ? snapshot.belowSymlink(path) : info.isDirectory ? null : snapshot.NOT_A_DIRECTORY;
    } catch (error) {
      return faultOf(error);
    }
  });

  function read(path: string): Uint8Array | Unreadable {
    const above = /^\/|\\|\0|(?:^|\/)\.(?:\.|git)$/i.test(path) && insidePath(path) === null
      ? snapshot.OUTSIDE
      : directoryFault(parentOf(path));
    if (above) return above === snapshot.NOT_A_DIRECTORY ? snapshot.ABSENT : above;
    const full = `${root}/${path}`;
    try {
      const info = Deno.lstatSync(full);
      if (info.isSymlink) return snapshot.symlinkFault(path, Deno.readLinkSync(full));
      if (info.isDirectory) return snapshot.NOT_A_FILE;
      // Opening a FIFO would wait for a writer.
      if (!info.isFile) return { fault: "not a regular file" };
      return info.size > LIMITS.fileBytes ? { fault: tooLarge(LIMITS.fileBytes) } : Deno.readFileSync(full);
    } catch (error) {
      return faultOf(error);
    }
  }

  function list(directory: string): snapshot.Entry[] | Unreadable {
    try {
      return directoryFault(directory) ??
        Array.from(Deno.readDirSync(`${root}/${directory}`), (entry) => ({ name: entry.name, kind: kindOf(entry) }));
    } catch (error) {
      return faultOf(error);
    }
  }

  /** Each file behind git's one-letter tag: `H` for those `git grep` reads from disk. Null without a repository. */
  const tagged = once(async () => {
    if (!inRepository) return null;
    const listing = fieldsOf(await git(root, ["ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard"]));
    // A root that the repository around it ignores is on its own.
    return listing.length === 0 ? null : listing.filter((entry) => !entry.endsWith("/"));
  });

  const files = once(async () => {
    const listing = await tagged();
    if (listing) return [...new Set(listing.map((entry) => entry.slice(2)))];
    const { walk } = await import("./walk.ts");
    return walk(list, read);
  });

  return {
    files,
    list: (directory) => Promise.resolve(list(directory)),
    read: (path) => Promise.resolve(read(path)),
    async search(pattern, skipped) {
      const [listing, found] = await Promise.all([tagged(), inRepository ? grep(root, pattern, skipped) : null]);
      const candidates = listing && found
        ? new Set([...found, ...listing.filter((entry) => entry[0] !== "H").map((entry) => entry.slice(2))])
        : await files();
      return [...candidates].filter((path) => !isUnder(path, skipped));
    },
  };
}
