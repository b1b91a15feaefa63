// The tree that the flags name.

import type { Tip } from "../../checks/check.ts";
import type { Config } from "../../config/config.ts";
import { stagedFiles, unfetchedBlobs } from "../../git/files/listings.ts";
import type { Range } from "../../git/history/range.ts";
import { requireCommit } from "../../git/refs.ts";
import { counted } from "../../text/wording.ts";
import { commitTree, indexTree } from "../../tree/stored_tree.ts";
import type { Tree } from "../../tree/tree.ts";
import { requireRepository } from "../../tree/workspace.ts";
import { Project } from "../project.ts";
import type { CheckOptions } from "./options.ts";

export type NamedTree = Pick<Tip, "tree" | "source" | "commit">;

/** A range is judged at its tip. Where that is HEAD, the work tree stands for it. */
export async function namedTree(project: Project, options: CheckOptions, range: Range | null): Promise<NamedTree> {
  const { staged, rev, message } = options;
  const head = project.enclosing?.head ?? null;
  const end = range?.tips[0] ?? head;
  if (!staged && rev === undefined && end === head && !project.enclosing?.isBare) {
    return { tree: project.asEdited(), source: message ? "a commit message" : "the work tree", commit: head };
  }
  const repository = project.enclosing ?? requireRepository(project, staged ? "--staged" : "--rev");
  if (staged) {
    return {
      tree: indexTree(repository, project.root, project.memory?.searches),
      source: message ? "a commit message" : "the index",
      commit: head,
    };
  }
  const commit = await requireCommit(repository, rev ?? end ?? "HEAD");
  return { tree: commitTree(repository, project.root, commit, project.memory?.searches), source: "a commit", commit };
}

/**
 * A commit in a partial clone changes only files that were fetched. Where nothing says that the repository has anchors,
 * the others are not searched for any, rather than every commit being refused.
 */
export async function searchingOnlyFetched(
  project: Project,
  tree: Tree,
  config: Config,
  notes: string[],
): Promise<Tree> {
  const { repository } = project;
  if (!repository?.head || !repository.partial || config.validations.specs.length > 0) return tree;
  if (!("fault" in await tree.list(config.validations.dir))) return tree;
  const unfetched = await unfetchedBlobs(repository, repository.head);
  const staged = await stagedFiles(repository, project.root);
  const absent = new Set([...staged].filter(([, { id }]) => unfetched.has(id)).map(([path]) => path));
  if (absent.size === 0) return tree;
  notes.push(`not searched for anchors: ${counted(absent.size, "unchanged file")} that this partial clone lacks`);
  return {
    ...tree,
    search: async (pattern, skipped) => (await tree.search(pattern, skipped)).filter((path) => !absent.has(path)),
  };
}
