// The changes of a range that a reviewer has yet to judge.

import type { RangeScope, Scope } from "../../checks/check.ts";
import { type Coverage, coverageOf } from "../../checks/verdicts/ledger/coverage.ts";
import { type Cover, isCovered } from "../../coverage/cover.ts";
import { POLICY_APPROVAL } from "../../coverage/gates.ts";
import { requestSpan } from "../../git/history/spans.ts";
import { exactOf } from "../../ledger/answers.ts";
import { Project } from "../../project/project.ts";
import { isOnAny } from "../../project/scope/landed.ts";
import { LIMITS } from "../../runtime/limits.ts";
import { Refusal } from "../../runtime/refusal.ts";
import {
  type GatedChange,
  gatesOfChange,
  NO_LEDGER,
  scopeOfChoice,
  type SpanChoice,
  subjectFor,
  subjectOf,
} from "./subject.ts";

export interface LedgerRange {
  readonly scope: Scope;
  readonly within: RangeScope;
  /** The commits that the range names, where `scope` is wider than that. */
  readonly named: ReadonlySet<string>;
}

/** A push to the default branch stands for all of its history: whatever an earlier run left is owed too. */
export async function ledgerRange(project: Project, choice: SpanChoice): Promise<LedgerRange> {
  const asked = await scopeOfChoice(project, choice);
  const { range, log, repository } = asked.within;
  const named = new Set(range.base === null ? [] : (await log.read()).map(({ id }) => id));
  const [tip] = range.tips;
  const main = await asked.within.defaultBranch();
  const isPush = choice.range === "auto" && range.base !== null && !await asked.within.isRequest();
  const isWider = isPush && tip && main && !repository.shallow && await asked.within.branch() === main.name &&
    await isOnAny(repository, tip, [main.tip]);
  const scope = isWider ? await scopeOfChoice(project, { ...choice, range: tip, target: main.name }) : asked;
  return { scope, within: scope.within, named };
}

/** Two policies may give one gate other paths. That is one review if they come to the same files. */
export function owedAmong(gates: readonly GatedChange[]): GatedChange[] {
  const byChange = new Map<string, GatedChange>();
  for (const gated of gates) {
    const { gate, files } = gated.cover.span;
    const digest = exactOf(gate.name, files);
    const isOwed = files.length === 0 ? gated.isOwed : gate !== POLICY_APPROVAL;
    if (isOwed && !byChange.has(digest)) byChange.set(digest, gated);
  }
  return [...byChange.values()];
}

/** What an owner let through unread can be reviewed afterwards. */
const lacksReview = (cover: Cover): boolean =>
  cover.state === "waived" ? cover.entries.every(({ entry }) => entry.kind === "waiver") : !isCovered(cover);

/** Commits that landed together, one on the other, are reviewed as one change, as their request would have been. */
function together(covers: readonly Cover[], named: ReadonlySet<string>): Cover[][] {
  const groups: Cover[][] = [];
  for (const cover of covers) {
    const group = groups.at(-1);
    const last = group?.at(-1);
    const joins = last && last.span.head === cover.span.base && named.has(last.span.head) &&
      cover.state === "missing" && cover.entries.length === 0 &&
      (last.state === "blocked" || last.entries.length === 0);
    if (group && joins && group.length < LIMITS.runCommits) group.push(cover);
    else if (cover.state !== "blocked" || named.has(cover.span.head)) groups.push([cover]);
  }
  return groups;
}

async function owedByGroup(coverage: Coverage, group: readonly Cover[]): Promise<GatedChange[]> {
  const [first, last] = [group[0]?.span, group.at(-1)?.span];
  if (!first || !last) return [];
  const { within } = coverage;
  const span = first.base === null ? first : await requestSpan(within.repository, first.base, last.head);
  const gates = await gatesOfChange(await subjectFor(coverage, within, span, false));
  const owed = gates.filter(({ cover }) => cover.span.gate.scope === first.gate.scope && cover.span.files.length > 0);
  if (owed.length > 0 || group.length === 1) return owed;
  // They undo one another, and yet are not green: one of them is blocked.
  return (await Promise.all(group.map((cover) => owedByGroup(coverage, [cover])))).flat();
}

async function owedIn(project: Project, choice: SpanChoice): Promise<GatedChange[]> {
  const { scope, within, named } = await ledgerRange(project, choice);
  if (within.request?.isClosed) return [];
  const incomplete = await within.log.incompleteness();
  if (incomplete) throw new Refusal(incomplete);
  const coverage = await coverageOf(scope);
  if (!coverage) {
    if (scope.tip.config.ledger) return [];
    throw new Refusal(`--range adds entries to a ledger, and ${NO_LEDGER}; for a trailer, name one commit with --rev`);
  }
  if (coverage.request) {
    return owedAmong(await gatesOfChange(await subjectFor(coverage, within, coverage.request, true)));
  }
  const owed: GatedChange[] = [];
  for (const covers of coverage.covers) {
    const open = [...new Set(covers.values())].filter((cover) =>
      lacksReview(cover) && cover.span.gate !== POLICY_APPROVAL
    );
    for (const group of together(open, named)) owed.push(...await owedByGroup(coverage, group));
  }
  return owed;
}

/** Null when the verdict belongs in a trailer: for the staged change, or for one commit where there is no ledger. */
export async function owedFor(project: Project, choice: SpanChoice): Promise<GatedChange[] | null> {
  if (choice.range !== undefined) return owedIn(project, choice);
  const subject = choice.rev === undefined ? null : await subjectOf(project, choice);
  return subject && owedAmong(await gatesOfChange(subject));
}
