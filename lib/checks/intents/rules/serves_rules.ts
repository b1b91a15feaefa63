// Why each issue exists: what it serves, and whether it may.

import { type Finding, findingOf, type Related } from "../../../findings/finding.ts";
import { relatedAt } from "../../../findings/related.ts";
import { rulesOf } from "../../../findings/rule.ts";
import { grouped } from "../../../runtime/grouped.ts";
import { memoized } from "../../../runtime/memoized.ts";
import type { Suggest } from "../../../text/nearest.ts";
import { byText, listed } from "../../../text/wording.ts";
import { isRetired, liveIntents, type Plan, readable } from "../plan.ts";
import type { Intent, Issue } from "../records/records.ts";
import { intentTarget } from "../targets.ts";
import { criteriaOf } from "./gap_rules.ts";

export const SERVES_RULES = rulesOf("intents", {
  issue_without_purpose: {
    level: "error",
    what: "A live issue under an intent's milestone serves nothing.",
    why: "Nobody can say why the intent needs it.",
    mend: "list its criteria under `serves`, or move it to a maintenance milestone",
  },
  malformed_serves: {
    level: "error",
    what: "A `serves` entry is not `intent#criterion`.",
    why: "The issue covers nothing.",
    mend: "write two lower-case slugs joined by #",
  },
  serves_unknown_intent: {
    level: "error",
    what: "An issue serves an intent that does not exist.",
    why: "The issue covers nothing.",
    mend: "correct the id; `countersign intent status` lists the intents",
  },
  serves_unknown_criterion: {
    level: "error",
    what: "An issue serves a criterion its intent does not have.",
    why: "The issue covers nothing.",
    mend: "correct the id; `countersign intent status` lists the criteria",
  },
  serves_outside_milestone: {
    level: "error",
    what: "An issue serves an intent that does not name its milestone.",
    why: "It is outside the intent's plan, and covers nothing.",
    mend: "add the milestone to the intent's `milestones`, or move the issue",
  },
  duplicate_serves: {
    level: "warning",
    what: "An issue lists a criterion twice.",
    why: "One entry was probably meant to be another criterion.",
    mend: "remove or correct one of them",
  },
});

const finding = findingOf(SERVES_RULES);

const SERVES = /^([a-z0-9][a-z0-9-]*)#([a-z0-9][a-z0-9-]*)$/;

export interface Service {
  readonly findings: Finding[];
  /** The live issues that cover each `intent#criterion`. */
  readonly covering: ReadonlyMap<string, readonly Issue[]>;
}

export function judgeService(plan: Plan, suggest: Suggest): Service {
  const findings: Finding[] = [];
  const covering = new Map<string, Issue[]>();
  const realising = grouped(liveIntents(plan), ({ milestones }) => milestones);
  const declared = memoized((intent: Intent) => ({
    criteria: criteriaOf(intent),
    milestones: new Set(intent.milestones),
  }));
  for (const issue of readable(plan.issues)) {
    const purposes = realising.get(issue.milestone);
    if (purposes && !issue.cancelled && issue.serves.length === 0) {
      const [first = "", ...others] = purposes.map(({ id }) => id).sort(byText);
      const intents = listed([first, ...others]);
      const message = `${issue.id} stands under ${issue.milestone}, a milestone of ${intents}, and serves nothing`;
      const target = intentTarget(first);
      findings.push(finding("issue_without_purpose", issue.id, message, issue.at("milestone"), { target }));
    }
    const seen = new Set<string>();
    for (const [index, entry] of issue.serves.entries()) {
      const report = (code: keyof typeof SERVES_RULES, reason: string, related: Related[] = []): number =>
        findings.push(
          finding(code, issue.id, `${issue.id} serves '${entry}'${reason}`, issue.at("serves", index), {
            detail: entry,
            related,
          }),
        );
      const [, intentId, criterion = ""] = SERVES.exec(entry) ?? [];
      const intent = plan.intents.get(intentId ?? "");
      if (intentId === undefined) report("malformed_serves", ", which is not intent#criterion in lower-case slugs");
      else if (seen.has(entry)) {
        const first = issue.at("serves", issue.serves.indexOf(entry));
        report("duplicate_serves", " twice", relatedAt("the first entry", first));
      } else if (intent === undefined) {
        report("serves_unknown_intent", `, but no intent is called '${intentId}'${suggest(intentId, plan.intents)}`);
      } else if (intent && !declared(intent).criteria.has(criterion)) {
        report(
          "serves_unknown_criterion",
          `, but ${intentId} has no such criterion${suggest(criterion, declared(intent).criteria)}`,
        );
      } else if (intent && !isRetired(intent)) {
        if (!declared(intent).milestones.has(issue.milestone)) {
          report(
            "serves_outside_milestone",
            ` from the milestone '${issue.milestone}', which ${intentId} does not name`,
          );
        } else if (!issue.cancelled) {
          const issues = covering.get(entry) ?? [];
          issues.push(issue);
          covering.set(entry, issues);
        }
      }
      seen.add(entry);
    }
  }
  for (const issues of covering.values()) issues.sort((a, b) => byText(a.id, b.id));
  return { findings, covering };
}
