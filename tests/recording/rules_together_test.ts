// What it costs to review many rules, and what a reviewer may answer.

import assert from "node:assert/strict";
import { accept, Project, testSlow } from "../support/project.ts";
import { callsIn, script, scripted } from "../support/reviewer.ts";
import { ruleFiles } from "../support/rules.ts";

const config = (validations) => `validations: ${validations}\nreviewer: { command: ${scripted("answers")[1]} }\n`;
const criteria = (count) =>
  Array.from({ length: count }, (_, index) => `${index + 1}. WHEN asked THEN it SHALL act\n`).join("");
const NAMED = { sites: [{ file: "q.py", symbol: "push" }], tests: [{ file: "test_q.py", symbol: "test_push" }] };
const said = (more = NAMED) => ({ report: "Scripted.", requested_edits: [], ...more });
const answer = (more) => ({ reviewer: "scripted", ...said(more) });
const codesBySubject = (project) =>
  Object.fromEntries(project.check().findings.map(({ subject, code }) => [subject, code]));

const kiro = (...counts) =>
  Project.repo({
    "countersign.yaml": config("{ formats: [kiro] }"),
    ".kiro/specs/q/requirements.md": counts.map((count, index) =>
      `### Requirement ${index + 1}\n\n${criteria(count)}\n`
    ).join(""),
    ".kiro/specs/q/tasks.md": "- [x] 1. Build the queue\n  - Write q.py\n  - _Requirements: 1.1-1.2_\n",
    ".kiro/specs/other/tasks.md": "- [x] 1. Paint it\n  - _Requirements: 1.1_\n",
    "q.py": "def push():\n    return 1\n",
    "test_q.py": "# Validates: Requirements 1.3, 2.1\ndef test_push():\n    assert 1\n",
  });

testSlow("the rules of a requirement go to the reviewer together, with their leads, and get a record each", () => {
  const project = kiro(4);
  const also = [
    { rule: "q.1.2", ...said({ requested_edits: ["Test it."] }) },
    { rule: "q.1.3", ...said({ sites: [{ file: "absent.py" }] }) },
  ];
  const folder = script(project, { "validation.q.1.1": { ...answer(), also }, "validation.q.1.4": answer() });
  assert.equal(project.run("run", "validations").code, 2);
  assert.deepEqual(callsIn(folder), ["validation.q.1.1", "validation.q.1.4"]);
  assert.deepEqual(codesBySubject(project), { "q.1.2": "validation_edits_requested", "q.1.3": "validation_missing" });
  const [first, second, third, fourth] = folder.read("validation.q.1.1.brief1").split("# The rule ");
  assert.match(first, /tasks.md:3: - \[x\] 1. Build the queue - Write q.py/);
  assert.match(second, /cites it[^\n]*\n\nAs above/);
  assert.match(third, /test_q.py:1: # Validates/);
  assert.doesNotMatch(first + fourth, /Paint it|test_q.py/);
});

Deno.test("a reviewer that answers for one rule is asked about each", () => {
  const project = kiro(3);
  const folder = script(project, Object.fromEntries([1, 2, 3].map((number) => [`validation.q.1.${number}`, answer()])));
  project.ok("run", "validations");
  assert.equal(callsIn(folder).length, 3);
  assert.deepEqual(project.codes(), []);
});

Deno.test("a dry run sums up the calls and bytes, and rules never reviewed take one line below the faults", () => {
  const project = kiro(6, 4, 5).write({ "z.py": "# {anchor}`gone`\nx = 1\n" });
  const { stdout, stderr } = project.run("run", "validations", "--dry-run");
  assert.match(
    stderr,
    new RegExp(`15 rules would take 2 calls, with ${(new Blob([stdout]).size - 1).toLocaleString("en")} bytes`),
  );
  assert.match(project.run("run", "validations", "--dry-run", "--limit", "3").stderr, /3 rules would take 1 call,/);
  const text = project.run("check").stderr;
  assert.match(
    text,
    /anchor_unknown[^]*requirements.md:3:1: error validation_missing: 15 rules have never been reviewed/,
  );
  assert.equal(text.match(/validation_missing/g).length, 1);
  assert.equal(project.codes().length, 16);
});

Deno.test("a rule that cannot be tested still needs code, one that is superseded needs nothing, and all are told why", () => {
  const project = kiro(3);
  const excuse = (kind) => ({ excuse: { kind, reason: "It is a matter of taste." } });
  const also = [{ rule: "q.1.2", ...said(excuse("untestable")) }, { rule: "q.1.3", ...said(excuse("superseded")) }];
  script(project, { "validation.q.1.1": { ...answer({ sites: NAMED.sites, ...excuse("untestable") }), also } });
  assert.equal(project.run("run", "validations").code, 1);
  assert.deepEqual(codesBySubject(project), {
    "q.1.1": "validation_excused",
    "q.1.2": "validation_edits_requested",
    "q.1.3": "validation_excused",
  });
  for (
    const words of ["check", "check --format sarif", "check --format junit", "review status", "report --output a.html"]
  ) {
    const { stdout, stderr } = project.run(...words.split(" "));
    assert.match(
      words.endsWith(".html") ? project.read("a.html") : stdout + stderr,
      /superseded: It is a matter of taste/,
      words,
    );
  }
});

Deno.test("OpenFastTrace's Needs decides whether a test is owed, and a run fails where no review can make the check pass", () => {
  const project = Project.repo({
    "countersign.yaml": config("{ formats: [openfasttrace] }"),
    "spec.md": "`dsn~a~1`\nIt holds.\n\nNeeds: impl\n",
    "a.sql": "-- [impl->dsn~a~1]\nselect 1;\n",
  });
  script(project, { "validation.dsn~a": answer({}) });
  project.ok("run", "validations");
  assert.deepEqual(project.codes(), []);
  const { code, stderr } = project.edit("spec.md", "impl", "impl, utest").run("run", "validations");
  assert.deepEqual([code, project.codes()], [1, ["anchor_untested"]]);
  assert.match(stderr, /1 error that no review can mend/);
});

Deno.test("a symbol in a file with no grammar must be a word of it, and its reviewer is told what is watched", () => {
  const project = kiro(1).write({ "a.sql": "create view pushes;\n" });
  script(project, { "validation.q.1.1": answer({ ...NAMED, sites: [{ file: "a.sql", symbol: "push" }] }) });
  assert.match(project.run("run", "validations").stderr, /'push' is nowhere in it/);
  script(project, { "validation.q.1.1": answer({ ...NAMED, sites: [{ file: "a.sql", symbol: "pushes" }] }) });
  assert.match(project.run("run", "validations").stderr, /a.sql has no grammar, so all of it is watched/);
});

Deno.test("with `adopt: touched`, only the rules that a change touches are owed", () => {
  const project = accept(
    Project.repo({ "countersign.yaml": config("{ adopt: touched }"), ...ruleFiles("a", "b", "c") }),
    "c",
  );
  project.commit("Review");
  assert.match(project.check().notes.join(), /1 of 3 rules are reviewed \(33%\); 2 can wait/);
  project.git("switch", "-qc", "topic");
  const owed = (...flags) => project.check(...flags).findings.map(({ subject }) => subject);
  project.edit("src/a.sql", "1", "2");
  assert.deepEqual([owed(), owed("--staged")], [["a"], []]);
  project.commit("Edit", { ...ruleFiles("d"), "validations": null });
  for (const flags of [[], ["--range", "main..topic"]]) assert.deepEqual(owed(...flags), ["a", "c", "d"]);
  assert.match(project.run("run", "validations", "--dry-run").stderr, /3 rules would/);
  assert.match(project.run("run", "validations", "--dry-run", "--limit", "9").stderr, /4 rules would/);
});

Deno.test("a request is judged on its merge, so it cannot break a rule that is newer than its branch", () => {
  const project = Project.repo({ "a.py": "MOST = 1\n", "gone.md": "{anchor}`old` Unmarked.\n" });
  project.git("branch", "topic");
  project.commit("Add a rule", {
    ...ruleFiles("r"),
    "gone.md": null,
    "b.py": "from a import MOST\n# {anchor}`r`\ndef f():\n    return MOST\n",
  });
  accept(project, "r").commit("Review");
  project.git("switch", "-q", "topic");
  project.commit("Harmless", { "c.txt": "c\n" });
  assert.deepEqual(project.codes("--range", "main..topic"), []);
  project.commit("Break it", { "a.py": "MOST = 2\n" });
  project.git("branch", "conflicting", project.commit("Conflict", { "b.py": "other\n" }));
  project.git("reset", "-q", "--hard", "HEAD~");
  assert.match(project.check("--range", "main..conflicting").notes.join(), /conflicts with its target/);
  project.write({ "results.xml": "" });
  for (const flags of [[], ["--rev", "topic"]]) {
    assert.deepEqual(project.codes("--range", "main..topic", ...flags), ["validation_stale"]);
  }
});

Deno.test("a stale finding shows the lines that matter, however much else of the file has changed", () => {
  const helpers = (word) =>
    Array.from({ length: 99 }, (_, index) => `def h${index}():\n    return "${word}"\n\n\n\n`).join("");
  const site = (most) => `def f(n):\n    if n < ${most}:\n        # {anchor}\`r\`\n        go()\n`;
  const project = accept(Project.repo({ ...ruleFiles("r"), "a.py": helpers("old") + site(1) }), "r");
  const [{ message }] = project.write({ "a.py": helpers("new") + site(2) }).check().findings;
  assert.match(message, /\+ +if n < 2/);
  assert.doesNotMatch(message, /more lines|"new"/);
});

Deno.test("a request that conflicts with a target that has no rules gets no note about rules", () => {
  const project = Project.repo({ "countersign.yaml": "version: 2\n", "a.txt": "a\n" });
  project.git("branch", "topic");
  project.commit("One way", { "a.txt": "b\n" });
  project.git("switch", "-q", "topic");
  project.commit("Another", { "a.txt": "c\n" });
  assert.doesNotMatch(project.check("--range", "main..topic").notes.join(), /conflicts/);
});
