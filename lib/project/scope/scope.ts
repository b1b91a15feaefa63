// The tree, the config and the range that the options name.

import { CONFIG_FILE } from "../../config/config.ts";
import { type Policy, policyOf } from "../../config/policy.ts";
import { defaultRange, type Range, resolveRange } from "../../git/range.ts";
import { commitTree, indexTree } from "../../tree/stored_tree.ts";
import type { Tree } from "../../tree/tree.ts";
import { findConfig, requireRepository, type Workspace } from "../../tree/workspace.ts";
import type { CheckOptions } from "./options.ts";

export async function treeOf(
  workspace: Workspace,
  { staged, rev }: CheckOptions,
): Promise<{ tree: Tree; revision: string | null }> {
  if (!staged && rev === undefined) return { tree: workspace.onDisk(), revision: null };
  const repository = workspace.enclosing ?? requireRepository(workspace, staged ? "--staged" : "--rev");
  if (rev === undefined) return { tree: await indexTree(repository, workspace.root), revision: null };
  const revision = await repository.requireCommit(rev);
  return { tree: await commitTree(repository, workspace.root, revision), revision };
}

export async function localPolicy(
  workspace: Workspace,
  tree: Tree,
  staged: boolean,
  notes: string[],
): Promise<Policy> {
  const config = await findConfig(tree);
  const unstaged = config === null && staged ? await findConfig(workspace.onDisk()) : null;
  if (unstaged) notes.push(`${CONFIG_FILE} is not staged, so the one on disk is used`);
  return policyOf(tree, config ?? unstaged);
}

export async function rangeOf(
  workspace: Workspace,
  options: CheckOptions,
  revision: string | null,
  notes: string[],
): Promise<Range> {
  const repository = requireRepository(workspace, options.range === undefined ? "--gate without --message" : "--range");
  if (options.range === undefined) return defaultRange(repository, revision);
  if (options.range !== "auto") return resolveRange(repository, options.range);
  const { range, note } = await (await import("./ci_range.ts")).ciRange(repository, Deno.env.toObject());
  notes.push(note);
  return resolveRange(repository, range);
}
