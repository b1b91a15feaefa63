// Records to fill in. They keep to the YAML that Majordomus reads: two-space indent, one line a value.

import { Refusal } from "../../../runtime/refusal.ts";
import { didYouMean } from "../../../text/nearest.ts";
import { yamlText } from "../../../text/yaml.ts";
import type { Plan } from "../plan.ts";
import { CLASSES, type Intent, type Kind, STATES } from "./records.ts";

export function requireIntent(plan: Plan, id: string): Intent {
  const intent = plan.intents.get(id);
  if (intent) return intent;
  if (intent === null) throw new Refusal(`the intent ${id} cannot be read; \`countersign check\` says why`);
  throw new Refusal(
    `no intent is called '${id}'${didYouMean(id, plan.intents.keys()) || "; `countersign intent new ID` starts one"}`,
  );
}

/** An intent, its milestone and its first issue, each with its kind and id. */
export function planScaffolds(id: string): [Kind, string, string][] {
  if (!/^[a-z0-9][a-z0-9-]{0,99}$/.test(id)) {
    throw new Refusal(`'${id}' is not an intent id; use lower-case letters, digits and '-'`);
  }
  const name = yamlText(id);
  const issue = `${id}-1`;
  return [
    [
      "intent",
      id,
      `id: ${name}
title: What must become true, in one line
statement: Who can do what once this is done, and why that matters
milestones:
  - ${name}
# One entry for each thing that can be seen to hold or not. Issues serve them as ${id}#ID.
satisfaction:
  - id: works
    criterion: Something that anyone can check
`,
    ],
    ["milestone", id, `id: ${name}\ntitle: The first stretch of work\n`],
    [
      "issue",
      issue,
      `id: ${yamlText(issue)}
milestone: ${name}
title: The first piece of work
serves:
  - ${id}#works
depends_on: []
# The paths it may change.
scope: []
# It is done once it has completed_at, and an entry under \`evidence\` covers each of these.
evidence_required:
  - tests-pass
# Work begins with a commit that has the line \`Plan-Issue: ${issue}\`, or with started_at.
# That needs a critique with no open blocker.
`,
    ],
  ];
}

export function gapScaffold({ id, satisfaction }: Intent, commit: string): string {
  const conditions = satisfaction.map((criterion) =>
    `  - criterion: ${yamlText(criterion.id)}\n    state: unknown\n    because: ""\n    observations: []\n`
  );
  return `intent: ${yamlText(id)}
observed_at: "${commit}"
recorded_by: ""
# What you saw at that commit. A source is file:PATH, command:COMMAND, test:PATH or url:URL.
#   - id: no-index
#     statement: Nothing builds a search index
#     source: file:src/search.ts
observations: []
# A state is one of: ${STATES.join(", ")}. Any but unknown must cite observations by id.
conditions:${conditions.length ? "" : " []"}
${conditions.join("")}risks: []
# The work this suggests: each item has an id, a title, the criteria it serves, and later its issue.
work: []
`;
}

export function critiqueScaffold({ id, satisfaction }: Intent, commit: string, revision: string): string {
  return `intent: ${yamlText(id)}
reviewed_at: "${commit}"
reviewed_revision: "${revision}"
# This is not a review until the reviewer is named here.
reviewed_by: ""
# A class is one of:
${
    CLASSES.map((name) => `#   ${name}\n`).join("")
  }# A resolution's state is open, planned (with an issue) or rejected (with a because).
# Work may not start while a blocking finding is open.
#   - id: no-eviction
#     class: missed_requirement
#     subject: ${yamlText(`${id}#${satisfaction[0]?.id ?? "criterion"}`)}
#     finding: Nothing removes deleted pages from the index
#     blocking: true
#     resolution:
#       state: open
findings: []
`;
}
