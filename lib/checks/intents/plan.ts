// All the records of a plan, and what is derived from them.

import { grouped } from "../../runtime/grouped.ts";
import type { Critique, Gap, Intent, Issue, Milestone } from "./records/records.ts";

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

export const isRetired = (intent: Intent): boolean => intent.cancelled || intent.superseded_by !== "";

export const liveIntents = (plan: Plan): Intent[] => readable(plan.intents).filter((intent) => !isRetired(intent));

export function isDone(issue: Issue): boolean {
  if (issue.cancelled || issue.completed_at === "") return false;
  const covered = new Set(issue.evidence.flatMap(({ covers }) => covers));
  return issue.evidence_required.every((required) => covered.has(required));
}

/** Any stamp counts: ignoring one would let started work pass as not started. */
export const stampOf = (issue: Issue): "started_at" | "verified_at" | "completed_at" | undefined =>
  issue.cancelled
    ? undefined
    : (["started_at", "verified_at", "completed_at"] as const).find((key) => issue[key] !== "");

export function statusOf(issue: Issue, plan: Plan): IssueStatus {
  if (issue.cancelled) return "CANCELLED";
  if (isDone(issue)) return "DONE";
  if (issue.completed_at || issue.verified_at) return "VERIFY";
  if (issue.started_at) return "ACTIVE";
  return issue.depends_on.map((id) => plan.issues.get(id)).every((other) => other && isDone(other))
    ? "READY"
    : "BLOCKED";
}

/** The intents an issue names, however badly: a typo after the `#` must not hide that work on one has started. */
export const intentsServed = (issue: Issue): string[] =>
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
