// What is said about the policy itself. It belongs to no one check, and runs whichever are chosen.

import type { Outcome, Scope } from "../../checks/check.ts";
import type { Coverage } from "../../checks/verdicts/ledger/coverage.ts";
import { CONFIG_FILE } from "../../config/config.ts";
import { misnamedConfig } from "../../config/policy.ts";
import type { Finding } from "../../findings/finding.ts";
import { isAllHistory } from "../../git/history/range.ts";
import { loadApprovals, loadUsable } from "../lazy.ts";
import { type PolicyChange, policyChanges, policyHistory, policyNote } from "./changes.ts";
import { unmatchedPaths } from "./paths.ts";

export interface PolicyOutcome extends Pick<Outcome, "findings" | "notes"> {
  /** Changes of policy that no owner approved. No level and no baseline can soften these. */
  readonly unapproved: readonly Finding[];
  /** Over all history; empty for any other range. */
  readonly changes: readonly PolicyChange[];
}

export async function judgePolicy(scope: Scope, coverage: Coverage | null): Promise<PolicyOutcome> {
  const { within, tip, policies: { proposed } } = scope;
  const paths = within ? await unmatchedPaths(scope) : { findings: [], notes: [] };
  const stray = proposed.written && !scope.message ? await misnamedConfig(tip.tree) : null;
  const notes = [...paths.notes, ...stray ? [`${stray} is not read; the config is ${CONFIG_FILE}`] : []];
  const { lacking, governs } = coverage
    ? await (await loadApprovals()).judgeApprovals(scope, coverage)
    : { lacking: [], governs: () => false };
  const outcome = { findings: paths.findings, unapproved: lacking, notes, changes: [] };
  if (!within?.range.explicit) return outcome;
  if (isAllHistory(within.range)) {
    const changes = await within.log.incompleteness() === null ? await policyHistory(within) : [];
    return { ...outcome, notes: [...notes, ...changes.map(policyNote)], changes };
  }
  const changed = await policyChanges(scope, within);
  if (changed.length > 0) {
    const { requireFolders, requireUsable } = await loadUsable();
    await requireUsable(proposed, within.repository);
    await requireFolders(tip);
  }
  return { ...outcome, findings: [...changed.filter(({ commit }) => !governs(commit)), ...paths.findings] };
}
