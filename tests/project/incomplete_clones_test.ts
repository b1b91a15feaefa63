// Clones and work trees that hold less than everything: the full clone's result, or a command that mends it.

import assert from "node:assert/strict";
import { PLAN, planFiles } from "../support/plan.ts";
import { accept, commitAttested, numbered, Project, testBinary } from "../support/project.ts";
import { ruleFiles } from "../support/rules.ts";

const GATE = "verdicts: { gates: [standards] }\n";

/** Runs each command that a refusal names, until the check gives a result. */
function codesAfterRemedies(clone, ...flags) {
  for (let tries = 0; tries < 3; tries++) {
    const { code, stderr } = clone.run("check", ...flags);
    if (code < 2) return clone.codes(...flags);
    const [, remedy] = /`(git fetch [^`]*)`/.exec(stderr) ?? assert.fail(stderr);
    clone.must("sh", "-c", remedy);
  }
  assert.fail("the remedies did not mend it");
}

function branchThatMergedMain() {
  const project = Project.repo({ "countersign.yaml": GATE, "a.txt": numbered(40), ...ruleFiles("a", "b") });
  project.git("config", "uploadpack.allowFilter", "true");
  project.git("switch", "-qc", "topic");
  project.write({ "spec/b.md": null, "src/b.sql": null, "tests/b.sql": null });
  commitAttested(project.edit("a.txt", "line 2\n", "two\n"), "Topic", {});
  project.git("switch", "-q", "main");
  project.edit("a.txt", "line 38\n", "later\n").commit("A squash, with no verdict");
  project.git("switch", "-q", "topic");
  project.git("merge", "-q", "main");
  return project;
}

for (
  const flags of [
    "--filter=blob:none",
    "--filter=tree:0",
    "--depth=1",
    "--single-branch",
    "--filter=blob:none --sparse",
  ]
) {
  Deno.test(`a clone made with ${flags} gives the full clone's result, once its remedies are run`, () => {
    const origin = branchThatMergedMain();
    const expected = origin.clone().codes("--range", "origin/main..HEAD");
    assert.deepEqual(expected, ["validation_missing", "anchor_removed"]);
    assert.deepEqual(codesAfterRemedies(origin.clone(...flags.split(" ")), "--range", "origin/main..HEAD"), expected);
  });
}

Deno.test("what a branch merged from main is not judged again, by default or on a push", () => {
  const clone = branchThatMergedMain().clone();
  clone.git("remote", "set-head", "origin", "main");
  const [before, after] = clone.git("rev-parse", "HEAD^", "HEAD").split("\n");
  clone.git("update-ref", "refs/remotes/origin/topic", before);
  assert.deepEqual(clone.codes("--only", "verdicts"), []);
  clone.env = {
    GITLAB_CI: "true",
    CI_COMMIT_BEFORE_SHA: before,
    CI_COMMIT_SHA: after,
    CI_COMMIT_BRANCH: "topic",
    CI_DEFAULT_BRANCH: "main",
  };
  assert.deepEqual(clone.codes("--only", "verdicts", "--range", "auto"), []);
});

Deno.test("a sparse checkout is judged with the files outside its cone, and prunes no live record", () => {
  const project = accept(Project.repo({ ...ruleFiles("a", "b"), ...planFiles(), "other/x": "" }), "a");
  project.commit("Review");
  const full = project.check();
  for (const cone of ["other", "src", "spec", "validations"]) {
    project.git("sparse-checkout", "set", cone);
    assert.deepEqual(project.check(), full, cone);
  }
  assert.equal(project.ok("review", "prune", "--yes"), "no orphaned records");
});

Deno.test("in a sparse partial clone, a repository with gates alone can be committed to", () => {
  const origin = Project.repo({ "countersign.yaml": GATE, "src/a": "1" });
  origin.git("config", "uploadpack.allowFilter", "true");
  const { ok, notes } = origin.clone("--filter=blob:none", "--sparse").stage({ b: "2" }).check("--staged");
  assert.deepEqual([ok, /1 unchanged file/.test(notes)], [true, true]);
});

Deno.test("a file marked with `git add -N` is no part of the index", () => {
  const project = Project.repo(planFiles()).write({ [`${PLAN}/milestones/later.yaml`]: "id: later\n" });
  project.git("add", "-N", ".");
  assert.deepEqual(project.codes("--staged"), []);
});

testBinary("a hook checks a subfolder of a linked work tree as it does in the main one", () => {
  const files = Object.entries(ruleFiles("a")).map(([path, text]) => [`pkg/${path}`, text]);
  const project = Project.repo(Object.fromEntries(files));
  project.ok("check", "pkg", "--write-baseline");
  project.commit("Accept");
  project.write({ ".git/hooks/pre-commit": "#!/bin/sh\ncountersign check pkg --staged\n" }).sh("chmod +x .git/hooks/*");
  const linked = new Project();
  project.git("worktree", "add", "-q", linked.dir);
  linked.commit("Unrelated", { note: "1" });
  linked.stage({ "pkg/spec/b.md": "{anchor}`b` Another rule.\n" });
  assert.match(linked.exec("git", "commit", "-m", "Rule").stderr, /^spec\/b.md:1:1: error/m);
});
