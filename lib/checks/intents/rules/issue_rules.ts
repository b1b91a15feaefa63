// Whether an issue's dates and evidence hold, and whether it can be worked on beside the others.

import { type Finding, findingOf } from "../../../findings/finding.ts";
import { relatedAt } from "../../../findings/related.ts";
import { rulesOf } from "../../../findings/rule.ts";
import { grouped } from "../../../runtime/grouped.ts";
import { clipped, listed } from "../../../text/wording.ts";
import { isDate, lackingEvidence, type Plan, readable, STAMPS, statusOf } from "../plan.ts";
import type { Issue } from "../records/records.ts";
import { overlapsIn } from "../scopes.ts";

export const ISSUE_RULES = rulesOf("intents", {
  stamp_not_a_date: {
    level: "error",
    what: "`started_at`, `verified_at` or `completed_at` is no date.",
    why: "The issue counts as started, and never as done.",
    mend: "write a date such as 2026-03-02, or remove the line",
  },
  evidence_missing: {
    level: "warning",
    what: "An issue has `completed_at`, and evidence that it requires is missing.",
    why: "It is not done, and holds back whatever depends on it.",
    mend: "add an entry under `evidence` that covers it",
  },
  scope_conflict: {
    level: "warning",
    what: "With Majordomus's `project.yaml`: two issues that can be worked on at once share a path.",
    why: "Their changes may collide.",
    mend: "narrow their `scope`, or make one depend on the other",
  },
});

const finding = findingOf(ISSUE_RULES);

/** How many dependencies lie below each issue, at most. One in or after a loop has no depth. */
function depthsOf(plan: Plan): Map<string, number> {
  const dependenciesOf = ({ id, depends_on }: Issue): string[] =>
    [...new Set(depends_on)].filter((other) => other !== id && plan.issues.get(other));
  const issues = readable(plan.issues);
  const dependents = grouped(issues, dependenciesOf);
  const waiting = new Map(issues.map((issue) => [issue, dependenciesOf(issue).length]));
  const depths = new Map(issues.filter((issue) => waiting.get(issue) === 0).map(({ id }) => [id, 0]));
  for (const [id, depth] of depths) {
    for (const dependent of dependents.get(id) ?? []) {
      waiting.set(dependent, (waiting.get(dependent) ?? 0) - 1);
      if (waiting.get(dependent) === 0) depths.set(dependent.id, depth + 1);
    }
  }
  return depths;
}

export function* conflictFindings(plan: Plan): Generator<Finding> {
  const open = readable(plan.issues).filter((issue) =>
    issue.scope.length > 0 && /^(?:READY|ACTIVE)$/.test(statusOf(issue, plan))
  );
  const depths = open.length > 1 ? depthsOf(plan) : new Map();
  for (const peers of grouped(open, ({ id }) => [String(depths.get(id))]).values()) {
    for (const { first, second, path } of overlapsIn(peers)) {
      // That is `duplicate_work`.
      if (first.serves.some((criterion) => second.serves.includes(criterion))) continue;
      const message = `${first.id} and ${second.id} can be worked on at once, and share ${path || "."}`;
      const related = relatedAt(`the scope of ${second.id}`, second.at("scope"));
      yield finding("scope_conflict", first.id, message, first.at("scope"), { detail: second.id, related });
    }
  }
}

export function* issueFindings(plan: Plan): Generator<Finding> {
  for (const issue of readable(plan.issues).filter(({ cancelled }) => !cancelled)) {
    for (const key of STAMPS.filter((key) => issue[key] !== "" && !isDate(issue[key]))) {
      yield finding(
        "stamp_not_a_date",
        issue.id,
        `${key} is '${clipped(issue[key])}', which is no date`,
        issue.at(key),
        { detail: key },
      );
    }
    const lacking = issue.completed_at === "" ? [] : lackingEvidence(issue);
    if (lacking.length > 0) {
      yield finding(
        "evidence_missing",
        issue.id,
        `${issue.id} is completed, and nothing covers ${listed(lacking)}`,
        issue.at("completed_at"),
      );
    }
  }
}
