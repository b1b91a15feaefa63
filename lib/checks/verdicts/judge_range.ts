// The verdicts check over a range of commits.

import { pastRules } from "../../config/past_policies.ts";
import type { Policy } from "../../config/policy.ts";
import type { Finding } from "../../findings/finding.ts";
import { changesOf, type Commit, historyOf, incompleteness, readCommits } from "../../git/commits.ts";
import { type Range, revisionsOf } from "../../git/range.ts";
import type { Repository } from "../../git/repository.ts";
import { policyChanges } from "../../project/policy/changes.ts";
import { inBatches } from "../../runtime/batches.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { counted } from "../../text/wording.ts";
import { candidates } from "./commit_candidates.ts";
import { type Demands, demandsOf } from "./demands.ts";
import { storedMessage, titleOf } from "./message/message.ts";
import { type JudgedCommit, rebasedNote, type VerdictsOutcome } from "./outcome.ts";
import { judge, judgeHistory } from "./rules/trailer_rules.ts";

interface Row extends JudgedCommit {
  readonly findings: readonly Finding[];
}

export async function checkRange(
  repository: Repository,
  range: Range,
  policy: Policy,
  gates: readonly string[],
): Promise<VerdictsOutcome> {
  const settings = policy.config.verdicts;
  const required = gates.length > 0 || settings.gates.length > 0;
  const nothing = { commits: [], findings: [], notes: [], active: range.explicit || required };
  if (range.tips.length === 0) return nothing;
  const isHistory = await historyOf(repository, range, settings.since);
  const fixedRules = range.base !== null || !range.explicit ? await demandsOf(policy, gates) : null;

  const [commits, judged]: [Commit[], Commit[]] = [[], []];
  const changeOf = changesOf(repository, judged);
  const candidateOf = candidates(repository, changeOf);
  const rowsSoFar = new Map<Commit, Row>();
  async function rowOf(commit: Commit, demands: Demands | undefined): Promise<Row> {
    const { id, time, author } = commit;
    const [message, history] = [storedMessage(commit.text), isHistory(commit)];
    if (!history && !demands) throw new Error(`no rules for ${id}`);
    const { gates, findings } = demands && !history
      ? await judge(candidateOf(commit, message), demands)
      : judgeHistory(id, message);
    return { id, time, author, history, title: titleOf(message), gates, findings };
  }

  // Ordinary commits are judged while git lists the next ones. Merges and roots need the whole range.
  for await (const batch of readCommits(repository, revisionsOf(range))) {
    for (const commit of batch) {
      commits.push(commit);
      if (!isHistory(commit)) judged.push(commit);
      if (fixedRules && commit.parents.length === 1) rowsSoFar.set(commit, await rowOf(commit, fixedRules));
    }
  }
  if (commits.length === 0) {
    const level = required && !range.explicit && range.base !== null;
    const note = "no commit is ahead of the upstream branch; name the commits to judge with --range";
    return { ...nothing, notes: level ? [note] : [] };
  }
  const incomplete = await incompleteness(repository, range, commits);
  // With nothing required and nothing bound, the messages of a default range are all there is to read.
  if (incomplete && (range.explicit || required || commits.some(({ text }) => text.includes("token=cs1.")))) {
    throw new Refusal(incomplete);
  }
  const past = fixedRules ? null : await pastRules(repository, range, commits, judged, policy, gates);
  const rows = await inBatches(
    commits,
    async (commit) => rowsSoFar.get(commit) ?? await rowOf(commit, fixedRules ?? past?.get(commit)),
    256,
  );

  const changed = range.base !== null && range.explicit ? await policyChanges(policy.config, judged, changeOf) : [];
  const old = commits.length - judged.length;
  const note = `${counted(old, "commit")} at or before since (${settings.since}): nothing is required there`;
  return {
    commits: rows,
    findings: [...rows.flatMap(({ findings }) => findings), ...changed],
    notes: [...old ? [note] : [], ...rebasedNote(rows)],
    active: required || rows.some(({ gates }) => gates.length > 0),
  };
}
