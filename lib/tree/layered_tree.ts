// One tree over another: unsaved buffers over the work tree, and the work tree over what a sparse checkout hides.

import { once } from "../runtime/memoized.ts";
import { encodeText } from "../text/encoding.ts";
import { fileNames } from "./file_names.ts";
import { listedTree } from "./listed_tree.ts";
import type { Tree } from "./tree.ts";

const isAbsent = (found: object): boolean => "cause" in found && found.cause === "absent";

async function union(upper: Promise<readonly string[]>, lower: Promise<readonly string[]>): Promise<string[]> {
  return [...new Set((await Promise.all([upper, lower])).flat())];
}

export function layeredTree(upper: Tree, lower: Tree): Tree {
  const files = once(() => union(upper.files(), lower.files()));
  return {
    files,
    // An editor lays new buffers over the same tree at every keystroke, and they seldom add a file.
    names: once(async () => {
      const below = await lower.names();
      return (await upper.files()).every(below.has) ? below : fileNames(await files());
    }),
    search: (pattern, skipped) => union(upper.search(pattern, skipped), lower.search(pattern, skipped)),
    matches: async (path, pattern) =>
      await upper.matches?.(path, pattern) || await lower.matches?.(path, pattern) || false,
    async read(path) {
      const found = await upper.read(path);
      return isAbsent(found) ? lower.read(path) : found;
    },
    async list(directory) {
      const [above, below] = await Promise.all([upper.list(directory), lower.list(directory)]);
      if ("fault" in above) return isAbsent(above) ? below : above;
      if ("fault" in below) return above;
      return [...new Map([...below, ...above].map((entry) => [entry.name, entry])).values()];
    },
  };
}

/** Texts by path, as an editor holds them. */
export function bufferTree(buffers: ReadonlyMap<string, string>): Tree {
  const files = new Map([...buffers].map(([path, text]) => [path, { mode: "100644", text }]));
  return listedTree({
    list: () => Promise.resolve(files),
    contentsOf: ({ text }) => Promise.resolve(encodeText(text)),
    search: () => Promise.resolve(null),
  });
}

/** The same tree, which stops whoever reads it once the signal is aborted. */
export function cancellableTree(tree: Tree, signal: AbortSignal): Tree {
  return {
    ...tree,
    async read(path) {
      signal.throwIfAborted();
      return await tree.read(path);
    },
  };
}
