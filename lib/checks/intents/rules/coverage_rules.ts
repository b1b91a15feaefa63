// Whether the plan carries every criterion of its intent.

import { type Finding, findingOf } from "../../../findings/finding.ts";
import { relatedAt } from "../../../findings/related.ts";
import { rulesOf } from "../../../findings/rule.ts";
import { listed } from "../../../text/wording.ts";
import { liveIntents, observedSatisfied, readable } from "../plan.ts";
import type { LoadedPlan } from "../records/load.ts";
import type { Issue } from "../records/records.ts";
import { overlapsIn } from "../scopes.ts";
import type { Service } from "./serves_rules.ts";

export const COVERAGE_RULES = rulesOf("intents", {
  criterion_uncovered: {
    level: "error",
    what: "No live issue serves a criterion, and it was not observed satisfied.",
    why: "Nothing in the plan will make it true.",
    mend: "add it to an issue's `serves`, or record in the gap that it is satisfied",
  },
  optional_criterion_uncovered: {
    level: "warning",
    what: "No live issue serves an optional criterion, and it was not observed satisfied.",
    why: "Nothing in the plan will make it true.",
    mend: "add it to an issue's `serves`, or leave it",
  },
  intent_not_planned: {
    level: "warning",
    what: "No live issue stands under the intent's milestones.",
    why: "Nothing is planned for it yet.",
    mend: "write issues under one of its milestones, or cancel the intent",
  },
  criterion_weakly_covered: {
    level: "warning",
    what: "No issue that serves a criterion requires evidence.",
    why: "Those issues can be done with nothing to show.",
    mend: "add `evidence_required` to one of them",
  },
  duplicate_work: {
    level: "warning",
    what: "Two live issues serve one criterion over the same scope.",
    why: "They may do the same work twice, or collide.",
    mend: "narrow their `scope`, or merge them",
  },
  milestone_contributes_nothing: {
    level: "warning",
    what: "An intent names a milestone that serves none of its criteria.",
    why: "The intent waits for work that does not advance it.",
    mend: "give the milestone an issue that serves the intent, or drop it from `milestones`",
  },
});

const finding = findingOf(COVERAGE_RULES);

const overlapping = (issues: readonly Issue[]): string[] =>
  [...new Set(overlapsIn(issues).flatMap(({ first, second }) => [first.id, second.id]))].sort();

export function* coverageFindings({ plan, inDoubt }: LoadedPlan, { covering }: Service): Generator<Finding> {
  const staffed = new Set(readable(plan.issues).filter((issue) => !issue.cancelled).map(({ milestone }) => milestone));
  for (const intent of liveIntents(plan)) {
    const gap = plan.gaps.get(intent.id);
    const satisfied = new Set(gap ? observedSatisfied(gap) : []);
    // What an unreadable issue or gap would have said is not held against the plan.
    const certain = !inDoubt(intent.id) && !intent.milestones.some(inDoubt);
    const planned = intent.milestones.some((id) => staffed.has(id));
    if (!planned) {
      const message = `no live issue stands under a milestone of ${intent.id}`;
      if (certain) yield finding("intent_not_planned", intent.id, message, intent.at("milestones"));
      continue;
    }
    const contributing = new Set<string>();
    for (const [index, { id, optional }] of intent.satisfaction.entries()) {
      const subject = `${intent.id}#${id}`;
      const issues = covering.get(subject) ?? [];
      const at = () => intent.at("satisfaction", index);
      for (const { milestone } of issues) contributing.add(milestone);
      if (certain && issues.length === 0 && gap !== null && !satisfied.has(id)) {
        yield finding(
          optional ? "optional_criterion_uncovered" : "criterion_uncovered",
          subject,
          `no live issue serves ${subject}`,
          at(),
        );
      }
      if (certain && issues.length > 0 && issues.every((issue) => issue.evidence_required.length === 0)) {
        const message = `none of the issues that serve ${subject} (${
          listed(issues.map(({ id }) => id))
        }) requires evidence`;
        yield finding("criterion_weakly_covered", subject, message, at());
      }
      const overlap = overlapping(issues);
      if (overlap.length > 0) {
        const related = overlap.slice(0, 8).flatMap((id) =>
          relatedAt(`the scope of ${id}`, plan.issues.get(id)?.at("scope") ?? {})
        );
        const message = `${listed(overlap)} serve ${subject} over the same scope`;
        yield finding("duplicate_work", subject, message, at(), { related });
      }
    }
    for (const [index, id] of intent.milestones.entries()) {
      if (!certain || contributing.has(id) || !plan.milestones.has(id)) continue;
      const message = `${intent.id} names the milestone ${id}, but no live issue under it serves that intent`;
      yield finding("milestone_contributes_nothing", id, message, intent.at("milestones", index));
    }
  }
}
