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

type Names = Omit<FileIndex, "text">;

function namesIn(paths: readonly string[]): Names {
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

/** An editor's tree, and a run's, give the very same list again and again. */
const INDEXED = new WeakMap<readonly string[], Names>();

export function indexFiles(paths: readonly string[], text: Files["text"]): FileIndex {
  const names = INDEXED.get(paths) ?? namesIn(paths);
  INDEXED.set(paths, names);
  return { ...names, text };
}
