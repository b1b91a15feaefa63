// A merge owes a verdict for what it adds to the merge that git made at the time.

import assert from "node:assert/strict";
import { numbered, Project, testSlow } from "../../support/project.ts";

const COUNTS = ["--reviewer", "bot", "--major", "0", "--moderate", "0", "--minor", "0"];
const gated = (gate, files) => Project.repo({ "countersign.yaml": `verdicts: { gates: [${gate}] }\n`, ...files });

/** Merges a branch that did `theirs` into a main that did `ours`, and leaves the result staged. */
function merging(project, ours, theirs) {
  project.git("switch", "-qC", "side");
  theirs();
  project.git("commit", "-qm", "Theirs");
  project.git("switch", "-q", "main");
  ours();
  project.git("commit", "-qm", "Ours");
  project.exec("git", "merge", "--no-commit", "side");
}

const codesAt = (project, commit) =>
  project.check("--range", `${commit}^..HEAD`).findings.filter((found) => found.commit === commit).map(({ code }) =>
    code
  );

Deno.test("each merge is made with the attributes that it had, in any folder", () => {
  const project = gated("standards", { "d/.gitattributes": "*.md merge=union\n", "d/a [1].md": "0\n" });
  const adds = (line) => () => project.stage({ "d/a [1].md": `${project.read("d/a [1].md")}${line}\n` });
  merging(project, adds("ours"), adds("theirs"));
  const united = project.commit("Merge");
  project.commit("Drop the driver", { "d/.gitattributes": null });
  merging(project, adds("more"), adds("other"));
  const byHand = project.commit("Merge", { "d/a [1].md": "0\nours\ntheirs\nmore\nother\n" });
  assert.deepEqual([codesAt(project, united), codesAt(project, byHand)], [[], ["verdict_missing"]]);
});

Deno.test("a submodule at either side's commit needs no verdict, and at any other does", () => {
  for (const [digit, expected] of [["2", []], ["3", []], ["4", ["verdict_missing"]]]) {
    const project = gated("standards");
    const at = (id) => () => project.git("update-index", "--add", "--cacheinfo", `160000,${id.repeat(40)},module`);
    at("1")();
    project.git("commit", "-qm", "Add");
    merging(project, at("2"), at("3"));
    at(digit)();
    project.git("commit", "-qm", "Merge");
    assert.deepEqual(codesAt(project, project.git("rev-parse", "HEAD")), expected);
  }
});

testSlow("an edit that a rename carries into a gate's paths needs a verdict, unless it was made within them", () => {
  for (const [from, expected] of [["docs/a", ["verdict_missing"]], ["src/a", []]]) {
    for (const order of [(steps) => steps, (steps) => steps.reverse()]) {
      const project = gated("{ name: standards, paths: src }", { [from]: numbered(20), "src/other": "x\n" });
      const moves = () => project.git("mv", from, "src/moved");
      merging(project, ...order([moves, () => project.edit(from, "line 3", "unreviewed").stage()]));
      project.write({ ".git/message": "Merge\n" });
      assert.deepEqual(project.codes("--message", ".git/message"), expected);
      const line = project.ok("attest", "standards", ...COUNTS, "--allow-empty");
      assert.deepEqual(codesAt(project, project.commit("Merge")), expected);
      project.git("commit", "-q", "--amend", "-m", "Merge", "-m", line);
      assert.deepEqual(codesAt(project, project.git("rev-parse", "HEAD")), []);
    }
  }
});

Deno.test("a merge is judged with an empty TMPDIR, and one that does not exist is named", () => {
  const project = Project.repo({ "countersign.yaml": "verdicts: { gates: [standards] }\n" });
  project.git("switch", "-qc", "side");
  project.commit("Side", { side: "1\n" });
  project.git("switch", "-q", "main");
  project.git("merge", "-q", "--no-ff", "side");
  project.env.TMPDIR = "";
  assert.deepEqual(project.codes("--range", "HEAD~..HEAD"), ["verdict_missing"]);
  project.env.TMPDIR = project.path("absent");
  project.refuses(/absent \(TMPDIR\)/, "check", "--range", "HEAD~..HEAD");
});
