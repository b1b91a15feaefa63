// Milestones as a graph of their own.

import { type Finding, findingOf } from "../../../findings/finding.ts";
import { rulesOf } from "../../../findings/rule.ts";
import type { Suggest } from "../../../text/nearest.ts";
import { listed } from "../../../text/wording.ts";
import { loopsIn } from "../loops.ts";
import { lackingEvidence, milestonesOf, type Plan, readable } from "../plan.ts";
import type { LoadedPlan } from "../records/load.ts";
import type { Milestone } from "../records/records.ts";

export const MILESTONE_RULES = rulesOf("intents", {
  milestone_self_dependency: {
    level: "error",
    what: "A milestone depends on itself.",
    why: "It can never be reached.",
    mend: "remove the entry from `depends_on`",
  },
  milestone_unknown_dependency: {
    level: "error",
    what: "A milestone depends on one that does not exist.",
    why: "It can never be reached.",
    mend: "correct or remove the entry in `depends_on`",
  },
  milestone_duplicate_dependency: {
    level: "warning",
    what: "A milestone names a dependency twice.",
    why: "One entry was probably meant to be another milestone.",
    mend: "remove or correct one of them",
  },
  milestone_cycle: {
    level: "error",
    what: "Milestones depend on each other in a loop.",
    why: "None of them can be reached.",
    mend: "remove one dependency of the loop",
  },
  milestone_premature: {
    level: "error",
    what: "Work under a milestone has started while one that it depends on is not done.",
    why: "It builds on an outcome that is not there yet.",
    mend: "finish the other milestone, or remove it from `depends_on`",
  },
  milestone_evidence_missing: {
    level: "warning",
    what: "Every issue of a milestone is done, and evidence that it requires is missing.",
    why: "It is not done, and holds back whatever depends on it.",
    mend: "add an entry under `evidence` that covers it",
  },
  empty_milestone: {
    level: "warning",
    what: "A milestone that could be worked on has no issue.",
    why: "Nobody is working towards it.",
    mend: "write its issues, or cancel it",
  },
});

const finding = findingOf(MILESTONE_RULES);

function* dependencyFindings(milestone: Milestone, plan: Plan, suggest: Suggest): Generator<Finding> {
  const { id, depends_on: dependencies = [] } = milestone;
  const seen = new Set<string>();
  for (const [index, other] of dependencies.entries()) {
    const found = (code: keyof typeof MILESTONE_RULES, message: string): Finding =>
      finding(code, id, message, milestone.at("depends_on", index), { detail: other });
    if (other === id) yield found("milestone_self_dependency", `${id} depends on itself`);
    else if (!plan.milestones.has(other)) {
      yield found(
        "milestone_unknown_dependency",
        `${id} depends on '${other}', which does not exist${suggest(other, plan.milestones)}`,
      );
    } else if (seen.has(other)) yield found("milestone_duplicate_dependency", `${id} names ${other} twice`);
    seen.add(other);
  }
}

export function* milestoneFindings({ plan, inDoubt }: LoadedPlan, suggest: Suggest): Generator<Finding> {
  for (const milestone of readable(plan.milestones)) {
    const { id } = milestone;
    yield* dependencyFindings(milestone, plan, suggest);
    const { status, issues = [], waitsOn = [] } = milestonesOf(plan).get(id) ?? {};
    if (waitsOn.length > 0 && status !== "PLANNED") {
      const message = `work under ${id} has started, and it waits on ${listed(waitsOn)}`;
      yield finding("milestone_premature", id, message, milestone.at("depends_on"));
    }
    if (status === "VERIFY") {
      const message = `every issue of ${id} is done, and nothing covers ${listed(lackingEvidence(milestone))}`;
      yield finding("milestone_evidence_missing", id, message, milestone.at("evidence_required"));
    }
    if (status === "PLANNED" && issues.length + waitsOn.length === 0 && !inDoubt(id)) {
      yield finding("empty_milestone", id, `no issue stands under ${id}`, milestone.at("id"));
    }
  }
  for (const { start, index, shown } of loopsIn(plan.milestones)) {
    yield finding(
      "milestone_cycle",
      start.id,
      `milestones depend on each other in a loop: ${shown}`,
      start.at("depends_on", index),
    );
  }
}
