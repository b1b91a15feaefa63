import assert from "node:assert/strict";
import { parseConfig } from "../../lib/mod.ts";
import { BINARY, Project, testBinary } from "../support/project.ts";
import { ruleFiles } from "../support/rules.ts";

const everything = (project) =>
  project.sh("find . -type f -not -path './.git/countersign/*' | sort | xargs cksum").stdout;
const gatesOf = (project) => parseConfig(project.read("countersign.yaml")).verdicts.gates;

testBinary("a new gate leaves old history green and holds new commits; a second init changes nothing", () => {
  const project = Project.repo({ a: "1" });
  project.commit("Old\n\nReviewed-standards: reviewer=x major=0 moderate=0 minor=0\n");
  project.ok("init", "--hooks", "--gate", "standards");
  assert.deepEqual(project.codes("--range", "HEAD"), ["verdict_legacy"]);
  const before = everything(project);
  assert.doesNotMatch(project.ok("init", "--hooks", "--gate", "standards"), /wrote/);
  assert.equal(everything(project), before);
  assert.match(project.stage().exec("git", "commit", "-m", "Adopt").stderr, /verdict_missing/);
});

testBinary("the hooks work before the first commit, in a path with spaces, with the binary off PATH", () => {
  const project = new Project({}, new Project({ "my repo/a": "1" }).path("my repo"));
  project.git("init", "-q");
  project.env.PATH = "/usr/bin:/bin";
  project.ok("init", "--hooks");
  assert.deepEqual(project.codes(), []);
  project.commit("First");
  assert.match(project.stage(ruleFiles("a")).exec("git", "commit", "-m", "Rule").stderr, /validation_missing/);
});

testBinary("core.hooksPath is kept, and no hook, config or checklist is overwritten", () => {
  const theirs = {
    ".hooks/pre-commit": "#!/bin/sh\nmake lint\n",
    "countersign.yaml": "# Ours\r\nvalidations:\r\n  checklist: LIST.md\r\n",
    "LIST.md": "Look twice.\n",
  };
  const project = Project.repo(theirs);
  project.git("config", "core.hooksPath", ".hooks");
  assert.match(project.ok("init", "--hooks"), /kept \.hooks\/pre-commit.*add: countersign check --staged/);
  for (const [name, text] of Object.entries(theirs)) assert.equal(project.read(name), text);
  assert.deepEqual([project.git("config", "core.hooksPath"), project.has(".git/hooks/commit-msg")], [".hooks", false]);
  assert.ok(!project.read(".hooks/commit-msg").includes(BINARY), "a hook that is committed names no local path");

  project.ok("init", "--gate", "standards");
  assert.ok(project.read("countersign.yaml").startsWith(theirs["countersign.yaml"]));
  project.refuses(/add `- name: prose`/, "init", "--gate", "prose");
  assert.deepEqual(gatesOf(project).map(({ name }) => name), ["standards"]);
});

testBinary("init says when git skips a hook, and the hook that --no-verify does not skip stops no commit", () => {
  const project = Project.repo({ ".hooks/pre-commit": "countersign check --staged\n" });
  project.git("config", "core.hooksPath", ".hooks");
  assert.match(project.ok("init", "--hooks"), /chmod \+x \.hooks\/pre-commit`\nwrote \.hooks\/prepare-commit-msg/);
  project.env.PATH = "/usr/bin:/bin";
  assert.equal(project.stage().exec("git", "commit", "--no-verify", "-m", "Without the binary").code, 0);
});

Deno.test("the gates of git-agent-verdict's hook are offered, and taken with their paths and rubric", () => {
  const project = Project.repo({
    ...ruleFiles("a"),
    ".githooks/commit-msg":
      '#!/bin/sh\n# git agent-verdict "$1" old\ngit agent-verdict "$1" prose --simple \\\n  --doc style.md --path "*.md"\n',
  });
  assert.match(project.ok("init"), /declares prose; .*`countersign init --gate prose`\nfound 1 anchor/);
  assert.deepEqual(gatesOf(project), []);
  project.ok("init", "--gate", "prose");
  assert.deepEqual(gatesOf(project), [{ name: "prose", paths: ["*.md"], rubric: ["style.md"], advisory: true }]);
});

Deno.test("every line that the config comments out is valid when switched on", () => {
  const project = Project.repo({ a: "1" });
  project.ok("init");
  const text = project.read("countersign.yaml").replace(/^(\s*)# (?![A-Z])/gm, "$1").replace(
    /^(\s*)# (?![A-Z])/gm,
    "$1",
  );
  const { verdicts, reviewer, levels } = parseConfig(text);
  assert.deepEqual([verdicts.tokens, reviewer.name, levels], ["bound", "review-agent", { gap_stale: "error" }]);
});
