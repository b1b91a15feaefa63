// The work tree as it was first seen, so that it can be judged again and again without asking the disk or git.

import { LIMITS } from "../runtime/limits.ts";
import { memoized, once } from "../runtime/memoized.ts";
import type { Tree } from "./tree.ts";

export interface HeldTree extends Tree {
  /** False once a file or folder that was looked at has another size or time. A new file elsewhere goes unnoticed. */
  seemsCurrent(): boolean;
}

function stampAt(path: string): string {
  try {
    const { mtime, size, ino } = Deno.lstatSync(path);
    return `${mtime?.getTime()} ${size} ${ino}`;
  } catch {
    return "";
  }
}

/** `alsoWatched` are full paths. */
export function heldTree(tree: Tree, root: string, alsoWatched: readonly string[]): HeldTree {
  const stamps = new Map(alsoWatched.map((path) => [path, stampAt(path)]));
  const watching = <T>(look: (path: string) => T) =>
    memoized((path: string) => {
      stamps.set(`${root}/${path}`, stampAt(`${root}/${path}`));
      return look(path);
    });
  // What is too large to be a source is not worth its memory.
  const held = watching(async (path) => {
    const bytes = await tree.read(path);
    return "fault" in bytes || bytes.length <= LIMITS.sourceBytes ? bytes : null;
  });
  const found = memoized(([pattern, skipped]: readonly [RegExp, string]) => tree.search(pattern, skipped), String);
  return {
    files: once(tree.files),
    names: once(tree.names),
    list: watching(tree.list),
    read: async (path) => await held(path) ?? tree.read(path),
    search: (pattern, skipped) => found([pattern, skipped]),
    seemsCurrent: () => [...stamps].every(([path, stamp]) => stampAt(path) === stamp),
  };
}
