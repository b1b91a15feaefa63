// The trees that git stores: a listing from git, and blobs by id. Nothing is checked out.

import { grep } from "../git/grep.ts";
import { committedFiles, filesOutsideCone, stagedFiles, type Stored } from "../git/listings.ts";
import { Repository } from "../git/repository.ts";
import { type Listed, listedTree } from "./listed_tree.ts";
import type { Tree } from "./tree.ts";

function storedTree(repository: Repository, root: string, where: string, list: Listed<Stored>["list"]): Tree {
  return listedTree({
    list,
    contentsOf: ({ id }) => repository.blob(id),
    search: (pattern, skipped) => grep(root, pattern, skipped, where),
  });
}

export const indexTree = (repository: Repository, root: string): Tree =>
  storedTree(repository, root, "--cached", () => stagedFiles(repository, root));

export const commitTree = (repository: Repository, root: string, commit: string): Tree =>
  storedTree(repository, root, commit, () => committedFiles(root, commit));

/** The files that a sparse checkout leaves out, as the index has them. */
export const treeOutsideCone = (repository: Repository, root: string): Tree =>
  storedTree(repository, root, "--cached", () => filesOutsideCone(root));
