// A tree's listing, indexed by name. Each index is made when it is first asked for.

import { grouped } from "../runtime/grouped.ts";
import { memoized, once } from "../runtime/memoized.ts";
import { nameOf, parentOf } from "../text/paths.ts";

export interface FileNames {
  has(path: string): boolean;
  /** The files whose path is this, or ends in a slash and this. */
  endingIn(tail: string): readonly string[];
  /** The files directly in a directory; `""` is the root. */
  in(directory: string): readonly string[];
  /** The files in a directory other than the root, at any depth. */
  under(directory: string): readonly string[];
  /** The files that are named after a type, in any letter case and with or without underscores. */
  namedAfter(type: string): readonly string[];
}

const folded = (name: string): string => name.replace(/[_-]/g, "").toLowerCase();

export function fileNames(paths: readonly string[]): FileNames {
  const all = once(() => new Set(paths));
  const byName = once(() => grouped(paths, (path) => [nameOf(path)]));
  const byParent = once(() => grouped(paths, (path) => [parentOf(path)]));
  const byStem = once(() => grouped(paths, (path) => [folded(nameOf(path).replace(/\..*/, ""))]));
  return {
    has: (path) => all().has(path),
    endingIn: (tail) => byName().get(nameOf(tail))?.filter((path) => `/${path}`.endsWith(`/${tail}`)) ?? [],
    in: (directory) => byParent().get(directory === "." ? "" : directory) ?? [],
    under: memoized((directory: string) => paths.filter((path) => path.startsWith(`${directory}/`))),
    namedAfter: (type) => byStem().get(folded(type)) ?? [],
  };
}
