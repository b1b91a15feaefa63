// Flags, resolved once: the trees before and after, the commits between, and the policy.

import type { Before, Focus, Scope } from "../../checks/check.ts";
import { pastPolicy } from "../../config/past_policy.ts";
import type { CheckName } from "../../findings/codes.ts";
import { defaultRange } from "../../git/history/range.ts";
import { requireCommit } from "../../git/refs.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { NO_CACHE } from "../../tree/cache.ts";
import { cancellableTree } from "../../tree/layered_tree.ts";
import { commitTree } from "../../tree/stored_tree.ts";
import type { Tree } from "../../tree/tree.ts";
import { requireRepository } from "../../tree/workspace.ts";
import { Project } from "../project.ts";
import type { CheckOptions } from "./options.ts";
import { choosePolicies } from "./policies.ts";
import { namedRange, rangeScope, startsOf } from "./ranges.ts";
import { namedTree, searchingOnlyFetched } from "./trees.ts";

async function rangeOf(project: Project, options: CheckOptions, readsCommits: boolean, notes: string[]) {
  if (options.range !== undefined) {
    return namedRange(requireRepository(project, "--range"), options.range, options.request, notes);
  }
  if (options.request !== undefined) throw new Refusal("--request names the request of a --range; pass that too");
  if (!readsCommits || (!project.repository && !options.gates?.length)) return null;
  const repository = requireRepository(project, "--gate without --message");
  const revision = options.rev === undefined ? null : await requireCommit(repository, options.rev);
  return { range: await defaultRange(repository, revision), request: null };
}

export async function resolveScope(
  project: Project,
  options: CheckOptions,
  checks: readonly CheckName[],
  focus?: Focus,
): Promise<Scope> {
  const { repository } = project;
  const { message = null, gates = [], signal } = options;
  const notes: string[] = [];
  const cache = options.cache === false ? NO_CACHE : project.cache;
  const watched = (tree: Tree): Tree => signal ? cancellableTree(tree, signal) : tree;

  const named = await rangeOf(project, options, checks.includes("verdicts") && !message, notes);
  const within = named && repository && rangeScope(repository, named, options, focus);
  const tip = await namedTree(project, options, within?.range ?? null);
  const starts = within ? await startsOf(within) : [];
  const policies = await choosePolicies(project, { options, tip, within, hasBefore: starts.length > 0 }, notes);
  const { config } = policies.proposed;

  const befores: Before[] = [];
  if (within) {
    for (const commit of starts) {
      const policy = await pastPolicy(within.repository, commit);
      const tree = watched(commitTree(within.repository, project.root, commit, project.memory?.searches));
      befores.push({ commit, tree, policy, config: policy.config, cache, repository: project.enclosing });
    }
  }
  const tree = tip.source === "the index" ? await searchingOnlyFetched(project, tip.tree, config, notes) : tip.tree;
  return {
    workspace: project,
    tip: { ...tip, tree: watched(tree), config, cache, repository: project.enclosing, root: project.root },
    history: repository && !repository.shallow && tip.commit ? { repository, commit: tip.commit } : null,
    message,
    testResults: options.testResults ?? [],
    within,
    befores,
    policies,
    gates,
    focus,
    notes,
  };
}
