// The plan as a graph: milestones, dependencies and loops.

import { type Finding, findingOf } from "../../../findings/finding.ts";
import { rulesOf } from "../../../findings/rule.ts";
import type { Suggest } from "../../../text/nearest.ts";
import { loopsIn } from "../loops.ts";
import { hasStarted, isDone, milestonesOf, type Plan, readable, statusOf } from "../plan.ts";

export const GRAPH_RULES = rulesOf("intents", {
  unknown_milestone: {
    level: "error",
    what: "The milestone that an issue or an intent names does not exist.",
    why: "The issue belongs to no plan.",
    mend: "write the milestone, or correct `milestone`",
  },
  unknown_dependency: {
    level: "error",
    what: "An issue depends on one that does not exist.",
    why: "It can never become ready.",
    mend: "correct or remove the entry in `depends_on`",
  },
  self_dependency: {
    level: "error",
    what: "An issue depends on itself.",
    why: "It can never become ready.",
    mend: "remove the entry from `depends_on`",
  },
  duplicate_dependency: {
    level: "warning",
    what: "An issue names a dependency twice.",
    why: "One entry was probably meant to be another issue.",
    mend: "remove or correct one of them",
  },
  premature_execution: {
    level: "error",
    what: "An issue has started while a dependency, its own or its milestone's, is not done.",
    why: "It builds on work that may still change.",
    mend: "finish the dependency with its required evidence, or remove it from `depends_on`",
  },
  cycle: {
    level: "error",
    what: "Issues depend on each other in a loop.",
    why: "None of them can become ready.",
    mend: "remove one dependency of the loop",
  },
});

const finding = findingOf(GRAPH_RULES);

export function* graphFindings(plan: Plan, suggest: Suggest): Generator<Finding> {
  for (const issue of readable(plan.issues)) {
    if (!plan.milestones.has(issue.milestone)) {
      const message = issue.milestone
        ? `${issue.id} stands under the milestone '${issue.milestone}', which does not exist${
          suggest(issue.milestone, plan.milestones)
        }`
        : `${issue.id} names no milestone`;
      yield finding("unknown_milestone", issue.id, message, issue.at("milestone"));
    }
    const seen = new Set<string>();
    for (const [index, id] of issue.depends_on.entries()) {
      const other = plan.issues.get(id);
      const found = (code: keyof typeof GRAPH_RULES, message: string): Finding =>
        finding(code, issue.id, message, issue.at("depends_on", index), { detail: id });
      if (id === issue.id) yield found("self_dependency", `${id} depends on itself`);
      else if (other !== undefined && seen.has(id)) {
        yield found("duplicate_dependency", `${issue.id} names ${id} twice`);
      } else if (other === undefined) {
        yield found(
          "unknown_dependency",
          `${issue.id} depends on '${id}', which does not exist${suggest(id, plan.issues)}`,
        );
      } else if (other && hasStarted(issue) && !isDone(other)) {
        yield found(
          "premature_execution",
          `${issue.id} has started while its dependency ${id} is ${statusOf(other, plan)}`,
        );
      }
      seen.add(id);
    }
    const [awaited] = milestonesOf(plan).get(issue.milestone)?.waitsOn ?? [];
    if (awaited !== undefined && hasStarted(issue) && !isDone(issue)) {
      const message = `${issue.id} has started while its milestone ${issue.milestone} waits on ${awaited}`;
      const help = `finish ${awaited} first, or remove it from the milestone's \`depends_on\``;
      yield finding("premature_execution", issue.id, message, issue.at("milestone"), {
        detail: `milestone ${awaited}`,
        help,
      });
    }
  }
  for (const { start, index, shown } of loopsIn(plan.issues)) {
    yield finding("cycle", "graph", `issues depend on each other in a loop: ${shown}`, start.at("depends_on", index));
  }
}
