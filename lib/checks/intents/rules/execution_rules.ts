// Work waits for the critique, and for its blockers.

import { type Finding, findingOf } from "../../../findings/finding.ts";
import { rulesOf } from "../../../findings/rule.ts";
import { byText, listed } from "../../../text/wording.ts";
import { hasStarted, isNamed, liveIntents, type Plan, servingIssues, stampOf } from "../plan.ts";
import { intentTarget } from "../targets.ts";

export const EXECUTION_RULES = rulesOf("intents", {
  executing_without_critique: {
    level: "error",
    what: "Work has started on an intent whose plan has no critique.",
    why: "The critique exists to change the plan before work is spent on it.",
    mend: "run `countersign run intents`",
  },
  executing_with_open_blocker: {
    level: "error",
    what: "Work has started while a blocking finding is open.",
    why: "The reviewer said that the plan must not start like this.",
    mend: "plan the finding into an issue, or reject it with a reason",
  },
  plan_not_critiqued: {
    level: "warning",
    what: "Issues serve an intent that has no critique yet.",
    why: "Starting any of them will be an error.",
    mend: "run `countersign run intents`",
  },
});

export const SIGN_IT =
  "push, for the reviewer in CI; or run `countersign run intents --range BASE..TIP --reviewer NAME --key KEY`";

const finding = findingOf(EXECUTION_RULES);

export function* executionFindings(plan: Plan, isSigned = false): Generator<Finding> {
  const serving = servingIssues(plan);
  for (const intent of liveIntents(plan)) {
    const issues = serving.get(intent.id) ?? [];
    const started = issues.filter(hasStarted).sort((a, b) => byText(a.id, b.id));
    const [first] = started;
    const work = `work on ${intent.id} has started (${listed(started.map(({ id }) => id))})`;
    const critique = plan.critiques.get(intent.id);
    if (critique === null) continue;
    if (!critique || !isNamed(critique.reviewed_by)) {
      const lack = critique ? "its critique names no reviewer" : `its plan has no ${isSigned ? "signed " : ""}critique`;
      const help = isSigned
        ? SIGN_IT
        : critique
        ? `have its reviewer complete ${critique.file}, or run \`countersign run intents ${intent.id}\``
        : `run \`countersign run intents ${intent.id}\``;
      if (first) {
        yield finding(
          "executing_without_critique",
          intent.id,
          `${work}, and ${lack}`,
          first.at(stampOf(first) ?? "id"),
          { help, target: intentTarget(intent.id) },
        );
      } else if (issues.length > 0) {
        yield finding("plan_not_critiqued", intent.id, `issues serve ${intent.id}, and ${lack}`, intent.at("id"), {
          help,
        });
      }
    }
    if (!critique || !first) continue;
    for (const [index, { id, blocking, resolution }] of critique.findings.entries()) {
      if (!blocking || resolution.state !== "open") continue;
      const message = `${work} while the blocking finding '${id}' is open`;
      yield finding("executing_with_open_blocker", intent.id, message, critique.at("findings", index), { detail: id });
    }
  }
}
