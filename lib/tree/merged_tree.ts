// A request's files as they will be once its target is merged in.

import type { FileChange } from "../git/change.ts";
import { trialMerge } from "../git/history/merges.ts";
import type { Repository } from "../git/repository.ts";
import { once } from "../runtime/memoized.ts";
import { textOfPath } from "../text/git_path.ts";
import { isUnder } from "../text/paths.ts";
import { fileNames } from "./file_names.ts";
import { layeredTree } from "./layered_tree.ts";
import { listedTree } from "./listed_tree.ts";
import { ABSENT, type Tree } from "./tree.ts";

function patched(repository: Repository, own: Tree, changes: ReadonlyMap<string, FileChange>): Tree {
  const removed = new Set([...changes].filter(([, { newMode }]) => Number(newMode) === 0).map(([path]) => path));
  const written = new Map(
    [...changes].filter(([path]) => !removed.has(path)).map((
      [path, file],
    ) => [path, { mode: file.newMode, id: file.newId }]),
  );
  const upper = listedTree({
    list: () => Promise.resolve(written),
    contentsOf: ({ id }) => repository.blob(id),
    search: () => Promise.resolve(null),
  });
  const both = layeredTree(upper, own);
  const files = once(async () => (await both.files()).filter((path) => !removed.has(path)));
  return {
    ...both,
    files,
    names: once(async () => fileNames(await files())),
    read: (path) => removed.has(path) ? Promise.resolve(ABSENT) : both.read(path),
    versionOf: async (path) => changes.has(path) ? written.get(path)?.id : await own.versionOf?.(path),
    search: async (pattern, skipped) => (await both.search(pattern, skipped)).filter((path) => !removed.has(path)),
    async list(directory) {
      const [entries, left] = [await both.list(directory), await files()];
      const isEmptied = (path: string): boolean =>
        [...removed].some((file) => isUnder(file, path)) && !left.some((file) => isUnder(file, path));
      return "fault" in entries
        ? entries
        : entries.filter(({ name }) => !isEmptied(directory ? `${directory}/${name}` : name));
    },
  };
}

/** `own` has the files of `head`, but for those that are `uncommitted`, which stay as they are. Null on a conflict. */
export async function mergedTree(
  repository: Repository,
  own: Tree,
  { base: target, head }: { readonly base: string; readonly head: string },
  uncommitted: readonly string[] = [],
): Promise<Tree | null> {
  const changes = await trialMerge(repository, head, target);
  const byPath = new Map(changes?.map((change) => [textOfPath(change.path), change]));
  for (const path of uncommitted) byPath.delete(path);
  return changes && patched(repository, own, byPath);
}
