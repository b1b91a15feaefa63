// What is said about the policy itself. It belongs to no one check, and runs whichever are chosen.

import { mayHaveLedger, type Outcome, type Scope } from "../../checks/check.ts";
import { CONFIG_FILE } from "../../config/config.ts";
import { misnamedConfig } from "../../config/policy.ts";
import type { Finding } from "../../findings/finding.ts";
import { isAllHistory } from "../../git/history/range.ts";
import { loadApprovals, loadUsable } from "../lazy.ts";
import { type PolicyChange, policyChanges, policyHistory, policyNote } from "./changes.ts";
import { unmatchedPaths } from "./paths.ts";

export interface PolicyOutcome extends Pick<Outcome, "findings" | "notes"> {
  /** Findings that no level and no baseline can soften. */
  readonly firm: readonly Finding[];
  /** Over all history; empty for any other range. */
  readonly changes: readonly PolicyChange[];
}

export async function judgePolicy(scope: Scope): Promise<PolicyOutcome> {
  const { within, tip } = scope;
  const paths = within ? await unmatchedPaths(scope) : { findings: [], notes: [] };
  const stray = tip.policy.written && !scope.message ? await misnamedConfig(tip.tree) : null;
  const notes = [...paths.notes, ...stray ? [`${stray} is not read; the config is ${CONFIG_FILE}`] : []];
  const { lacking, governs } = mayHaveLedger(scope)
    ? await (await loadApprovals()).judgeApprovals(scope)
    : { lacking: [], governs: () => false };
  const outcome = { findings: paths.findings, firm: lacking, notes, changes: [] };
  if (!within?.range.explicit) return outcome;
  if (isAllHistory(within.range)) {
    const changes = await within.log.incompleteness() === null ? await policyHistory(within) : [];
    return { ...outcome, notes: [...notes, ...changes.map(policyNote)], changes };
  }
  const changed = await policyChanges(scope, within);
  if (changed.length > 0) {
    const { requireFolders, requireUsable } = await loadUsable();
    await requireUsable(tip.policy, within.repository);
    await requireFolders(tip);
  }
  return { ...outcome, findings: [...changed.filter(({ commit }) => !governs(commit)), ...paths.findings] };
}
