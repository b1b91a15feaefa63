// Majordomus's house style: what it accepts. The fixtures show what it refuses.

import assert from "node:assert/strict";
import { PLAN, planFiles } from "../../support/plan.ts";
import { Project } from "../../support/project.ts";

const [INTENT, ISSUE, CRITIQUE] = ["intents/search", "issues/i", "critiques/search"].map((name) =>
  `${PLAN}/${name}.yaml`
);
const FILES = {
  ...planFiles(),
  [`${PLAN}/project.yaml`]: "name: notes\n",
  ".ai/repo/policy.yaml": "intent: { opposition: required }\n",
  "docs/CLAIMS.yaml": "claims:\n  - id: fast\n",
};
const edited = (file, from, to) => ({ [file]: FILES[file].replace(from, to) });
const claiming = (id) => edited(INTENT, "finds", `finds, evidence: claim, ref: ${id}`);
const governed = (entries) => edited(INTENT, /$/, `governance: [${entries}]\n`);
const stamped = (day) => edited(ISSUE, /$/, `started_at: ${day}\nunsealed_stamps: [started_at ${day}]\n`);
const rejected = (more) => edited(CRITIQUE, "state: open", `state: rejected, because: No${more}`);
const unnamed = (more) => ({ [`${PLAN}/milestones/n.yaml`]: `id: n\n${more}` });

async function codesOf(files) {
  const { stdout } = await new Project({ ...FILES, ...files }).run("check", "--format", "json");
  return JSON.parse(stdout).findings.map(({ code }) => code);
}

for (
  const [name, code, accepted, refused] of [
    ["a claim that is listed", "unresolved_evidence_ref", claiming("fast"), claiming("slow")],
    [
      "a file, a folder, a claim or a decision",
      "unresolved_governance",
      governed("file:docs/, file:docs/CLAIMS.yaml, claim:fast, adr:1"),
      governed("file:doc"),
    ],
    ["an excused stamp from before seals", "stamp_without_event", stamped("2026-09-30"), stamped("2026-10-02")],
    ["a resolution with its resolver", "resolution_names_no_resolver", rejected(", resolved_by: lead"), rejected("")],
    ["an open finding", "resolution_names_no_resolver", {}, rejected("")],
    ["a cancelled milestone", "milestone_serves_no_intent", unnamed("cancelled: true\n"), unnamed("")],
  ]
) {
  Deno.test(`${code} is not raised for ${name}`, async () => {
    assert.ok(!(await codesOf(accepted)).includes(code));
    assert.ok((await codesOf(refused)).includes(code));
  });
}
