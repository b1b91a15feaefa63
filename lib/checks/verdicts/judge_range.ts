// The verdicts check over a range of commits.

import type { Policy } from "../../config/policy.ts";
import type { Timeline } from "../../config/timeline.ts";
import type { Finding } from "../../findings/finding.ts";
import { changesOf, type Commit } from "../../git/history/commits.ts";
import { isAllHistory } from "../../git/history/range.ts";
import { withAllFiles } from "../../git/history/spans.ts";
import { inBatches } from "../../runtime/batches.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { counted } from "../../text/wording.ts";
import type { RangeScope, Scope } from "../check.ts";
import type { Beside } from "./check.ts";
import { candidates } from "./commit_candidates.ts";
import { type Demands, demandsOf } from "./demands.ts";
import { commitsBeforeSince, movedSince } from "./history.ts";
import { loadLedgerJudge } from "./lazy.ts";
import { storedMessage, titleOf } from "./message/message.ts";
import { withExactSince } from "./older_spellings.ts";
import { type JudgedCommit, rebasedNote, type VerdictsOutcome } from "./outcome.ts";
import { pastDemands } from "./past_demands.ts";
import { bypassedGates } from "./rules/gate_rules.ts";
import { coauthorFindings, judge, judgeHistory } from "./rules/trailer_rules.ts";

interface Row extends JudgedCommit {
  readonly findings: readonly Finding[];
}

/** What an auditor would not guess from a green result. */
function auditNotes(scope: Scope, timeline: Timeline, rows: readonly Row[]): string[] {
  const hasGates = ({ config }: Policy): boolean => config.verdicts.gates.length > 0;
  if (scope.gates.length > 0 || !timeline.landings.some(({ after }) => hasGates(after))) return [];
  let [forgiven, ungated] = [0, 0];
  for (const { id, history } of rows) {
    const landing = timeline.landingOf(id ?? "");
    if (landing && history && hasGates(landing.before)) forgiven++;
    if (landing && !history && !hasGates(landing.before) && !hasGates(landing.after)) ungated++;
  }
  const notes = [];
  if (forgiven > 0) notes.push(`since excuses ${counted(forgiven, "commit")} that landed under a gate`);
  if (ungated > 0) notes.push(`${counted(ungated, "commit")} landed while no gate was committed: none was required`);
  return notes;
}

export async function judgeRange(
  scope: Scope,
  within: RangeScope,
  { coverage }: Beside,
): Promise<VerdictsOutcome> {
  const { repository, range, log } = within;
  const settings = scope.policies.forCommits.config.verdicts;
  const required = scope.gates.length > 0 || settings.gates.length > 0;
  const nothing = { commits: [], judged: [], findings: [], notes: [], active: range.explicit || required };
  if (range.tips.length === 0) return nothing;
  const history = await commitsBeforeSince(scope, within);
  const fixed = isAllHistory(range) ? null : await demandsOf(scope.policies.forCommits, scope.gates);

  const ledger = coverage && await (await loadLedgerJudge()).judgeByLedger(coverage, isAllHistory(range));

  const owing: Commit[] = [];
  const candidateOf = candidates(repository, changesOf(repository, owing));
  /** Without demands, the commit is history. */
  async function rowOf(commit: Commit, demands: Demands | null): Promise<Row> {
    const { id, time, author } = commit;
    const message = storedMessage(commit.text);
    const row = { id, time, author, history: demands === null, title: titleOf(message) };
    const ofLedger = ledger?.of(id);
    if (ofLedger) {
      const credits = demands ? coauthorFindings(candidateOf(commit, message), demands) : [];
      return { ...row, gates: ofLedger.gates, findings: [...ofLedger.findings, ...credits] };
    }
    if (ledger?.isUnverified(id)) return { ...row, gates: [], findings: [], unverified: true };
    if (!demands) return { ...row, ...judgeHistory(id, message, scope.policies.isFirst) };
    return { ...row, ...await judge(candidateOf(commit, message), demands) };
  }

  // Ordinary commits are judged while git lists the next ones. Merges and roots need the whole range.
  const early = new Map<Commit, Row>();
  const commits = await log.read(async (batch) => {
    for (const commit of fixed ? batch : []) {
      if (commit.parents.length === 1) early.set(commit, await rowOf(commit, history.has(commit) ? null : fixed));
    }
  });
  if (commits.length === 0) {
    const isLevel = required && !range.explicit && range.base !== null;
    const note = "no commit is ahead of the upstream branch; name the commits to judge with --range";
    return { ...nothing, notes: isLevel ? [note] : [] };
  }
  const cut = await log.incompleteness();
  // With nothing required and nothing bound, the messages of a default range are all there is to read.
  if (cut && (range.explicit || required || commits.some(({ text }) => text.includes("token=cs1.")))) {
    throw new Refusal(cut);
  }

  const timeline = fixed ? null : await within.timeline();
  const demandsOn = timeline ? pastDemands(scope, timeline) : () => fixed;
  const isHistory = (commit: Commit): boolean => {
    const landing = timeline?.landingOf(commit.id);
    return history.has(commit) && !(landing && movedSince(landing, settings.since));
  };
  const isWanted = await scope.focus?.isWanted;
  const wanted = isWanted
    ? await withAllFiles(repository, commits.filter((commit) => isWanted(commit) || coverage?.judged.has(commit.id)))
    : commits;
  for (const commit of wanted) if (!isHistory(commit)) owing.push(commit);
  const rows = await inBatches(
    wanted,
    async (commit) => early.get(commit) ?? await rowOf(commit, isHistory(commit) ? null : await demandsOn(commit)),
    256,
  );

  const old = wanted.length - owing.length;
  const oldNote = `${counted(old, "commit")} at or before since (${settings.since}): nothing is required there`;
  return {
    commits: rows,
    judged: commits.map(({ id }) => id),
    findings: [
      ...withExactSince(rows.flatMap(({ findings }) => findings), commits, range.tips[0] ?? ""),
      ...timeline && !isWanted ? bypassedGates(timeline, rows) : [],
      ...ledger?.findings ?? [],
    ],
    ledger: ledger ?? undefined,
    notes: [
      ...old > 0 ? [oldNote] : [],
      ...history.notes,
      ...timeline ? auditNotes(scope, timeline, rows) : [],
      ...ledger?.notes ?? [],
      ...rebasedNote(rows),
    ],
    active: required || rows.some(({ gates }) => gates.length > 0),
  };
}
