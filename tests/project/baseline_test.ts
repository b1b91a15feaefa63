import assert from "node:assert/strict";
import { Project } from "../support/project.ts";
import { ruleFiles } from "../support/rules.ts";

const summary = (project, ...flags) => project.run("check", ...flags).stderr.trim().split("\n").at(-1);

Deno.test("a baseline accepts today's findings wherever they move, and no new one", () => {
  const project = Project.repo(ruleFiles("a"));
  project.ok("check", "--write-baseline");
  project.edit("spec/a.md", /^/, "# Title\n\n").git("mv", "spec/a.md", "spec/moved.md");
  assert.equal(summary(project), "ok: checked 1 anchor; no findings; 1 set aside by the baseline");
  assert.deepEqual(project.write(ruleFiles("b")).check().findings.map(({ subject }) => subject), ["b"]);
});

Deno.test("a baseline accepts a commit's finding for that commit alone", () => {
  const project = Project.repo({ "countersign.yaml": "verdicts: { gates: [standards] }\n" });
  project.commit("Old");
  project.ok("check", "--range", "HEAD", "--write-baseline");
  const later = project.commit("New");
  assert.deepEqual(project.check("--range", "HEAD").findings.map(({ commit }) => commit), [later]);
  assert.deepEqual(project.write({ m: "New\n" }).codes("--message", "m"), ["verdict_missing"]);
});

Deno.test("a baseline of one check keeps what it held for the others", () => {
  const project = Project.repo(ruleFiles("a"));
  project.ok("intent", "new", "x");
  project.ok("check", "--write-baseline");
  project.ok("check", "--write-baseline", "--only", "intents");
  assert.deepEqual(project.codes(), []);
});

Deno.test("levels tune a code, and the summary counts what they turn off", () => {
  const project = new Project({ ...ruleFiles("a"), "countersign.yaml": "levels: { validation_missing: warning }" });
  assert.deepEqual([project.check().ok, project.check("--strict").ok], [true, false]);
  project.edit("countersign.yaml", "warning", "off");
  assert.equal(summary(project, "--strict"), "ok: checked 1 anchor; no findings; 1 set aside by levels");
});

Deno.test("in a range, the baseline and the levels of every check are the base's", () => {
  const project = Project.repo({ "countersign.yaml": "version: 1\n" });
  project.write(ruleFiles("a")).ok("check", "--write-baseline");
  project.commit("Accept", { "countersign.yaml": "levels: { validation_missing: off }\n" });
  assert.deepEqual(project.codes(), []);
  assert.deepEqual(project.codes("--range", "HEAD~..HEAD"), ["policy_changed", "policy_changed", "validation_missing"]);
});

Deno.test("in a range, excluding the specification is pointed out", () => {
  const project = Project.repo({ ...ruleFiles("a"), "countersign.yaml": "version: 1\n" });
  project.commit("Hide", { "countersign.yaml": "validations: { exclude: [spec, src, tests] }\n" });
  assert.ok(project.codes("--range", "HEAD~..HEAD").includes("policy_changed"));
});
