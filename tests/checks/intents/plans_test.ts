import assert from "node:assert/strict";
import { judgePlan } from "../../../lib/checks/intents/check.ts";
import { parsePlanYaml } from "../../../lib/checks/intents/records/lenient_yaml.ts";
import { loadPlan } from "../../../lib/checks/intents/records/load.ts";
import { parseRecord } from "../../../lib/checks/intents/records/parse.ts";
import { workTree } from "../../../lib/tree/work_tree.ts";
import { GOLDEN, openFixture } from "../../support/fixture.ts";
import { Project, testSlow } from "../../support/project.ts";
import { fc, runs } from "../../support/property.ts";

const DIR = ".ai/repo/project";
const status = (project) => JSON.parse(project.ok("intent", "status", "--format", "json")).intents[0];

Deno.test("scaffolds never overwrite, and a critique counts only once its reviewer is named", () => {
  const project = Project.repo();
  project.ok("intent", "new", "search");
  project.refuses(/make a first commit/, "intent", "gap", "search");
  const head = project.commit("Plan");
  project.ok("intent", "gap", "search");
  project.ok("intent", "critique", "search");
  assert.match(project.read(`${DIR}/gaps/search.yaml`), new RegExp(`${head}[^]*criterion: works\n +state: unknown`));
  assert.deepEqual([project.codes(), status(project).reason], [
    ["plan_not_critiqued"],
    "its critique names no reviewer",
  ]);
  project.edit(`${DIR}/issues/search-1.yaml`, /$/, "started_at: 2026-03-02\n");
  assert.deepEqual(project.codes(), ["executing_without_critique"]);
  project.edit(`${DIR}/critiques/search.yaml`, 'reviewed_by: ""', "reviewed_by: bot");
  assert.deepEqual([project.codes(), status(project).may_start], [[], true]);

  project.must("mv", `${DIR}/gaps/search.yaml`, `${DIR}/gaps/search.yml`);
  for (const command of ["new", "gap", "critique"]) project.refuses(/already exists/, "intent", command, "search");
  for (const command of ["status", "gap"]) project.refuses(/did you mean 'search'/, "intent", command, "serch");
  project.refuses(/not an intent id/, "intent", "new", "../x");
  project.write({ [`${DIR}/intents/search.yaml`]: "[" }).refuses(/cannot be read/, "intent", "gap", "search");
});

Deno.test("status gives each criterion's state and issues, and why work may not start", () => {
  const reasons = {
    "clean--open-blocker-before-work-starts": "1 blocking finding is open: deletes",
    "critique_unknown_resolution--typo": "1 blocking finding is open: deletes",
    "plan_not_critiqued--no-critique": "its plan has no critique",
    "record_malformed--blocking-unknown": "its critique cannot be read",
    "record_malformed--tab": "its file cannot be read",
    "record_malformed--truncated": "its plan has 1 error: record_malformed",
    "criterion_uncovered--no-issue": "its plan has 1 error: criterion_uncovered",
    "cycle--three-issues": "its plan has 1 error: cycle",
    "intent_not_planned--all-cancelled": "no live issue serves it",
    "clean--cancelled-intent-owes-nothing": "it is cancelled",
  };
  for (const [name, reason] of Object.entries(reasons)) {
    const { may_start, reason: given } = status(openFixture(`intents/${name}`).project);
    assert.deepEqual([may_start, given], [false, reason]);
  }
  const statuses = (name) =>
    status(openFixture(`intents/${name}`).project).criteria[0].issues.map(({ status }) => status);
  assert.deepEqual(statuses("clean--dependency-done"), ["DONE", "ACTIVE"]);
  assert.deepEqual(statuses("executing_without_critique--only-verified"), ["VERIFY"]);
  assert.deepEqual(statuses("unknown_dependency--typo"), ["BLOCKED"]);
  assert.deepEqual(statuses("clean--cancelled-work-has-not-started"), ["READY", "CANCELLED"]);
  assert.match(
    openFixture("intents/clean--started-after-its-critique").project.ok("intent", "status"),
    /finds +missing +S1 ACTIVE\n +work may start/,
  );
});

Deno.test("prose that only a lenient reader takes is read as its author meant", () => {
  const meant = {
    "a: b: c # note": "b: c",
    'a: "say "no" now"': 'say "no" now',
    "a: 'it's'": "it's",
    'a: "C:\\dir"': "C:\\dir",
    'a: "x" is odd': '"x" is odd',
    "a: `x` y": "`x` y",
    "a: [x] y": "[x] y",
    "a: **x** y": "**x** y",
    "a: #12 did it": "#12 did it",
    "a: !important thing": "!important thing",
    "a: ends with:": "ends with:",
    "a: {x} y": "{x} y",
    "a: # a comment": null,
    'b: x: y\na: "sound\\tYAML"': "sound\tYAML",
    "b: x: y\na: |\n  one\n\n  k: v: w\n": "one\n\nk: v: w\n",
    "b: x: y\na: |\n  k: v: w\n": "k: v: w\n",
    'b: x: y\na: "one\n  two: three"': "one two: three",
  };
  for (const [text, value] of Object.entries(meant)) assert.equal(parsePlanYaml(text).value?.a, value, text);
  for (const text of ["a: [x, y", 'a: "x', "a: *gone", "a: x\n  b: y", "a: x: y\na: z", "a: x: y\n  z"]) {
    assert.ok(parsePlanYaml(text).fault, text);
  }
});

Deno.test("the order of records never changes the findings", async () => {
  const plans = [];
  for (const name of GOLDEN.filter((name) => name.startsWith("intents/") && !name.includes("default-directory"))) {
    plans.push(await loadPlan(workTree(`${import.meta.dirname}/../../../fixtures/${name}/repo`, null), "plan"));
  }
  await fc.assert(
    fc.property(fc.subarray(plans, { minLength: 1, maxLength: 5 }), fc.func(fc.nat()), (chosen, random) => {
      const mixed = (order) =>
        Object.fromEntries(
          Object.keys(chosen[0].plan).map((
            kind,
          ) => [kind, new Map(order([...new Map(chosen.flatMap(({ plan }) => [...plan[kind]]))]))]),
        );
      const shuffled = (entries) =>
        entries.map((entry) => [random(entry[0]), entry]).sort(([a], [b]) => a - b).map(([, entry]) => entry);
      assert.deepEqual(
        judgePlan({ ...chosen[0], plan: mixed(shuffled) }),
        judgePlan({
          ...chosen[0],
          plan: mixed((entries) => entries),
        }),
      );
    }),
    runs(300),
  );
});

testSlow("a dependency chain 10,000 long works, and so does a loop through it", () => {
  const issue = (index, on) => [`${DIR}/issues/I${index}.yaml`, `id: I${index}\nmilestone: M\ndepends_on: [${on}]\n`];
  const chain = Array.from({ length: 10_000 }, (_, index) => issue(index, index < 9999 ? `I${index + 1}` : ""));
  const project = new Project({ ...Object.fromEntries(chain), [`${DIR}/milestones/M.yaml`]: "id: M\n" });
  assert.deepEqual(project.codes(), []);
  const { findings } = project.write(Object.fromEntries([issue(9999, "I0")])).check();
  assert.deepEqual(findings.map(({ message }) => /I0 -> I1 .*more.* I9999 -> I0$/.test(message)), [true]);
});

Deno.test("the number of git processes does not grow with the records, and a shallow clone is skipped with a note", () => {
  const project = Project.repo({ "a.txt": "x" });
  const grow = (names) => {
    for (const name of names) {
      for (const command of ["new", "gap", "critique"]) project.ok("intent", command, name);
      project.edit(`${DIR}/critiques/${name}.yaml`, '""', "bot").edit(
        `${DIR}/gaps/${name}.yaml`,
        "observations: []",
        "observations: [{ id: a, source: 'file:a.txt' }]",
      );
      project.commit("Plan");
    }
    return project.gitProcesses("check", "--only", "intents").length;
  };
  assert.equal(grow(["a"]), grow(["b", "c", "d", "e"]));
  const { findings, notes } = project.clone("--depth=1").check("--only", "intents");
  assert.deepEqual([findings, /not held against git/.test(notes)], [[], true]);
});

Deno.test("a baseline of a malformed record does not cover work started later", () => {
  for (const name of ["blocking-unknown", "id-unlike-the-name"]) {
    const { project } = openFixture(`intents/record_malformed--${name}`);
    project.ok("check", "--write-baseline");
    assert.deepEqual(project.codes(), []);
    assert.deepEqual(project.edit("plan/issues/S1.yaml", /$/, "started_at: 2026-03-02\n").codes(), [
      "record_malformed",
    ]);
  }
});

Deno.test("in a field that holds prose, what YAML takes for a collection is prose", () => {
  const titleOf = (title) => parseRecord("milestone", "M.yaml", `id: M\ntitle: ${title}\n`).record.title;
  assert.deepEqual([titleOf("[WIP, soon]"), titleOf("{ Note: x }")], ["WIP, soon", "Note: x"]);
});

Deno.test("deleting a cited file stales a gap, and an edit to a stale critique does not mend it", () => {
  const held = openFixture("intents/clean--held-against-git").project;
  assert.deepEqual(held.write({ "notes.txt": null }).codes(), ["gap_stale"]);
  const stale = openFixture("intents/critique_stale--criterion-added").project;
  assert.deepEqual(stale.edit("plan/critiques/search.yaml", /$/, "# Read again.\n").codes(), ["critique_stale"]);
});
