// An audit as the data of a report.

import { CHECKS } from "../findings/codes.ts";
import { summaryOf, whereOf } from "../output/summary.ts";
import { VERSION } from "../runtime/version.ts";
import type { Audit } from "../trail/audit.ts";
import { findingsAbout, type Weighed } from "../trail/marks.ts";
import type { Period } from "../trail/period.ts";
import { readText } from "../tree/tree.ts";
import type { FindingRow, Report } from "./model.ts";
import { planRows } from "./plan_rows.ts";
import { titleIn } from "./prose.ts";
import { specRows } from "./spec_rows.ts";

function findingRow(found: Weighed, id: string): FindingRow {
  const { check, code, level, subject, sentence, diff, items, help, remedy, target, by = null } = found;
  return { id, check, code, level, subject, sentence, diff, items, help, remedy, where: whereOf(found), target, by };
}

export async function reportOf(
  { result: checked, commits, facts }: Audit,
  period: Period,
  repeat: readonly string[],
): Promise<Report> {
  const { ok, notes, validations, scope: { tip, within, testResults } } = checked;
  const { commit, source } = tip;
  // The directory's name differs between clones, and the page must not.
  const readme = await readText(tip.tree, "README.md");
  const about = findingsAbout(checked);
  const ids = new Map<Weighed, string>(
    [...checked.findings, ...checked.excused].map((found, index) => [found, String(index + 1)]),
  );
  return {
    name: typeof readme === "string" ? titleIn(readme) : null,
    commit,
    source,
    ...period,
    version: VERSION,
    ok,
    summary: summaryOf(checked),
    range: within?.range.text ?? null,
    notes,
    included: CHECKS.filter((name) => checked[name] !== null),
    hasTestResults: testResults.length > 0,
    findings: [...ids].map(([found, id]) => findingRow(found, id)),
    ...await specRows(validations?.anchors ?? [], about, testResults.length > 0),
    plans: planRows(checked, about, (found) => ids.get(found) ?? ""),
    commits,
    hasGates: checked.coverage !== null || checked.scope.policies.forCommits.config.verdicts.gates.length > 0 ||
      commits.some(({ gates }) => gates.length > 0),
    audit: facts,
    repeat,
  };
}
