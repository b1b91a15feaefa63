import { byPlace, type Finding } from "../../../findings/finding.ts";
import { suggester } from "../../../text/nearest.ts";
import { type Plan, readable } from "../plan.ts";
import { withTargets } from "../targets.ts";
import { critiqueFindings } from "./critique_rules.ts";
import { executionFindings } from "./execution_rules.ts";
import { gapFindings } from "./gap_rules.ts";

/**
 * Whether the gaps and critiques hold together, and whether the plan honours them. Pure.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * const none = new Map();
 * assert.deepEqual(review({ intents: none, milestones: none, issues: none, gaps: none, critiques: none }), []);
 * ```
 */
export function review(plan: Plan, isSigned = false): Finding[] {
  const suggest = suggester();
  return withTargets(plan, [
    ...readable(plan.gaps).flatMap((gap) => [...gapFindings(gap, plan, suggest)]),
    ...readable(plan.critiques).flatMap((critique) => [...critiqueFindings(critique, plan, suggest)]),
    ...executionFindings(plan, isSigned),
  ]).sort(byPlace);
}
