// What is said about the policy itself. It belongs to no one check, and runs whichever are chosen.

import type { Outcome, Scope } from "../../checks/check.ts";
import { CONFIG_FILE } from "../../config/config.ts";
import { misnamedConfig } from "../../config/policy.ts";
import { isAllHistory } from "../../git/range.ts";
import { type PolicyChange, policyChanges, policyHistory, policyNote } from "./changes.ts";
import { unmatchedPaths } from "./paths.ts";
import { requireUsable } from "./usable.ts";

export interface PolicyOutcome extends Pick<Outcome, "findings" | "notes"> {
  /** Over all history; empty for any other range. */
  readonly changes: readonly PolicyChange[];
}

export async function judgePolicy(scope: Scope): Promise<PolicyOutcome> {
  const { within, tip } = scope;
  const paths = within ? await unmatchedPaths(scope) : { findings: [], notes: [] };
  const stray = tip.policy.written && !scope.message ? await misnamedConfig(tip.tree) : null;
  const notes = [...paths.notes, ...stray ? [`${stray} is not read; the config is ${CONFIG_FILE}`] : []];
  if (!within?.range.explicit) return { findings: paths.findings, notes, changes: [] };
  if (isAllHistory(within.range)) {
    const changes = await within.log.incompleteness() === null ? await policyHistory(within) : [];
    return { findings: paths.findings, notes: [...notes, ...changes.map(policyNote)], changes };
  }
  const changed = await policyChanges(scope, within);
  if (changed.length > 0) await requireUsable(tip.policy, within.repository);
  return { findings: [...changed, ...paths.findings], notes, changes: [] };
}
