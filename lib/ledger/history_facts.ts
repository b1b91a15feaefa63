// The history since the root, as the decision takes it.

import type { Gate } from "../config/config.ts";
import { pastPolicy } from "../config/past_policy.ts";
import type { Policy } from "../config/policy.ts";
import { policyLog } from "../config/policy_log.ts";
import { withPolicies } from "../config/timeline.ts";
import type { Branch, CommitFacts, Facts, LedgerPolicy } from "../coverage/facts.ts";
import type { FileChange } from "../git/change.ts";
import { commitsIn, isAncestor } from "../git/history/ancestry.ts";
import type { Commit } from "../git/history/commits.ts";
import { commitsOf, landedFiles } from "../git/history/spans.ts";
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
  /** The commits that have been read already. They are all that these tips hold, and perhaps more. */
  readonly known: { readonly tips: readonly string[]; readonly commits: readonly Commit[]; readonly isThin: boolean };
  gatesUnder(policy: Policy): readonly Gate[];
  /** Gives whether `verdicts.since` excuses a landing that one of these tips holds. */
  excuses(tips: readonly string[]): Promise<(commit: Commit, before: Policy, after: Policy) => boolean>;
}

export interface LedgerHistory extends Pick<Facts, "root" | "commits" | "defaultBranch" | "kept" | "branch"> {
  /** The same commits as git has them, each with the policy that it landed under. */
  readonly log: ReadonlyMap<string, { readonly commit: Commit; readonly before: Policy }>;
  factsOf(policy: Policy): Promise<LedgerPolicy | null>;
  /**
   * A commit outside the range has no `files` until they are first looked at. This reads those, and says whether there
   * were any: whatever was worked out before it must then be worked out again.
   */
  readMissedFiles(): Promise<boolean>;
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

/** A CI job asks about the same branches again and again. */
const LAST_LOG = new WeakMap<Repository, { readonly key: string; readonly commits: Promise<Commit[]> }>();

function branchesLog(repository: Repository, revisions: readonly string[]): Promise<Commit[]> {
  const [last, key] = [LAST_LOG.get(repository), `${repository.shallow} ${revisions}`];
  const commits = last?.key === key ? last.commits : policyLog(repository, revisions);
  LAST_LOG.set(repository, { key, commits });
  return commits;
}

async function commitsSince(
  repository: Repository,
  root: string,
  tips: readonly string[],
  { known, head }: HistoryQuery,
) {
  const [others, own, ids] = await Promise.all([
    branchesLog(repository, [...new Set(tips), `^${root}`, ...known.tips.map((tip) => `^${tip}`)]),
    head === null ? [] : commitsOf(repository, [head, ...[root, ...tips, ...known.tips].map((tip) => `^${tip}`)]),
    known.tips.length === 0 ? [] : commitsIn(repository, [...tips, ...head === null ? [] : [head], `^${root}`]),
  ]);
  const since = new Set(ids);
  return [...own, ...others, ...known.commits.filter(({ id }) => since.has(id))];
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
  const tips = [judge, query.branch, ...kept].map(({ tip }) => tip);
  const { commits, policyAt } = await withPolicies(repository, await commitsSince(repository, root, tips, query));
  const whole = new Map(query.known.isThin ? [] : query.known.commits.map((commit) => [commit.id, commit]));
  const [files, isExcused] = await Promise.all([
    landedFiles(repository, commits.filter(({ id, parents }) => whole.has(id) && parents.length > 1)),
    query.excuses(tips.concat(query.head ?? [])),
  ]);
  const missed = new Set<Commit>();
  function filesOf(commit: Commit): readonly FileChange[] {
    const found = files.get(commit.id) ?? whole.get(commit.id)?.files;
    if (!found) missed.add(commit);
    return found ?? [];
  }
  const facts = new Map<string, CommitFacts>();
  const log = new Map<string, { commit: Commit; before: Policy }>();
  const known = new Map<Policy, LedgerPolicy | null>();
  for (const commit of commits) {
    const { id, parents, text } = commit;
    const [before, after] = [policyAt(parents[0]), policyAt(id)];
    for (const policy of [before, after]) if (!known.has(policy)) known.set(policy, await factsOf(policy));
    log.set(id, { commit: parents.length > 1 ? commit : whole.get(id) ?? commit, before });
    facts.set(id, {
      id,
      parents,
      get files() {
        return filesOf(commit);
      },
      before: known.get(before) ?? null,
      after: known.get(after) ?? null,
      isExcused: isExcused(commit, before, after),
      mentionsVerdict: /reviewed-/i.test(text),
    });
  }

  let reading = Promise.resolve();
  async function readMissedFiles(): Promise<boolean> {
    // Several decisions may be under way, so a commit counts as missed until its files are there.
    const wanted = [...missed];
    if (wanted.length === 0) return false;
    await (reading = reading.then(async () => {
      const lacking = wanted.filter(({ id }) => !files.has(id));
      for (const [id, changed] of await landedFiles(repository, lacking)) files.set(id, changed);
      for (const commit of lacking) {
        const whole = commit.parents.length > 1 ? commit : { ...commit, files: filesOf(commit) };
        log.set(commit.id, { commit: whole, before: policyAt(commit.parents[0]) });
        missed.delete(commit);
      }
    }));
    return true;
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
    readMissedFiles,
  };
}
