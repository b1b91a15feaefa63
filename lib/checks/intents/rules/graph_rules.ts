// The plan as a graph: milestones, dependencies and loops.

import { type Finding, findingOf } from "../../../findings/finding.ts";
import { rulesOf } from "../../../findings/rule.ts";
import type { Suggest } from "../../../text/nearest.ts";
import { byText } from "../../../text/wording.ts";
import { isDone, type Plan, readable, stampOf, statusOf } from "../plan.ts";
import type { Issue } from "../records/records.ts";

export const GRAPH_RULES = rulesOf("intents", {
  unknown_milestone: {
    level: "error",
    what: "An issue's milestone does not exist.",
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
  premature_execution: {
    level: "error",
    what: "An issue has started while a dependency is not done.",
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

type Edges = (issue: Issue) => readonly Issue[];

/** The groups of issues that all reach each other (Tarjan's algorithm, without recursion: chains can be long). */
function knotsOf(issues: readonly Issue[], edgesOf: Edges): Issue[][] {
  const knots: Issue[][] = [];
  const order = new Map<Issue, number>();
  const open: Issue[] = [];
  const enter = (issue: Issue) => {
    const index = order.size;
    order.set(issue, index);
    return { index, low: index, depth: open.push(issue) - 1, edges: edgesOf(issue).values() };
  };
  for (const start of issues) {
    const path = order.has(start) ? [] : [enter(start)];
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const { value: next } = step.edges.next();
      if (next && !order.has(next)) path.push(enter(next));
      else if (next) step.low = Math.min(step.low, order.get(next) ?? Infinity);
      else {
        path.pop();
        const parent = path.at(-1);
        if (parent) parent.low = Math.min(parent.low, step.low);
        if (step.low < step.index) continue;
        const knot = open.splice(step.depth);
        for (const issue of knot) order.set(issue, Infinity);
        if (knot.length > 1) knots.push(knot);
      }
    }
  }
  return knots;
}

/** The shortest loop through an issue, within its knot. */
function loopThrough(start: Issue, knot: ReadonlySet<Issue>, edgesOf: Edges): string[] {
  const reachedFrom = new Map<Issue, Issue>();
  const queue = [start];
  for (const issue of queue) {
    for (const next of edgesOf(issue)) {
      if (!knot.has(next) || reachedFrom.has(next)) continue;
      reachedFrom.set(next, issue);
      queue.push(next);
    }
  }
  const loop = [start.id];
  for (let issue = reachedFrom.get(start); issue && issue !== start; issue = reachedFrom.get(issue)) {
    loop.push(issue.id);
  }
  return [...loop, start.id].reverse();
}

function* cycleFindings(plan: Plan): Generator<Finding> {
  const edgesOf: Edges = (issue) =>
    issue.depends_on.toSorted(byText).flatMap((id) => (id === issue.id ? null : plan.issues.get(id)) ?? []);
  for (const knot of knotsOf(readable(plan.issues), edgesOf)) {
    const start = knot.reduce((least, issue) => issue.id < least.id ? issue : least);
    const loop = loopThrough(start, new Set(knot), edgesOf);
    const shown = loop.length > 20 ? [...loop.slice(0, 10), `(${loop.length - 15} more)`, ...loop.slice(-5)] : loop;
    const place = start.at("depends_on", start.depends_on.indexOf(loop[1] ?? ""));
    yield finding("cycle", "graph", `issues depend on each other in a loop: ${shown.join(" -> ")}`, place);
  }
}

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
    for (const [index, id] of issue.depends_on.entries()) {
      const other = plan.issues.get(id);
      const found = (code: keyof typeof GRAPH_RULES, message: string): Finding =>
        finding(code, issue.id, message, issue.at("depends_on", index), { detail: id });
      if (id === issue.id) yield found("self_dependency", `${id} depends on itself`);
      else if (other === undefined) {
        yield found(
          "unknown_dependency",
          `${issue.id} depends on '${id}', which does not exist${suggest(id, plan.issues)}`,
        );
      } else if (other && stampOf(issue) && !isDone(other)) {
        yield found(
          "premature_execution",
          `${issue.id} has started while its dependency ${id} is ${statusOf(other, plan)}`,
        );
      }
    }
  }
  yield* cycleFindings(plan);
}
