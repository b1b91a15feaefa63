// What a critique judges of a plan, and its digest: Majordomus's `reviewed_revision`.

import * as z from "zod/mini";
import { memoized, once } from "../../runtime/memoized.ts";
import { sha256 } from "../../text/digest.ts";
import { singleSpaced } from "../../text/spacing.ts";
import { byText } from "../../text/wording.ts";
import { type Plan, servingIssues } from "./plan.ts";
import type { Fields, Intent } from "./records/records.ts";

const texts = z.array(z.string());

export const judgedPlanSchema = z.object({
  id: z.string(),
  statement: z.string(),
  invariants: texts,
  non_goals: texts,
  /** `optional` and `anchors` are no part of Majordomus's digest. */
  criteria: z.array(
    z.object({
      id: z.string(),
      criterion: z.string(),
      evidence: z.string(),
      ref: z.string(),
      optional: z.boolean(),
      anchors: texts,
    }),
  ),
  issues: z.array(
    z.object({
      id: z.string(),
      milestone: z.string(),
      serves: texts,
      depends_on: texts,
      scope: texts,
      evidence_need: z.int(),
    }),
  ),
  gap: z.array(z.object({ id: z.string(), state: z.string() })),
});

export type JudgedPlan = z.output<typeof judgedPlanSchema>;

const asSet = (items: readonly string[] = []): string[] => [...new Set(items)].sort(byText);
const byId = <T extends { id: string }>(items: readonly T[]): T[] =>
  [...new Map(items.map((item) => [item.id, item])).values()].sort((a, b) => byText(a.id, b.id));

/** `issues` are at least those that serve it. */
export function judgedPlan(
  intent: Fields<"intent">,
  issues: readonly Fields<"issue">[],
  gap?: Fields<"gap"> | null,
): JudgedPlan {
  const { id, statement, invariants = [], non_goals = [], satisfaction } = intent;
  const serving = issues.filter(({ cancelled, serves }) =>
    !cancelled && serves.some((entry) => entry.startsWith(`${id}#`))
  );
  return {
    id,
    statement,
    invariants,
    non_goals,
    criteria: byId(satisfaction).map(({ id, criterion, evidence = "", ref = "", optional = false, anchors }) => (
      { id, criterion, evidence, ref, optional, anchors: asSet(anchors) }
    )),
    issues: byId(serving).map(({ id, milestone, serves, depends_on, scope, evidence_required }) => ({
      id,
      milestone,
      serves: asSet(serves),
      depends_on: asSet(depends_on),
      scope: asSet(scope),
      evidence_need: evidence_required.length,
    })),
    gap: byId(gap?.conditions.map(({ criterion, state }) => ({ id: criterion, state })) ?? []),
  };
}

export function judgedPlans(plan: Plan): (intent: Intent) => JudgedPlan {
  const serving = once(() => servingIssues(plan));
  return memoized((intent: Intent) => judgedPlan(intent, serving().get(intent.id) ?? [], plan.gaps.get(intent.id)));
}

/** An intent under a new id is known by its criteria. Empty if it has none. */
export const wordingOf = (criteria: readonly { criterion: string }[]): string[] =>
  criteria.length === 0 ? [] : [criteria.map(({ criterion }) => singleSpaced(criterion)).sort().join("\n")];

/** Written by hand, since an object would put the keys that are numbers first. */
function keyed<T extends { id: string }>(items: readonly T[], valueOf: (item: T) => unknown): string {
  return `{${items.map((item) => `${JSON.stringify(item.id)}:${JSON.stringify(valueOf(item))}`).join(",")}}`;
}

export function revisionOf({ id, statement, invariants, non_goals, criteria, issues, gap }: JudgedPlan): string {
  const head = JSON.stringify({ id, statement, invariants, non_goals }).slice(0, -1);
  const intent = `${head},"criteria":${
    keyed(criteria, ({ criterion, evidence, ref }) => ({ criterion, evidence, ref }))
  }}`;
  const work = keyed(
    issues,
    ({ milestone, serves, depends_on, scope, evidence_need }) => ({
      milestone,
      serves,
      depends_on,
      scope,
      evidence_need,
    }),
  );
  return sha256(`{"intent":${intent},"issues":${work},"gap":${keyed(gap, ({ state }) => state)}}`);
}

/** One line for each thing that is judged. Wrapping a text anew changes none. */
function linesOfPlan({ statement, invariants, non_goals, criteria, issues, gap }: JudgedPlan): string[] {
  const list = (label: string, items: readonly string[]): string =>
    items.length > 0 ? `; ${label} ${items.join(", ")}` : "";
  return [
    `statement: ${statement}`,
    ...invariants.map((text) => `invariant: ${text}`),
    ...non_goals.map((text) => `non-goal: ${text}`),
    ...criteria.map(({ id, criterion, evidence, ref, optional, anchors }) =>
      `${optional ? "optional " : ""}criterion ${id}: ${criterion}${list("shown by", [evidence, ref].filter(Boolean))}${
        list("rules", anchors)
      }`
    ),
    ...issues.map(({ id, milestone, serves, depends_on, scope, evidence_need }) =>
      `issue ${id}: under ${milestone}${list("serves", serves)}${list("after", depends_on)}${
        list("scope", scope)
      }; evidence ${evidence_need}`
    ),
    ...gap.map(({ id, state }) => `gap ${id}: ${state}`),
  ].map(singleSpaced);
}

/** As the lines of a diff. */
export function changesBetween(before: JudgedPlan, after: JudgedPlan): string[] {
  const [old, now] = [new Set(linesOfPlan(before)), new Set(linesOfPlan(after))];
  return [
    ...[...old].filter((line) => !now.has(line)).map((line) => `-${line}`),
    ...[...now].filter((line) => !old.has(line)).map((line) => `+${line}`),
  ];
}
