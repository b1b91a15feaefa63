// What was meant as a rule, a marker or a test is one, or is reported.

import assert from "node:assert/strict";
import { LIMITS } from "../../lib/runtime/limits.ts";
import { accept, Project, testSlow } from "../support/project.ts";
import { ruleFiles } from "../support/rules.ts";

function flawsIn(format, file, text) {
  const project = new Project({ "countersign.yaml": `validations: { formats: [${format}] }\n`, [file]: text });
  return project.codes().filter((code) => code === "anchor_malformed").length;
}

Deno.test("a line that states a Spec Kit requirement is reported, and one that cites it is not", () => {
  const flaws = (line) => flawsIn("speckit", "specs/q/spec.md", `- **FR-001**: It MUST refuse\n${line}\n`);
  for (
    const lead of [
      "- ✅ **FR-002**",
      "- [P1] **FR-002**",
      "- [ ] FR-002",
      "1. FR-002",
      "- __FR-002__",
      "- **FR‑002**",
      "- New: FR-002",
      "- **FR 002**",
      "| P1 | FR-002 | Note",
    ]
  ) {
    assert.equal(flaws(`${lead}: It MUST log`), 1, lead);
  }
  for (
    const line of [
      "  FR-009 of the other feature.",
      "- FR-009 and FR-010 cover that.",
      "- See FR-009: it MUST log",
      "- ✅ FR-001: done",
    ]
  ) {
    assert.equal(flaws(line), 0, line);
  }
});

Deno.test("a line that states a Kiro criterion is reported, and one that goes on with a criterion is not", () => {
  const flaws = (lines) =>
    flawsIn("kiro", ".kiro/specs/q/requirements.md", `### Requirement 1\n\n1. WHEN full\n${lines} it SHALL log\n`);
  for (
    const lead of [
      "**2.** WHEN",
      "2\\. WHEN",
      "\n1a. WHEN",
      "\n- WHEN",
      "\n**Requirement 2**\n\n1. WHEN",
      "\n### Other needs\n\n1. WHEN",
      "\n### Other needs\n\n- WHEN",
      "\n```\n\n2. WHEN",
    ]
  ) {
    assert.equal(flaws(lead), 1, lead);
  }
  for (const lead of ["THE log is on, and", "   1. and", "2. WHEN"]) assert.equal(flaws(lead), 0, lead);
});

Deno.test("a fence that is not closed is reported if it hides a rule", () => {
  const flaws = (text) => flawsIn("anchors", "spec.md", `{anchor}\`a\` A.\n\n\`\`\`sh\nls\n${text}`);
  assert.equal(flaws("\n{anchor}`b` B.\n"), 1);
  assert.equal(flaws("\n{anchor}`b` B.\n\n```sh\nls\n```\n"), 1);
  assert.equal(flaws("\n{anchor}`b` An example.\n```\n"), 0);
  assert.equal(flaws("\nNothing more.\n"), 0);
});

Deno.test("a comment in JSON marks its file, and a string there does not", () => {
  const codes = (text) => new Project({ ...ruleFiles("r"), "src/r.sql": "", "tsconfig.json": text }).codes();
  for (const text of ['{\n  // {anchor}`r`\n  "a": 1\n}\n', '{\n  "a": 1 /* {anchor}`r` */\n}\n']) {
    assert.deepEqual(codes(text), ["validation_missing"]);
  }
  assert.ok(codes('{ "a": "x // {anchor}`r`" }\n').includes("anchor_unimplemented"));
});

Deno.test("a skip anywhere in a test's body keeps it from counting, and one in its neighbour does not", () => {
  const bodies = {
    "test_a.py": [
      "# MARK\ndef test_a():\n    if slow:\n        BODY\n\ndef test_b():\n    if slow:\n        SKIP\n",
      "pytest.skip('x')",
    ],
    "a.test.js": [
      '// MARK\ntest("a", () => { if (slow) BODY; });\ntest("b", () => { SKIP; });\n',
      'test.skip(slow, "x")',
    ],
    "a_spec.rb": ['# MARK\nit "a" do\n  BODY\nend\nit "b" do\n  SKIP\nend\n', 'skip "x" if slow'],
    "ATest.java": [
      "class ATest {\n// MARK\n@Test void a() { BODY; }\n@Test void b() { SKIP; }\n}\n",
      "assumeTrue(fast)",
    ],
  };
  for (const [file, [text, skip]] of Object.entries(bodies)) {
    const isUntested = (body) =>
      new Project({
        "spec.md": "{anchor}`r` R.\n",
        [file]: text.replace("MARK", "{test}`r`").replace("BODY", body).replace("SKIP", skip),
      })
        .codes().includes("anchor_untested");
    assert.deepEqual([isUntested("rows.skip(1)"), isUntested(skip)], [false, true], file);
  }
});

testSlow("a file past the size limit is an error if it is marked, and only then", () => {
  const project = accept(Project.repo(ruleFiles("r")), "r");
  const large = "select 1;\n".repeat(LIMITS.fileBytes / 10 + 1);
  assert.deepEqual(project.write({ "dump.sql": large }).codes(), []);
  assert.deepEqual(project.write({ "dump.sql": `${large}-- {anchor}\`r\`\n` }).codes(), ["source_unreadable"]);
});

Deno.test("a record with any number of wrong items is invalid", () => {
  const project = accept(new Project(ruleFiles("r")), "r");
  project.write({
    "validations/r/output.json": JSON.stringify({
      reviewer: "a",
      report: "b",
      requested_edits: Array(200_000).fill(1),
    }),
  });
  assert.deepEqual(project.codes(), ["validation_invalid"]);
});

Deno.test("columns are padded by their width on a terminal", () => {
  const project = new Project({
    "countersign.yaml": "validations: { formats: [openspec] }\n",
    "openspec/specs/s/spec.md": "### Requirement: openshop\n\nIt SHALL.\n\n### Requirement: 关闭商店\n\nIt SHALL.\n",
  });
  const [latin, wide] = [...project.ok("review", "status").matchAll(/ s\.\S+( +)/g)].map(([, gap]) => gap);
  assert.equal(wide, latin);
});
