// Gathers the facts about one branch, by the settings of a scope.

import type { Policy } from "../../../config/policy.ts";
import type { Decision } from "../../../coverage/decide.ts";
import type { SignedEntry } from "../../../coverage/entries.ts";
import type { Facts } from "../../../coverage/facts.ts";
import { touches } from "../../../git/change.ts";
import { isAncestor } from "../../../git/history/ancestry.ts";
import { changesOf } from "../../../git/history/commits.ts";
import { isAllHistory } from "../../../git/history/range.ts";
import { type AnswerSources, decideWith, exactOf, noAnswers } from "../../../ledger/answers.ts";
import { branchNamed } from "../../../ledger/branches.ts";
import { historyFacts, type LedgerHistory } from "../../../ledger/history_facts.ts";
import { LANDINGS_FOLDER } from "../../../ledger/landing_entry.ts";
import { type Ledger, openLedger, textsOfRounds } from "../../../ledger/ledger.ts";
import { memoized } from "../../../runtime/memoized.ts";
import type { Cache } from "../../../tree/cache.ts";
import type { RangeScope, Scope } from "../../check.ts";
import { candidates } from "../commit_candidates.ts";
import { trailerDemands, withGates } from "../demands.ts";
import { commitsBeforeSince, movedSince } from "../history.ts";
import { storedMessage } from "../message/message.ts";
import { signedTrailers } from "./signed_trailers.ts";

/** The facts about one branch, ready for questions. */
export interface BranchLedger {
  readonly ledger: Ledger;
  readonly history: LedgerHistory;
  /** `added` are taken for entries of the ledger. */
  decide(asked: Facts["asked"], added?: readonly SignedEntry[]): Promise<Decision>;
}

function sourcesFor(within: RangeScope, ledger: Ledger, history: LedgerHistory, cache: Cache): AnswerSources {
  const { repository } = within;
  const logged = (id: string) => history.log.get(id) ?? refuseUnknown(id);
  const changeOf = memoized((id: string) => changesOf(repository, [logged(id).commit])(logged(id).commit));
  const candidateOf = candidates(repository, ({ id }) => changeOf(id));
  const demandsUnder = memoized((policy: Policy) =>
    trailerDemands(policy, history.defaultBranch.policy?.revoked ?? [])
  );
  return {
    repository,
    ledger,
    cache,
    readMissedFiles: history.readMissedFiles,
    isClean: async (id, gate) => !touches(await changeOf(id), gate.paths),
    async trailers(id, gate) {
      const { commit, before } = logged(id);
      return signedTrailers(candidateOf(commit, storedMessage(commit.text)), gate.name, await demandsUnder(before));
    },
  };
}

function refuseUnknown(id: string): never {
  throw new Error(`the decision asked about ${id}, which is not among its facts`);
}

/** With `head`, `tip` is the target of that request. Null where there is no ledger. */
export async function ledgerOfBranch(
  scope: Scope,
  within: RangeScope,
  tip: string,
  head: string | null,
): Promise<BranchLedger | null> {
  const { repository, range } = within;
  const isWhole = isAllHistory(range) && !within.log.isThin;
  const [name, ledger] = await Promise.all([within.branch(), openLedger(repository, scope.tip.cache)]);
  // The ledger is read while git lists the commits: all of it, or what was ever deleted from it. A failure is met again by whoever needs them.
  (isWhole ? ledger.all() : ledger.files(LANDINGS_FOLDER)).catch(() => {});
  const commits = await within.log.read();
  if (head !== null && scope.policies.forCommits.config.version > 1) {
    ledger.saying(textsOfRounds(within.request?.id, commits.map(({ id }) => id))).catch(() => {});
  }
  // A run may end after the range does.
  const whole = head === null ? await branchNamed(repository, name) : null;
  const isInside = whole && whole.tip !== tip && await isAncestor(repository, tip, whole.tip);
  const { since } = scope.policies.forCommits.config.verdicts;
  const history = await historyFacts(repository, {
    defaultBranch: await within.defaultBranch(),
    branch: isInside ? whole : { name, tip },
    head,
    root: within.root,
    known: { tips: isAllHistory(range) ? range.tips : [], commits, isThin: within.log.isThin },
    gatesUnder: ({ config }) => withGates(config.verdicts.gates, scope.gates),
    async excuses(tips) {
      const old = await commitsBeforeSince(scope, {
        ...within,
        range: { ...range, tips: [...range.tips, ...tips], excluded: [] },
      });
      return (commit, before, after) => old.has(commit) && !movedSince({ before, after }, since);
    },
  });
  return history && withQuestions(sourcesFor(within, ledger, history, scope.tip.cache), history, isWhole);
}

function withQuestions(sources: AnswerSources, history: LedgerHistory, isWhole: boolean): BranchLedger {
  const { ledger } = sources;
  const kept = noAnswers();

  async function decide(asked: Facts["asked"], added: readonly SignedEntry[] = []): Promise<Decision> {
    // One change needs few buckets, and listing them all would cost more than reading those.
    const listed = "head" in asked ? null : await ledger.buckets();
    const buckets = {
      has: (bucket: number) => !listed || listed.has(bucket) || added.some((one) => one.bucket === bucket),
    };
    // Which entries are rounds depends on the change that is asked about.
    const answers = { ...kept, rounds: new Map(), ...added.length > 0 && { bucket: new Map() } };
    const first = [...isWhole ? listed ?? [] : []].map((key) => ({ kind: "bucket", key } as const));
    return decideWith(sources, { ...history, asked, buckets, answers, exactDigest: exactOf }, added, first);
  }
  return { ledger, history, decide };
}
