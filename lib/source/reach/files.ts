// A tree's files, as a language looks for a module among them.

import { grouped } from "../../runtime/grouped.ts";
import { memoized, once } from "../../runtime/memoized.ts";
import { nameOf, parentOf } from "../../text/paths.ts";
import type { Files } from "../naming.ts";

export interface FileIndex extends Files {
  /** The files that are named after a type, in any letter case and with or without underscores. */
  namedAfter(type: string): readonly string[];
}

const folded = (name: string): string => name.replace(/[_-]/g, "").toLowerCase();

export function indexFiles(paths: readonly string[], text: Files["text"]): FileIndex {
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
    text,
  };
}
