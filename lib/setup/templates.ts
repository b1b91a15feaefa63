// The files that `init` writes.

import { DEFAULT_CHECKLIST, DEFAULT_PLAN_DIR, type Gate } from "../config/config.ts";
import { LEDGER_BRANCH } from "../ledger/branch/refs.ts";
import { yamlText } from "../text/yaml.ts";

export const CI_REVIEWER = "ci-reviewer";

const commented = (text: string): string => text.replace(/^(?=.)/gm, "# ");

function gateLines({ name, paths, rubric, advisory }: Gate): string {
  const list = (items: readonly string[]): string => `[${items.map(yamlText).join(", ")}]`;
  return `    - name: ${yamlText(name)}\n` +
    `      ${paths.length ? `paths: ${list(paths)}` : "# paths: [src] # git pathspecs; default: everything"}\n` +
    `      ${
      rubric.length ? `rubric: ${list(rubric)}` : "# rubric: [docs/standards.md] # what the reviewer judges against"
    }\n` +
    (advisory ? "      advisory: true\n" : "");
}

/** Without a gate the whole section is a comment. `offered` gates are listed, and left switched off. */
export function verdictsSection(gates: readonly Gate[], offered: readonly Gate[], head: string | null): string {
  const example: Gate[] = offered.length ? [] : [{ name: "standards", paths: [], rubric: [], advisory: false }];
  const [on, off] = gates.length ? [gates, offered] : [[...offered, ...example], []];
  const section = `verdicts:
  gates:
${on.map(gateLines).join("")}${commented(off.map(gateLines).join(""))}${
    head ? `  since: "${head}" # this commit and its ancestors are history\n` : ""
  }  # tokens: bound # refuse tokens that are not bound to the change
  # signers: .countersign/allowed_signers # require a signature by a listed key
  # agent_coauthors: keep # keep, refuse or drop
`;
  return `# Every commit needs a Reviewed-<gate> trailer for each gate it touches.\n${
    gates.length ? section : commented(section)
  }`;
}

export function ledgerGatesSection(gates: readonly Gate[]): string {
  return `# Every change needs a signed review for each gate it touches.
verdicts:
  gates:
${
    gates.map(gateLines).join("")
  }      # reviewers: [${CI_REVIEWER}, any-writer] # who can pass or block it; default: any signer, and no account
      # approvals: 2 # so here the model and one person
`;
}

export function ledgerSection(signers: string, witness: string): string {
  return `# Reviews are signed in CI, and kept on the branch ${LEDGER_BRANCH}.
ledger:
  signers: ${yamlText(signers)}
  # CI's key may sign what an account did on a request, such as pressing Approve.
  witnesses: [${yamlText(witness)}]
  # An owner can waive a block, and must approve a change to this file, the signers, a rubric or the workflow.
  # With none, nobody can waive, and the reviewer alone guards them. An account needs its id:
  # owners: ["@your-name#1234"]
`;
}

export const REVIEWER_SECTION = `# Who reviews in CI.
reviewer:
  name: ${CI_REVIEWER}
  # agent: claude # or codex, or gemini
  # command: [my-agent, --print] # or any other program; an argv, never a shell line
`;

const REVIEWER_EXAMPLE = `# Who \`countersign run\` asks.
# reviewer:
#   name: review-agent
#   agent: claude # or codex, or gemini; for any other program, \`command: [my-agent, --print]\`
`;

const VALIDATIONS_EXAMPLE = `# Rules in Markdown, each reviewed against its code and tests.
# validations:
#   specs: [docs/spec] # default: md/design if it exists, else all Markdown
#   exclude: [vendor]
#   checklist: ${DEFAULT_CHECKLIST}
`;

export const formatsSection = (formats: readonly string[]): string =>
  `# Rules in Markdown, each reviewed against its code and tests.
validations:
  formats: [${formats.join(", ")}]
  # exclude: [vendor]
`;

export const configText = (verdicts: string, hasLedger: boolean, formats: readonly string[]): string =>
  `# Every key is optional; \`countersign schema config\` lists them all.
version: 2

${verdicts}
${formats.length > 0 ? formatsSection(formats) : VALIDATIONS_EXAMPLE}
# Plans, with their gaps and critiques.
# intents:
#   dir: ${DEFAULT_PLAN_DIR}

${hasLedger ? REVIEWER_SECTION : REVIEWER_EXAMPLE}
# levels:
#   gap_stale: error # error, warning or off
`;

export const CHECKLIST = `---
name: countersign-review
description: Review a specification rule against its code and tests. Use when countersign reports a validation_* finding.
---

# Reviewing a rule

Whoever wrote the code should not review it. Give each anchor to a reviewer with a fresh context.

1. Run \`countersign review start ANCHOR\`. It prints the claim, the marked code and the marked tests.
2. List every requirement in the claim, with its conditions and edge cases.
3. For each, find the code that meets it. Read anything more through
   \`countersign review read ANCHOR PATH --symbol NAME\`, so that a change to it brings the rule back for review.
4. For each, decide whether a marked test would fail if the code broke it.
5. Judge each TODO or N/A placeholder by its explanation. It is not evidence.
6. Write JSON with \`reviewer\`, \`report\` and \`requested_edits\`. In the report, keep apart what you read and what you
   ran. An empty list of edits accepts the rule.
7. Run \`countersign review record ANCHOR FILE\`.

Never edit the files of a record by hand.
`;
