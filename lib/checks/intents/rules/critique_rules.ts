// Whether a critique holds together, and its resolutions lead somewhere.

import { type Finding, findingOf } from "../../../findings/finding.ts";
import { relatedAt } from "../../../findings/related.ts";
import { rulesOf } from "../../../findings/rule.ts";
import { didYouMean, type Suggest } from "../../../text/nearest.ts";
import { intentsServed, isRetired, type Plan } from "../plan.ts";
import { CLASSES, type Critique, RESOLUTIONS } from "../records/records.ts";

export const CRITIQUE_RULES = rulesOf("intents", {
  critique_unknown_intent: {
    level: "error",
    what: "A critique is for an intent that does not exist.",
    why: "Its findings hold nothing back.",
    mend: "name the file and its `intent` after an intent, or delete it",
  },
  critique_duplicate_finding: {
    level: "error",
    what: "Two findings of a critique have one id.",
    why: "Resolving one could pass for resolving both.",
    mend: "give each finding its own id",
  },
  critique_unknown_class: {
    level: "error",
    what: "A finding has an unknown class.",
    why: "Findings are counted by the question they answer.",
    mend: "use one of the classes that `countersign schema critique` lists",
  },
  critique_unknown_resolution: {
    level: "error",
    what: "A finding has no resolution, or an unknown one.",
    why: "It is unclear whether it still blocks.",
    mend: "set `resolution.state` to open, planned or rejected",
  },
  rejected_without_reason: {
    level: "error",
    what: "A finding is rejected with no reason.",
    why: "A blocker could be waved away unseen.",
    mend: "say why in `resolution.because`",
  },
  planned_into_unknown_issue: {
    level: "error",
    what: "A finding is planned into an issue that does not exist.",
    why: "Nothing will address it.",
    mend: "write the issue and name it in `resolution.issue`",
  },
  planned_into_unrelated_issue: {
    level: "error",
    what: "A finding is planned into an issue that does not serve the intent.",
    why: "The intent could be finished without it.",
    mend: "add one of the intent's criteria to the issue's `serves`, or name another issue",
  },
  planned_into_cancelled_issue: {
    level: "warning",
    what: "A finding is planned into a cancelled issue. It is an error if the finding blocks.",
    why: "Nothing will address it after all.",
    mend: "plan it into a live issue, or reopen it",
  },
});

const finding = findingOf(CRITIQUE_RULES);

export function* critiqueFindings(critique: Critique, plan: Plan, suggest: Suggest): Generator<Finding> {
  const intent = plan.intents.get(critique.intent);
  if (intent === undefined) {
    const message = `no intent is called '${critique.intent}'${suggest(critique.intent, plan.intents)}`;
    yield finding("critique_unknown_intent", critique.file, message, critique.at("intent"));
  }
  if (!intent || isRetired(intent)) return;
  const firstIndexes = new Map<string, number>();
  for (const [index, { id, class: kind, resolution, blocking }] of critique.findings.entries()) {
    const subject = `${intent.id}:${id}`;
    const at = (...path: PropertyKey[]) => critique.at("findings", index, ...path);
    const first = firstIndexes.get(id);
    if (first === undefined) firstIndexes.set(id, index);
    else {
      const related = relatedAt("the first finding", critique.at("findings", first, "id"));
      yield finding("critique_duplicate_finding", subject, `a second finding is called '${id}'`, at("id"), { related });
    }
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
      const found = finding(
        "planned_into_cancelled_issue",
        subject,
        `${planned}, which is cancelled`,
        at("resolution", "issue"),
      );
      yield blocking ? { ...found, level: "error" } : found;
    }
  }
}
