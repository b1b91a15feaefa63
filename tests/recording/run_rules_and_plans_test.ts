import assert from "node:assert/strict";
import { ACCEPT, accept, Project, testSlow } from "../support/project.ts";
import { callsIn, script, scripted } from "../support/reviewer.ts";
import { ruleFiles } from "../support/rules.ts";

const run = (project, ...args) => project.run("run", ...args, ...scripted("answers"));
const found = (project) => project.check().findings.map(({ code, subject }) => `${code} ${subject}`).sort();

testSlow(
  "one anchor's failure costs no other's result and no earlier record, and a second run does what is left",
  () => {
    const project = accept(accept(Project.repo(ruleFiles("a", "b", "c", "d")), "a"), "b").edit("src/b.sql", "1", "2");
    const earlier = project.sh("cat validations/b/*").stdout;
    const refusal = { ...JSON.parse(ACCEPT), requested_edits: ["Test the empty case."] };
    const first = script(project, { "validation.b": "No idea.", "validation.c": ACCEPT, "validation.d": refusal });
    assert.equal(run(project, "validations", "--jobs", "3").code, 2);
    assert.deepEqual(callsIn(first).sort(), ["validation.b", "validation.b", "validation.c", "validation.d"]);
    assert.deepEqual(found(project), ["validation_edits_requested d", "validation_stale b"]);
    assert.equal(project.sh("cat validations/b/*").stdout, earlier);
    assert.match(first.read("validation.b.brief1"), /-select 1;\n\+select 2;/);

    const second = script(project, { "validation.b": ACCEPT, "validation.d.1": refusal, "validation.d": ACCEPT });
    assert.deepEqual([run(project, "validations", "d").code, run(project, "validations").code], [1, 0]);
    assert.deepEqual([callsIn(second), found(project)], [["validation.d", "validation.b", "validation.d"], []]);
    assert.match(run(project, "validations").stderr, /nothing needs a review/);
  },
);

Deno.test("--jobs runs reviews side by side", () => {
  const project = Project.repo(ruleFiles("a", "b"));
  const meet = (own, other) => `touch "$SCRIPT/${own}"; until [ -f "$SCRIPT/${other}" ]; do sleep 0.05; done`;
  script(project, {
    "validation.a": ACCEPT,
    "validation.b": ACCEPT,
    "validation.a.sh": meet("a", "b"),
    "validation.b.sh": meet("b", "a"),
  });
  assert.equal(run(project, "validations", "--jobs", "2", "--timeout", "60").code, 0);
});

Deno.test("what the reviewer reads becomes part of the record, and an edit during the review refuses it", () => {
  const project = Project.repo({ ...ruleFiles("a", "b"), "limits.txt": "10\n" });
  script(project, {
    "validation.a": ACCEPT,
    "validation.a.sh": "countersign review read a limits.txt",
    "validation.b": ACCEPT,
    "validation.b.sh": "echo 'select 2;' >> src/b.sql",
  });
  assert.match(run(project, "validations").stderr, /a: accepted[^]*b: failed.*changed/);
  assert.deepEqual(found(project.write({ "limits.txt": "11\n" })), ["validation_missing b", "validation_stale a"]);
});

Deno.test("a reviewer that records its own approval and then fails leaves none", () => {
  const project = Project.repo(ruleFiles("a"));
  script(project, {
    "validation.a": ACCEPT,
    "validation.a.sh": 'countersign review record a "$SCRIPT/validation.a"; exit 1',
  });
  assert.equal(run(project, "validations").code, 2);
  assert.deepEqual(found(project), ["validation_missing a"]);
});

const GAP = {
  observations: [{ id: "o1", statement: "It says: no search.", source: "file:notes.txt" }],
  conditions: [{ criterion: "works", state: "missing", because: "None yet.", observations: ["o1"] }],
};
const BLOCKER = {
  id: "f1",
  class: "regression_risk",
  subject: "search#works",
  finding: "No: rollback",
  blocking: true,
  resolution: { state: "open" },
};

function planned() {
  const project = Project.repo({ "notes.txt": "No search.\n" });
  project.ok("intent", "new", "search");
  project.commit("Plan");
  return project;
}

Deno.test("the gap and then the critique are written, with the tool's own commit and reviewer", () => {
  const project = planned();
  const folder = script(project, {
    "gap.search": { ...GAP, observed_at: "1234567", recorded_by: "someone-else" },
    "critique.search": { findings: [BLOCKER] },
  });
  assert.equal(run(project, "intents", "--reviewer", "bot").code, 1);
  assert.match(folder.read("critique.search.brief1"), /It says: no search/);
  const gap = project.read(".ai/repo/project/gaps/search.yaml");
  assert.match(gap, new RegExp(`observed_at: "?${project.git("rev-parse", "HEAD")}"?\nrecorded_by: bot\n`));
  const [status] = JSON.parse(project.ok("intent", "status", "--format", "json")).intents;
  assert.deepEqual([status.may_start, status.open_blockers[0].finding], [false, "No: rollback"]);
  assert.deepEqual([run(project, "intents").code, callsIn(folder)], [1, ["gap.search", "critique.search"]]);
});

testSlow("a record that does not hold together, or whose plan changed meanwhile, is not saved", () => {
  const project = planned();
  for (
    const [reason, answers] of [
      [/gap_criterion_unanswered/, { "gap.search": { ...GAP, conditions: [] } }],
      [/gap_unknown_observation/, { "gap.search": { ...GAP, observations: [] } }],
      [/changed during/, {
        "gap.search": GAP,
        "gap.search.sh": "echo 'note: x' >> .ai/repo/project/intents/search.yaml",
      }],
      [/changed during/, { "gap.search": GAP, "gap.search.sh": "git commit -qam Later" }],
    ]
  ) {
    script(project, answers);
    assert.match(run(project, "intents").stderr, reason);
    assert.equal(project.has(".ai/repo/project/gaps"), false);
  }
  for (
    const findings of [null, [{ ...BLOCKER, blocking: undefined }], [{ ...BLOCKER, resolution: { state: "rejected" } }]]
  ) {
    script(project, { "gap.search": GAP, "critique.search": { findings } });
    assert.deepEqual([run(project, "intents").code, project.has(".ai/repo/project/critiques")], [2, false]);
  }
});

Deno.test("a dry run prints the briefs; it, `check` and `report` start no reviewer and write nothing", () => {
  const project = planned();
  project.commit("Rules", {
    ...ruleFiles("a"),
    "countersign.yaml": `reviewer: { command: ${scripted("answers")[1]} }`,
  });
  const folder = script(project);
  assert.match(project.ok("run", "validations", "--dry-run"), /The a holds[^]*"requested_edits"/);
  assert.match(project.ok("run", "intents", "--dry-run"), /"conditions"[^]*"blocking"/);
  assert.deepEqual([project.run("check").code, project.run("report", "--output", folder.path("a.html")).code], [1, 1]);
  assert.deepEqual([callsIn(folder), project.git("status", "--porcelain")], [[], ""]);
});
