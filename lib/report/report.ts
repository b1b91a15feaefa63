// An audit as the data of a report.

import type { IntentsOutcome } from "../checks/intents/check.ts";
import { type IntentStatus, isOpenBlocker } from "../checks/intents/status.ts";
import type { JudgedCommit } from "../checks/verdicts/outcome.ts";
import { CHECKS } from "../findings/codes.ts";
import type { Finding } from "../findings/finding.ts";
import { summaryOf, whereOf } from "../output/summary.ts";
import type { Audit } from "../project/audit.ts";
import { VERSION } from "../runtime/version.ts";
import { clipped } from "../text/wording.ts";
import type { CommitRow, FindingRow, Heading, PlanRow, Report } from "./model.ts";
import { specRows } from "./spec_rows.ts";

function planRows({ plan }: IntentsOutcome, statuses: readonly IntentStatus[]): PlanRow[] {
  return statuses.map((status) => ({
    ...status,
    statement: plan.intents.get(status.id)?.statement ?? "",
    observedAt: plan.gaps.get(status.id)?.observed_at ?? null,
    findings:
      plan.critiques.get(status.id)?.findings.map((found) => ({ ...found, openBlocker: isOpenBlocker(found) })) ?? [],
  }));
}

const commitRow = ({ id, time, author, title, history, gates }: JudgedCommit): CommitRow => ({
  id,
  time: id === null ? null : time,
  author: clipped(author),
  title: clipped(title, 300),
  history,
  gates: gates.map(({ gate, standing, rebased, verdicts }) => ({
    gate,
    standing,
    rebased,
    verdicts: verdicts.map(({ reviewer, major, moderate, minor }) => [clipped(reviewer), major, moderate, minor]),
  })),
});

function findingRow(found: Finding): FindingRow {
  const { check, code, level, subject, sentence, diff, items, help, remedy, target } = found;
  const about = target?.id ?? null;
  return { check, code, level, subject, sentence, diff, items, help, remedy, where: whereOf(found), about };
}

export function reportOf(audit: Audit, subject: Heading): Report {
  const { ok, notes, verdicts, validations, intents } = audit;
  return {
    ...subject,
    version: VERSION,
    ok,
    summary: summaryOf(audit),
    range: audit.scope.within?.range.text ?? null,
    notes,
    included: CHECKS.filter((name) => audit[name] !== null),
    findings: audit.findings.map(findingRow),
    ...specRows(validations?.anchors ?? []),
    plans: intents ? planRows(intents, audit.planStatuses()) : [],
    commits: audit.ran.includes("verdicts") ? verdicts?.commits.map(commitRow) ?? [] : [],
  };
}
