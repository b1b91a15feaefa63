// The history since the root, as the decision takes it.

import type { Gate } from "../config/config.ts";
import { pastPolicy } from "../config/past_policy.ts";
import type { Policy } from "../config/policy.ts";
import { withPolicies } from "../config/timeline.ts";
import type { Branch, CommitFacts, Facts, LedgerPolicy } from "../coverage/facts.ts";
import { commitsIn, isAncestor } from "../git/history/ancestry.ts";
import type { Commit } from "../git/history/commits.ts";
import { commitsOf, landedSpans } from "../git/history/spans.ts";
import { requireCommit } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import { memoized } from "../runtime/memoized.ts";
import { Refusal } from "../runtime/refusal.ts";
import { shortId } from "../text/wording.ts";
import { keptBranches, type NamedBranch, rootOf } from "./branches.ts";
import { ledgerPolicyOf } from "./policy_facts.ts";

export interface HistoryQuery {
  readonly defaultBranch: NamedBranch | null;
  /** The one to judge, or a request's target. */
  readonly branch: NamedBranch;
  /** A request's. */
  readonly head: string | null;
  /** The caller's own. */
  readonly root: string | undefined;
  /** All that some tips hold, if that has been read already. */
  readonly known: { readonly tips: readonly string[]; readonly commits: readonly Commit[] };
  gatesUnder(policy: Policy): readonly Gate[];
  /** Gives whether `verdicts.since` excuses a landing that one of these tips holds. */
  excuses(tips: readonly string[]): Promise<(commit: Commit, before: Policy, after: Policy) => boolean>;
}

export interface LedgerHistory extends Pick<Facts, "root" | "commits" | "defaultBranch" | "kept" | "branch"> {
  /** The same commits as git has them, each with the policy that it landed under. */
  readonly log: ReadonlyMap<string, { readonly commit: Commit; readonly before: Policy }>;
  factsOf(policy: Policy): Promise<LedgerPolicy | null>;
}

async function givenRoot(repository: Repository, written: string, main: NamedBranch): Promise<string> {
  const root = await requireCommit(repository, written);
  const line = await commitsIn(repository, ["--first-parent", main.tip]);
  if (line.includes(root)) return root;
  throw new Refusal(`the root ${shortId(root)} is not on the first-parent line of ${main.name}; name a commit that is`);
}

/** The branch whose keys count: the default one, as far as the judged commits take it. Null where none has a ledger. */
async function startOfTrust(repository: Repository, query: HistoryQuery) {
  const { defaultBranch: main, branch, head } = query;
  const holds = (newer: string, older: string) => newer === older || isAncestor(repository, older, newer);
  const isAhead = main?.name === branch.name &&
    (head === null ? !await holds(main.tip, branch.tip) : await holds(branch.tip, main.tip));
  for (const judge of main && !isAhead ? [main, branch] : [branch]) {
    const root = query.root === undefined
      ? await rootOf(repository, judge.tip)
      : await givenRoot(repository, query.root, judge);
    if (root !== null) return { judge, root };
  }
  return null;
}

async function commitsSince(repository: Repository, root: string, tips: readonly string[], { known }: HistoryQuery) {
  const revisions = [...new Set(tips), `^${root}`];
  if (known.tips.length === 0) return await commitsOf(repository, revisions);
  const [ids, others] = await Promise.all([
    commitsIn(repository, revisions),
    commitsOf(repository, [...revisions, ...known.tips.map((tip) => `^${tip}`)]),
  ]);
  const since = new Set(ids);
  return [...others, ...known.commits.filter(({ id }) => since.has(id))];
}

/** Null where there is no ledger. */
export async function historyFacts(repository: Repository, query: HistoryQuery): Promise<LedgerHistory | null> {
  const start = await startOfTrust(repository, query);
  if (!start) return null;
  const { judge, root } = start;
  const factsOf = memoized((policy: Policy) => ledgerPolicyOf(policy, query.gatesUnder(policy)));
  const rootPolicy = await factsOf(await pastPolicy(repository, root));
  if (!rootPolicy) throw new Refusal(`the root ${shortId(root)} has no ledger in its config; name a commit that has`);

  const kept = await keptBranches(repository, judge);
  const tips = [judge, query.branch, ...kept].map(({ tip }) => tip).concat(query.head ?? []);
  const { commits, policyAt } = await withPolicies(repository, await commitsSince(repository, root, tips, query));
  const [spans, isExcused] = await Promise.all([landedSpans(repository, commits), query.excuses(tips)]);
  const facts = new Map<string, CommitFacts>();
  const log = new Map<string, { commit: Commit; before: Policy }>();
  for (const [index, commit] of commits.entries()) {
    const { id, parents, text } = commit;
    const [before, after] = [policyAt(parents[0]), policyAt(id)];
    log.set(id, { commit, before });
    facts.set(id, {
      id,
      parents,
      files: spans[index]?.files ?? [],
      before: await factsOf(before),
      after: await factsOf(after),
      isExcused: isExcused(commit, before, after),
      mentionsVerdict: /reviewed-/i.test(text),
    });
  }

  const branchOf = async ({ name, tip }: NamedBranch): Promise<Branch> => ({
    name,
    tip,
    isDefault: name === (query.defaultBranch ?? judge).name,
    policy: facts.get(tip)?.after ?? await factsOf(await pastPolicy(repository, tip)),
  });
  return {
    root: { id: root, policy: rootPolicy },
    commits: facts,
    defaultBranch: await branchOf(judge),
    kept: await Promise.all(kept.map(branchOf)),
    branch: await branchOf(query.branch),
    log,
    factsOf,
  };
}
