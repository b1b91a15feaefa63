// The changes of a range that a reviewer has yet to judge.

import type { RangeScope, Scope } from "../../checks/check.ts";
import { withGates } from "../../checks/verdicts/demands.ts";
import { type Cover, cutTo, exactOf, isCovered } from "../../checks/verdicts/ledger/cover.ts";
import { coverageOf } from "../../checks/verdicts/ledger/coverage.ts";
import type { Gate } from "../../config/config.ts";
import { requestSpan } from "../../git/history/spans.ts";
import { Project } from "../../project/project.ts";
import { defaultBranchTips, isOnAny } from "../../project/scope/landed.ts";
import { resolveScope } from "../../project/scope/scope.ts";
import { LIMITS } from "../../runtime/limits.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { type NamedChange, NO_LEDGER, type SpanChoice, subjectFor, subjectOf } from "./subject.ts";

export interface Owed {
  readonly subject: NamedChange;
  readonly gate: Gate;
}

/** Each gate of the subject's policies that it touches. One that two policies scope differently is owed twice. */
export function owedBy(subject: NamedChange, extraGates: readonly string[], policies = subject.policies): Owed[] {
  const gates = withGates(policies.flatMap(({ config }) => config.verdicts.gates), extraGates);
  const byChange = new Map<string, Owed>();
  for (const gate of gates) {
    const span = cutTo(gate, subject.span);
    if (span.files.length > 0 && !byChange.has(exactOf(gate, span))) {
      byChange.set(exactOf(gate, span), { subject, gate });
    }
  }
  return [...byChange.values()];
}

export interface LedgerRange {
  readonly scope: Scope;
  readonly within: RangeScope;
  /** The commits that the range names, where `scope` is wider than that. */
  readonly named: ReadonlySet<string>;
  /** The range as it was named, which is what the job goes on to check. */
  readonly asked: Scope;
}

/** A push to the default branch stands for all of its history: whatever an earlier run left is owed too. */
export async function ledgerRange(
  project: Project,
  choice: SpanChoice & { gates?: readonly string[] },
): Promise<LedgerRange> {
  const scopeOf = async (range: string | undefined, request?: string) => {
    const scope = await resolveScope(project, { range, request, gates: choice.gates }, ["verdicts"]);
    if (!scope.within) throw new Error("a range has no commits");
    return { scope, within: scope.within };
  };
  const asked = await scopeOf(choice.range, choice.request);
  const { range, log, repository } = asked.within;
  const named = new Set(range.base === null ? [] : (await log.read()).map(({ id }) => id));
  const [tip] = range.tips;
  const isPush = choice.range === "auto" && range.base !== null && !await asked.within.isRequest();
  const isWider = isPush && tip && !repository.shallow &&
    await isOnAny(repository, tip, await defaultBranchTips(repository));
  return { ...isWider ? await scopeOf(tip) : asked, named, asked: asked.scope };
}

/** Commits that landed together, one on the other, are reviewed as one change, as their request would have been. */
function together(covers: readonly Cover[], named: ReadonlySet<string>): Cover[][] {
  const groups: Cover[][] = [];
  for (const cover of covers) {
    const group = groups.at(-1);
    const last = group?.at(-1);
    const joins = last && last.span.head === cover.span.base && last.gate === cover.gate && named.has(last.span.head) &&
      cover.state === "missing" && cover.entries.length === 0 &&
      (last.state === "blocked" || last.entries.length === 0);
    if (group && joins && group.length < LIMITS.runCommits) group.push(cover);
    else if (cover.state === "missing" || named.has(cover.span.head)) groups.push([cover]);
  }
  return groups;
}

/** For each gate, oldest first. A push that only undoes an unreviewed one is empty in all history, and not by itself. */
function uncovered(wide: readonly Map<string, Cover>[], narrow: readonly Map<string, Cover>[]): Cover[][] {
  const ofPush = narrow.flatMap((covers) => [...covers]);
  return wide.map((covers) => {
    const all = Array.from(covers, ([id, cover]) => {
      if (cover.state !== "empty") return cover;
      return ofPush.find(([commit, { gate }]) => commit === id && gate.name === cover.gate.name)?.[1] ?? cover;
    });
    return [...new Set(all)].filter((cover) => !isCovered(cover));
  });
}

async function owedIn(project: Project, choice: SpanChoice, extraGates: readonly string[]): Promise<Owed[]> {
  const { scope, within, named, asked } = await ledgerRange(project, { ...choice, gates: extraGates });
  const { repository } = within;
  const incomplete = await within.log.incompleteness();
  if (incomplete) throw new Refusal(incomplete);
  const coverage = await coverageOf(scope);
  if (!coverage) {
    if (scope.tip.config.ledger) return [];
    throw new Refusal(`--range adds entries to a ledger, and ${NO_LEDGER}; for a trailer, name one commit with --rev`);
  }
  if (coverage.isRequest) return owedBy(await subjectOf(project, choice), extraGates);
  const owed: Owed[] = [];
  for (
    const covers of uncovered(
      await coverage.verdicts(),
      await (asked === scope ? coverage : await coverageOf(asked))?.verdicts() ?? [],
    )
  ) {
    for (const group of together(covers, named)) {
      const [first, last] = [group[0], group.at(-1)];
      if (!first || !last) continue;
      const { base } = first.span;
      const span = base === null ? first.span : await requestSpan(repository, base, last.span.head);
      owed.push({ subject: await subjectFor(repository, span, base, null), gate: first.gate });
    }
  }
  return owed;
}

/** Null when the verdict belongs in a trailer: for the staged change, or for one commit where there is no ledger. */
export async function owedFor(
  project: Project,
  choice: SpanChoice,
  extraGates: readonly string[],
): Promise<Owed[] | null> {
  if (choice.range !== undefined) return owedIn(project, choice, extraGates);
  if (choice.rev === undefined) return null;
  const subject = await subjectOf(project, choice);
  return subject.policies.length === 0 ? null : owedBy(subject, extraGates, subject.policies.slice(0, 1));
}
