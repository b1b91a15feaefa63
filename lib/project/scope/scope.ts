// Flags, resolved once: the trees before and after, the commits between, and the policy.

import type { Before, RangeScope, Scope } from "../../checks/check.ts";
import { CONFIG_FILE } from "../../config/config.ts";
import { pastPolicy, writtenPolicy } from "../../config/past_policy.ts";
import { type Policy, policyOf } from "../../config/policy.ts";
import type { CheckName } from "../../findings/codes.ts";
import { defaultRange } from "../../git/history/range.ts";
import { requireCommit } from "../../git/refs.ts";
import { once } from "../../runtime/memoized.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { NO_CACHE } from "../../tree/cache.ts";
import { cancellableTree } from "../../tree/layered_tree.ts";
import { commitTree } from "../../tree/stored_tree.ts";
import type { Tree } from "../../tree/tree.ts";
import { requireRepository } from "../../tree/workspace.ts";
import { loadUsable } from "../lazy.ts";
import { Project } from "../project.ts";
import type { CheckOptions } from "./options.ts";
import { namedRange, rangeScope, startsOf } from "./ranges.ts";
import { searchingOnlyFetched, type Tip, tipOf } from "./trees.ts";

/** The tip's own policy. A config that is only on disk stands in where none has been staged or committed yet. */
async function ownPolicy(project: Project, tip: Tip, options: CheckOptions, base: Policy | null, notes: string[]) {
  const policy = await policyOf(tip.tree);
  const mayBorrow = options.staged || (tip.source === "a commit" && options.rev === undefined && !base?.written);
  const onDisk = !policy.written && mayBorrow ? await policyOf(project.asEdited()) : null;
  if (!onDisk?.written) return policy;
  if (options.staged) notes.push(`${CONFIG_FILE} is not staged, so the one on disk is used`);
  return onDisk;
}

/** Where the base has no config: the one that the range ends with, or else the one that is being tried out. */
async function firstPolicy({ repository, range }: RangeScope, own: Policy, notes: string[]): Promise<Policy | null> {
  const committed = await writtenPolicy(repository, range.tips[0] ?? "HEAD");
  const isCommitted = !("fault" in committed) && committed.written;
  const policy = isCommitted ? committed : own;
  if (!policy.written) return null;
  if (range.explicit || policy.config.verdicts.gates.length > 0) {
    notes.push(
      `the base of ${range.text} has no ${CONFIG_FILE}, so the ${isCommitted ? "tip" : "work tree"}'s is used`,
    );
  }
  return policy;
}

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
): Promise<Scope> {
  const { repository } = project;
  const { message = null, gates = [], signal } = options;
  const notes: string[] = [];
  const cache = options.cache === false ? NO_CACHE : project.cache;
  const watched = (tree: Tree): Tree => signal ? cancellableTree(tree, signal) : tree;

  const named = await rangeOf(project, options, checks.includes("verdicts") && !message, notes);
  const within = named && repository && rangeScope(repository, named, signal);
  const tip = await tipOf(project, options, within?.range ?? null);
  const basePolicy = within?.range.base ? await pastPolicy(within.repository, within.range.base) : null;
  const own = await ownPolicy(project, tip, options, basePolicy, notes);
  const first = within && basePolicy && !basePolicy.written ? await firstPolicy(within, own, notes) : null;
  if (basePolicy?.flaw && repository) {
    await (await loadUsable()).requireUsable(own, repository);
    notes.push(`the base's policy is broken (${basePolicy.flaw}), so that part is taken from before it broke`);
  }

  const befores: Before[] = [];
  if (within) {
    for (const commit of await startsOf(within)) {
      const policy = await pastPolicy(within.repository, commit);
      const tree = watched(commitTree(within.repository, project.root, commit, project.memory?.searches));
      befores.push({ commit, tree, policy, config: policy.config, cache, repository: project.enclosing });
    }
  }
  const tree = tip.source === "the index" ? await searchingOnlyFetched(project, tip.tree, own.config, notes) : tip.tree;
  return {
    workspace: project,
    tip: { tree: watched(tree), policy: own, config: own.config, cache, repository: project.enclosing },
    source: tip.source,
    commit: tip.commit,
    history: repository && !repository.shallow && tip.commit ? { repository, commit: tip.commit } : null,
    message,
    testResults: options.testResults ?? [],
    within,
    commits: once(async () => {
      if (within || !repository || (options.staged && !message)) return within;
      return rangeScope(repository, {
        range: await defaultRange(repository, options.rev === undefined ? null : tip.commit),
      }, signal);
    }),
    befores,
    policy: first ?? basePolicy ?? own,
    basePolicy,
    isFirstConfig: first !== null,
    gates,
    notes,
  };
}
