// The trees that git stores: a listing from git, and blobs by id. Nothing is checked out.

import { grep } from "../git/files/grep.ts";
import { committedFiles, filesOutsideCone, stagedFiles, type Stored } from "../git/files/listings.ts";
import { Repository } from "../git/repository.ts";
import { once } from "../runtime/memoized.ts";
import { isUnder } from "../text/paths.ts";
import { type Listed, listedTree } from "./listed_tree.ts";
import { rememberedSearch, type SearchMemory } from "./remembered_search.ts";
import type { Tree } from "./tree.ts";

function storedTree(
  repository: Repository,
  root: string,
  where: string,
  lister: Listed<Stored>["list"],
  memory?: SearchMemory,
): Tree {
  const list = once(lister);
  async function search(pattern: RegExp, skipped: string): Promise<readonly string[] | null> {
    const among = (paths?: readonly string[]) => grep(repository.shellAt(root), pattern, skipped, where, paths);
    if (!memory) return among();
    const versions = new Map<string, string>();
    for (const [path, { mode, id }] of await list()) {
      if (mode.startsWith("100") && !isUnder(path, skipped)) versions.set(path, id);
    }
    return rememberedSearch(memory, { name: "blobs", question: pattern.source, versions, among });
  }
  return {
    ...listedTree({ list, contentsOf: ({ id }) => repository.blob(id), search }),
    matches: async (path, pattern) =>
      Boolean((await grep(repository.shellAt(root), pattern, ".git", where, [path]))?.length),
    async versionOf(path) {
      const file = (await list()).get(path);
      return file?.mode.startsWith("100") ? file.id : undefined;
    },
  };
}

export const indexTree = (repository: Repository, root: string, memory?: SearchMemory): Tree =>
  storedTree(repository, root, "--cached", () => stagedFiles(repository, root), memory);

export const commitTree = (repository: Repository, root: string, commit: string, memory?: SearchMemory): Tree =>
  storedTree(repository, root, commit, () => committedFiles(repository.shellAt(root), commit), memory);

/** The files that a sparse checkout leaves out, as the index has them. */
export const treeOutsideCone = (repository: Repository, root: string): Tree =>
  storedTree(repository, root, "--cached", () => filesOutsideCone(repository.shellAt(root)));
