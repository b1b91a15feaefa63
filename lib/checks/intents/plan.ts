// All the records of a plan, and what is derived from them.

import { grouped } from "../../runtime/grouped.ts";
import type { Critique, Fields, Gap, Intent, Issue, Milestone } from "./records/records.ts";

/** Records by id. Null stands for a file that exists and cannot be read: it is reported once, and never as unknown. */
export type Records<T> = ReadonlyMap<string, T | null>;

export interface Plan {
  readonly intents: Records<Intent>;
  readonly milestones: Records<Milestone>;
  readonly issues: Records<Issue>;
  readonly gaps: Records<Gap>;
  readonly critiques: Records<Critique>;
}

export type IssueStatus = "CANCELLED" | "DONE" | "VERIFY" | "ACTIVE" | "BLOCKED" | "READY";

export const readable = <T>(records: Records<T>): T[] => [...records.values()].filter((record) => record !== null);

export const isRetired = (intent: Fields<"intent">): boolean => intent.cancelled || intent.superseded_by !== "";

export const liveIntents = (plan: Plan): Intent[] => readable(plan.intents).filter((intent) => !isRetired(intent));

const MONTH = /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b/i;

/** A day of the calendar, year first or with its month's name. A time may follow. */
export function isDate(text: string): boolean {
  const [, year, month, day] = /^(\d{4})[-/.]?(\d\d?)[-/.]?(\d\d?)(?:$|[Tt ]\d)/.exec(text)?.map(Number) ?? [];
  if (year === undefined || month === undefined) {
    return MONTH.test(text) && /\d{4}/.test(text) && !isNaN(Date.parse(text));
  }
  return new Date(Date.UTC(year, month - 1, day)).getUTCMonth() === month - 1;
}

export function isDone(issue: Fields<"issue">): boolean {
  if (issue.cancelled || !isDate(issue.completed_at)) return false;
  const covered = new Set(issue.evidence.flatMap(({ covers }) => covers));
  return issue.evidence_required.every((required) => covered.has(required));
}

export const STAMPS = ["started_at", "verified_at", "completed_at"] as const;

/** Any stamp counts: ignoring one would let started work pass as not started. */
export const stampOf = (issue: Issue): "started_at" | "verified_at" | "completed_at" | undefined =>
  issue.cancelled ? undefined : STAMPS.find((key) => issue[key] !== "");

export const hasStarted = (issue: Issue): boolean =>
  stampOf(issue) !== undefined || (!issue.cancelled && issue.named === true);

export function statusOf(issue: Issue, plan: Plan): IssueStatus {
  if (issue.cancelled) return "CANCELLED";
  if (isDone(issue)) return "DONE";
  if (issue.completed_at || issue.verified_at) return "VERIFY";
  if (hasStarted(issue)) return "ACTIVE";
  return awaitedBy(issue, plan).length > 0 ? "BLOCKED" : "READY";
}

/** The issues that it depends on, and the milestones that its own depends on, that are not done. */
export function awaitedBy(issue: Issue, plan: Plan): string[] {
  const issues = issue.depends_on.filter((id) => {
    const other = plan.issues.get(id);
    return !other || !isDone(other);
  });
  return [...issues, ...milestonesOf(plan).get(issue.milestone)?.waitsOn ?? []];
}

export interface MilestoneState {
  readonly issues: readonly Issue[];
  /** By its own issues and evidence. */
  readonly status: "RETIRED" | "DONE" | "VERIFY" | "ACTIVE" | "PLANNED";
  /** The milestones that it depends on, and that are not done or wait themselves. */
  readonly waitsOn: string[];
}

export function lackingEvidence({ evidence_required: required = [], evidence = [] }: Issue | Milestone): string[] {
  return required.filter((needed) => !evidence.some(({ covers }) => covers?.includes(needed)));
}

function ownStatus(milestone: Milestone, issues: readonly Issue[]): MilestoneState["status"] {
  if (milestone.cancelled || /^(?!(?:none|false|no)$)./i.test(milestone.superseded_by ?? "")) return "RETIRED";
  const live = issues.filter(({ cancelled }) => !cancelled);
  const isShown = lackingEvidence(milestone).length === 0;
  if (issues.length === 0) return isShown && milestone.evidence_required?.length ? "DONE" : "PLANNED";
  if (live.length > 0 && live.every(isDone)) return isShown ? "DONE" : "VERIFY";
  return live.some(hasStarted) ? "ACTIVE" : "PLANNED";
}

const MILESTONES = new WeakMap<Plan, Map<string, MilestoneState>>();

export function milestonesOf(plan: Plan): ReadonlyMap<string, MilestoneState> {
  const known = MILESTONES.get(plan);
  if (known) return known;
  const under = grouped(readable(plan.issues), ({ milestone }) => [milestone]);
  const states = new Map<string, MilestoneState>();
  for (const milestone of readable(plan.milestones)) {
    const issues = under.get(milestone.id) ?? [];
    states.set(milestone.id, { issues, status: ownStatus(milestone, issues), waitsOn: [] });
  }
  const dependents = grouped(readable(plan.milestones), ({ depends_on = [] }) => depends_on);
  const unfinished = new Set([...states].filter(([, { status }]) => status !== "DONE").map(([id]) => id));
  for (const id of unfinished) {
    for (const dependent of dependents.get(id)?.filter((other) => other.id !== id) ?? []) {
      const state = states.get(dependent.id);
      if (state?.status !== "RETIRED") state?.waitsOn.push(id);
      unfinished.add(dependent.id);
    }
  }
  MILESTONES.set(plan, states);
  return states;
}

/** The intents an issue names, however badly: a typo after the `#` must not hide that work on one has started. */
export const intentsServed = (issue: Fields<"issue">): string[] =>
  issue.serves.map((entry) => (entry.split("#")[0] ?? "").trim());

/** The live issues that serve each intent. */
export const servingIssues = (plan: Plan): Map<string, Issue[]> =>
  grouped(readable(plan.issues).filter((issue) => !issue.cancelled), intentsServed);

/**
 * The criteria a gap found satisfied, on observations that it declares.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * const conditions = [{ criterion: "fast", state: "satisfied", because: "", observations: ["undeclared"] }];
 * assert.deepEqual(observedSatisfied({ observations: [], conditions }), []);
 * ```
 */
export function observedSatisfied(gap: Pick<Gap, "observations" | "conditions">): string[] {
  const declared = new Set(gap.observations.map(({ id }) => id));
  return [...grouped(gap.conditions, ({ criterion }) => [criterion])].filter(([, conditions]) =>
    conditions.every(({ state, observations }) =>
      state === "satisfied" && observations.length > 0 && observations.every((id) => declared.has(id))
    )
  ).map(([criterion]) => criterion);
}

/** A scaffold is not a review until a reviewer is named in it. */
export const isNamed = (reviewer: string): boolean => !/^(?:|todo|tbd|none|\?+|<.*>)$/i.test(reviewer);
