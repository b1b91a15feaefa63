import assert from "node:assert/strict";
import { attest, Project, ROOT, testWith } from "./support/project.ts";
import { ruleFiles } from "./support/rules.ts";

const source = new Project({}, ROOT);
const gated = (files) =>
  Project.repo({ "countersign.yaml": "verdicts: { gates: [standards], tokens: bound }\n", ...files });

function holdsBothHooks(project) {
  const refusal = () => {
    const { code, stdout, stderr } = project.exec("git", "commit", "-m", "Change");
    return code === 0 ? "committed" : stdout + stderr;
  };
  project.stage({ a: "1\n" });
  assert.match(refusal(), /verdict_missing/);
  const line = attest(project);
  assert.equal(refusal(), "committed");
  assert.equal(project.git("log", "-1", "--format=%B"), `Change\n\n${line}`);
  attest(project.stage(ruleFiles("a")));
  assert.match(refusal(), /validation_missing/);
}

testWith(["pre-commit"], "pre-commit runs the published hooks on a real commit", () => {
  const hooks = Project.repo({ ".pre-commit-hooks.yaml": source.read(".pre-commit-hooks.yaml") });
  const config = source.read("docs/examples/pre-commit.yaml").replace(/repo: .*/, `repo: ${hooks.dir}`)
    .replace(/rev: .*/, `rev: "${hooks.git("rev-parse", "HEAD")}"`);
  const project = gated({ ".pre-commit-config.yaml": config });
  project.must("pre-commit", "install");
  holdsBothHooks(project);
});

testWith(["lefthook"], "the lefthook recipe works on a real commit", () => {
  const project = gated({ "lefthook.yml": source.read("docs/examples/lefthook.yml") });
  project.must("lefthook", "install");
  holdsBothHooks(project);
});

testWith(["husky"], "the husky recipe works on a real commit", () => {
  const project = gated();
  project.must("husky");
  project.must("sh", source.path("docs/examples/husky.sh"));
  holdsBothHooks(project);
});
