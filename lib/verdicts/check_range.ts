// The verdicts check over a range of commits.

import { defaultConfig } from "../core/config.ts";
import type { Finding } from "../core/finding.ts";
import { memoized } from "../core/memoized.ts";
import { Refusal } from "../core/refusal.ts";
import { counted } from "../core/wording.ts";
import { type Policy, policyAt } from "../repo/policy.ts";
import { type Range, revisionsOf } from "../repo/range.ts";
import type { Repository } from "../repo/repository.ts";
import { inBatches } from "../repo/snapshot.ts";
import { type Change, touches, within } from "./change.ts";
import { changesOf, type Commit, historyOf, incompleteness, readCommits } from "./commits.ts";
import { diaryDifferences } from "./diary.ts";
import { blobsOf, fitOf } from "./fit.ts";
import { type Candidate, judge, judgeHistory } from "./judge.ts";
import { type Message, storedMessage, titleOf } from "./message.ts";
import { rebasedNote, type VerdictsOutcome } from "./outcome.ts";
import { pastRules } from "./past_rules.ts";
import { policyChanges } from "./policy_changes.ts";
import { findGate, type Rules, rulesOf } from "./rules.ts";

type ChangeOf = ReturnType<typeof changesOf>;

function candidates(repository: Repository, changeOf: ChangeOf): (commit: Commit, message: Message) => Candidate {
  const read = blobsOf(repository);
  const differences = diaryDifferences(repository);
  const gatesAt = memoized((commit: string) =>
    policyAt(repository, commit).then(({ config }) => config.verdicts.gates, (error) => {
      if (error instanceof Refusal) return [];
      throw error;
    })
  );

  /**
   * A token was issued under the paths its author's config gave the gate, which may not be the ones in force now.
   * It still holds if it covers at least the files that these require.
   */
  async function otherScopes(commit: Commit, change: Change, gate: string, required: Change | null): Promise<Change[]> {
    const configs = await Promise.all([commit.id, ...commit.parents.slice(0, 1)].map(gatesAt));
    return configs.map((gates) => within(change, findGate(gates, gate)?.paths ?? [])).filter((scope) => {
      const covered = new Set(scope.files);
      return required === null ||
        (covered.size > required.files.length && required.files.every((file) => covered.has(file)));
    });
  }

  return (commit, message) => ({
    message,
    place: { commit: commit.id },
    time: commit.time,
    owes: async (paths) => touches(await changeOf(commit), paths),
    async fit(gate, verdict, paths) {
      const change = await changeOf(commit);
      const scope = within(change, paths ?? []);
      return await fitOf(gate, verdict, [scope], read) ??
        await fitOf(gate, verdict, await otherScopes(commit, change, gate, paths && scope), read);
    },
    differences: async (_gate, verdict, paths) => differences(verdict, [within(await changeOf(commit), paths)]),
  });
}

async function rulesByCommit(
  repository: Repository,
  range: Range,
  policy: Policy,
  gates: readonly string[],
  commits: readonly Commit[],
  judged: readonly Commit[],
): Promise<(commit: Commit) => Rules> {
  const [tip = "HEAD"] = range.tips;
  if (range.base !== null || !range.explicit) {
    const rules = await rulesOf(policy, gates);
    return () => rules;
  }
  // A config that was never committed has no history: it is being tried out on all of it.
  const committed = (await policyAt(repository, tip)).written;
  const unwritten = committed ? { ...policy, config: defaultConfig() } : policy;
  const [past, otherwise] = await Promise.all([
    pastRules(repository, commits, judged, unwritten, gates),
    rulesOf(unwritten, gates),
  ]);
  return (commit) => past.get(commit) ?? otherwise;
}

export async function checkRange(
  repository: Repository,
  range: Range,
  policy: Policy,
  gates: readonly string[],
): Promise<VerdictsOutcome> {
  const settings = policy.config.verdicts;
  const commits = range.tips.length === 0 ? [] : await readCommits(repository, revisionsOf(range));
  const required = gates.length > 0 || settings.gates.length > 0;
  if (commits.length === 0) {
    const level = required && !range.explicit && range.base !== null;
    const notes = level ? ["no commit is ahead of the upstream branch; name the commits to judge with --range"] : [];
    return { commits: [], findings: [], notes, active: range.explicit || required };
  }

  const incomplete = await incompleteness(repository, range, commits);
  // With nothing required and nothing bound, the messages of a default range are all there is to read.
  if (incomplete && (range.explicit || required || commits.some(({ text }) => text.includes("token=cs1.")))) {
    throw new Refusal(incomplete);
  }
  const isHistory = await historyOf(repository, range, settings.since);
  const judged = commits.filter((commit) => !isHistory(commit));
  const rulesFor = await rulesByCommit(repository, range, policy, gates, commits, judged);
  const changeOf = changesOf(repository, judged);
  const candidateOf = candidates(repository, changeOf);

  const findings: Finding[][] = [];
  const rows = await inBatches(commits.map((commit, index) => ({ commit, index })), async ({ commit, index }) => {
    const { id, time, author } = commit;
    const [message, history] = [storedMessage(commit.text), isHistory(commit)];
    const judgement = history ? judgeHistory(id, message) : await judge(candidateOf(commit, message), rulesFor(commit));
    findings[index] = judgement.findings;
    return { id, time, author, history, title: titleOf(message), gates: judgement.gates };
  }, 256);

  if (range.base !== null && range.explicit) {
    const changes = await inBatches(
      judged,
      async (commit) => ({ commit: commit.id, change: await changeOf(commit) }),
      256,
    );
    findings.push(policyChanges(policy.config, changes));
  }
  const old = commits.length - judged.length;
  const notes = old
    ? [`${counted(old, "commit")} at or before since (${settings.since}): nothing is required there`]
    : [];
  const active = required || rows.some(({ gates }) => gates.length > 0);
  return { commits: rows, findings: findings.flat(), notes: [...notes, ...rebasedNote(rows)], active };
}
