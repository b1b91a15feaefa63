// Whether a critique holds together, and its resolutions lead somewhere.

import { type Finding, finding } from "../../../findings/finding.ts";
import { didYouMean, type Suggest } from "../../../text/nearest.ts";
import { intentsServed, isRetired, type Plan } from "../plan.ts";
import { CLASSES, type Critique, RESOLUTIONS } from "../records/records.ts";

export function* critiqueFindings(critique: Critique, plan: Plan, suggest: Suggest): Generator<Finding> {
  const intent = plan.intents.get(critique.intent);
  if (intent === undefined) {
    const message = `no intent is called '${critique.intent}'${suggest(critique.intent, plan.intents)}`;
    yield finding("critique_unknown_intent", critique.file, message, critique.at("intent"));
  }
  if (!intent || isRetired(intent)) return;
  const seen = new Set<string>();
  for (const [index, { id, class: kind, resolution }] of critique.findings.entries()) {
    const subject = `${intent.id}:${id}`;
    const at = (...path: PropertyKey[]) => critique.at("findings", index, ...path);
    if (seen.has(id)) {
      yield finding("critique_duplicate_finding", subject, `a second finding is called '${id}'`, at("id"));
    }
    seen.add(id);
    if (!CLASSES.some((known) => known === kind)) {
      const message = kind ? `unknown class '${kind}'${didYouMean(kind, CLASSES)}` : `finding '${id}' has no class`;
      yield finding("critique_unknown_class", subject, message, at("class"));
    }
    const { state } = resolution;
    if (!RESOLUTIONS.some((known) => known === state)) {
      const message = state
        ? `unknown resolution '${state}'${didYouMean(state, RESOLUTIONS)}`
        : `finding '${id}' has no resolution`;
      yield finding("critique_unknown_resolution", subject, message, at("resolution", "state"));
    }
    if (state === "rejected" && resolution.because === "") {
      yield finding(
        "rejected_without_reason",
        subject,
        `finding '${id}' is rejected with no reason`,
        at("resolution", "state"),
      );
    }
    if (state !== "planned") continue;
    const issue = plan.issues.get(resolution.issue);
    const planned = `finding '${id}' is planned into ${resolution.issue || "no issue"}`;
    if (issue === undefined) {
      const message = resolution.issue
        ? `${planned}, which does not exist${suggest(resolution.issue, plan.issues)}`
        : planned;
      yield finding("planned_into_unknown_issue", subject, message, at("resolution", "issue"));
    } else if (issue && !intentsServed(issue).includes(intent.id)) {
      yield finding(
        "planned_into_unrelated_issue",
        subject,
        `${planned}, which does not serve ${intent.id}`,
        at("resolution", "issue"),
      );
    } else if (issue?.cancelled) {
      yield finding(
        "planned_into_cancelled_issue",
        subject,
        `${planned}, which is cancelled`,
        at("resolution", "issue"),
      );
    }
  }
}
