// Which intent a finding is about.

import type { Finding, Target } from "../../findings/finding.ts";
import { intentsServed, type Plan } from "./plan.ts";
import { recordAt } from "./records/load.ts";

export const intentTarget = (id: string): Target => ({ kind: "intent", id });

/** The intent that a record is about; for an issue, the first that it serves. */
function intentOfFile(plan: Plan, file: string): string | undefined {
  const record = recordAt(file);
  if (record === null || record.kind === "milestone") return undefined;
  if (record.kind !== "issue") return record.id;
  const issue = plan.issues.get(record.id);
  return issue ? intentsServed(issue)[0] : undefined;
}

/** A finding whose rule names no intent is about that of the record it stands in. */
export function withTargets(plan: Plan, findings: readonly Finding[]): Finding[] {
  return findings.map((found) => {
    if (found.target !== null || found.file === null) return found;
    const id = intentOfFile(plan, found.file);
    return id ? { ...found, target: intentTarget(id) } : found;
  });
}
