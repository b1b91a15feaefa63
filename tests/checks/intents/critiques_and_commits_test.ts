import assert from "node:assert/strict";
import { parseRecord } from "../../../lib/mod.ts";
import { as, counts, KEYS, ledgerConfig, squash, withLedger } from "../../support/ledger.ts";
import { accept, Project, testSlow } from "../../support/project.ts";
import { callsIn, script, scripted } from "../../support/reviewer.ts";

const DIR = ".ai/repo/project";
const [INTENT, ISSUE, CRITIQUE] = ["intents/s", "issues/S1", "critiques/s"].map((name) => `${DIR}/${name}.yaml`);
const PLAN = {
  [INTENT]: "id: s\nmilestones: [m]\nsatisfaction:\n  - id: safe\n    criterion: Private pages are never indexed\n",
  [`${DIR}/milestones/m.yaml`]: "id: m\n",
  [ISSUE]: "id: S1\nmilestone: m\nserves: [s#safe]\nscope: [src/index]\nevidence_required: [test]\n",
};
const CRITIQUED = { ...PLAN, [CRITIQUE]: "intent: s\nreviewed_by: scripted\nfindings: []\n" };
const PATHS = "intents: { paths: [src] }\n";
const GAP = { observations: [], conditions: [{ criterion: "safe", state: "unknown" }], risks: [], work: [] };
const blocker = (id, finding) => ({
  id,
  class: "regression_risk",
  subject: "s",
  finding,
  blocking: true,
  resolution: "open",
});
const RANGE = ["--range", "main..topic"];

const resolve = (project, id) =>
  project.write({
    [CRITIQUE]: project.read(CRITIQUE).replace(
      new RegExp(`(id: ${id}\n[^]*?state: )open`),
      "$1planned\n      issue: S1",
    ),
  });

Deno.test("a stale critique shows what changed, and is redone with its resolutions and its open blockers", () => {
  const project = Project.repo(PLAN);
  script(project, {
    "gap.s": GAP,
    "critique.s": { findings: [blocker("a", "It leaks"), blocker("b", "It is slow"), blocker("c", "It is big")] },
  });
  project.run("run", "intents", ...scripted("answers"));
  resolve(resolve(project, "a"), "b").commit("Critique");
  project.edit(INTENT, "never indexed", "uploaded").write({ [CRITIQUE]: `${project.read(CRITIQUE)}\n` }).commit(
    "Reverse it",
  );
  assert.match(
    project.check().findings[0].message,
    /\n-criterion safe: .* never indexed\n\+criterion safe: .* uploaded$/,
  );

  const calls = script(project, {
    "critique.s": { findings: [blocker("x", "It leaks"), blocker("b", "Another fault")] },
  });
  project.run("run", "intents", ...scripted("answers"));
  const { findings } = parseRecord("critique", CRITIQUE, project.read(CRITIQUE)).record;
  assert.deepEqual(findings.map(({ id, resolution }) => `${id} ${resolution.state}`), [
    "x planned",
    "b open",
    "c open",
  ]);
  assert.deepEqual([callsIn(calls), project.codes()], [["critique.s"], []]);
});

Deno.test("the hook, the request and main agree on what work is planned", () => {
  const project = Project.repo({ "src/old.txt": "before any plan\n" });
  project.commit("Plan", { ...CRITIQUED, "countersign.yaml": PATHS });
  project.git("switch", "-qc", "topic");
  const hook = (message, files) => {
    project.write({ ...files, ".git/MESSAGE": message }).git("add", "-A");
    return project.codes("--message", ".git/MESSAGE");
  };
  assert.deepEqual(hook("Index\n", { "src/index/a.txt": "a\n" }), ["work_unplanned"]);
  assert.deepEqual(hook("Index\n\nPlan-Issue: S2\n"), ["work_unknown_issue"]);
  assert.deepEqual(hook("Index\n\nPlan-Issue: S1\n"), []);
  project.commit("Index\n\nPlan-Issue: S1");
  assert.deepEqual(hook("More\n", { "src/index/b.txt": "b\n" }), []);
  project.commit("More");
  assert.deepEqual([project.codes(), project.codes(...RANGE)], [[], []]);
  project.git("switch", "-q", "main");
  project.git("merge", "-q", "--no-ff", "topic", "-m", "Merge");
  project.commit("Give it up", { [ISSUE]: `${PLAN[ISSUE]}cancelled: true\n` });
  project.commit("Sneak", { "src/c.txt": "c\n" });
  assert.deepEqual(project.codes("--range", "HEAD").filter((code) => code.startsWith("work_")), ["work_unplanned"]);
});

Deno.test("naming an issue under an open blocker is refused by the hook, and in the range", () => {
  const project = Project.repo({
    ...PLAN,
    [CRITIQUE]: JSON.stringify({ intent: "s", reviewed_by: "scripted", findings: [blocker("a", "No")] }),
  });
  project.write({ ".git/MESSAGE": "Index\n\nplan-issue: S1\n" });
  assert.deepEqual(project.codes("--message", ".git/MESSAGE"), ["executing_with_open_blocker"]);
  project.commit("Index\n\nplan-issue: S1", { "a.txt": "a\n" });
  project.commit("Later", { "b.txt": "b\n" });
  assert.deepEqual(project.codes(), ["executing_with_open_blocker"]);
});

Deno.test("the ledger keeps the issue that a squash drops", () => {
  const project = withLedger(ledgerConfig() + PATHS, CRITIQUED);
  project.commit("Index\n\nPlan-Issue: S1", { "src/billing/a.txt": "a\n" });
  project.ok("attest", "standards", ...RANGE, ...as("ci"), ...counts());
  const commit = squash(project);
  assert.deepEqual(project.codes("--range", "HEAD"), ["work_outside_scope"]);
  assert.match(project.ok("intent", "status"), new RegExp(`S1 ACTIVE +${commit.slice(0, 10)}`));
});

Deno.test("an intent is finished when its issues are done and its rules accepted", () => {
  const project = Project.repo({
    ...CRITIQUED,
    [INTENT]: `${PLAN[INTENT]}    anchors: [private]\n`,
    [ISSUE]: `${PLAN[ISSUE]}completed_at: 2026-03-02\nevidence: [{ covers: test }]\n`,
    "spec.md": "{anchor}`private` Private pages are never indexed.\n",
    "a.py": "# {anchor}`private` {test}`private`\ndef test_private(): pass\n",
  });
  assert.match(project.ok("intent", "status"), /unproven: safe: the rule private is missing/);
  assert.match(
    accept(project, "private").ok("intent", "status"),
    /S1 DONE +- +private accepted +test_private\n {2}finished/,
  );
  assert.deepEqual(project.edit(INTENT, "[private]", "[privat]").codes("--only", "intents").sort(), [
    "anchor_unknown",
    "critique_stale",
  ]);
});

testSlow("of a signed critique the author can resolve the findings, and nothing else", () => {
  const project = withLedger(ledgerConfig("", "required: [intents]"), CRITIQUED);
  project.commit("Index\n\nPlan-Issue: S1", { "a.txt": "a\n" });
  const codes = () => project.codes(...RANGE).filter((code) => !code.endsWith("_removed"));
  assert.deepEqual(codes(), ["executing_without_critique"]);
  const calls = script(project, { "critique.s": { findings: [blocker("a", "It leaks")] } });
  project.run("run", "intents", ...RANGE, "--entries", calls.path("entries"));
  project.ok("ledger", "add", calls.path("entries"), ...RANGE, "--key", KEYS.ci.file);
  assert.deepEqual(codes(), ["executing_with_open_blocker"]);
  assert.equal(project.run("run", "intents", ...RANGE, ...as("ci")).code, 1);

  project.run("run", "intents");
  const issued = project.read(CRITIQUE);
  project.edit(CRITIQUE, "blocking: true", "blocking: false");
  assert.deepEqual(codes(), ["critique_altered", "executing_with_open_blocker"]);
  resolve(project.write({ [CRITIQUE]: issued }), "a");
  assert.deepEqual([codes(), callsIn(calls)], [[], ["critique.s"]]);
  const [stale] = project.edit(INTENT, "never", "always").check(...RANGE).findings;
  assert.deepEqual([stale.code, stale.level], ["critique_stale", "error"]);
});

Deno.test("prose keeps a number sign, and a comment stays one", () => {
  const text =
    "id: s #1\nstatement: The crash\n  of issue #12 is gone # soon\ninvariants:\n  - As in (PR #3) # too\nmilestones: [m] #4\n";
  const { statement, invariants, milestones } = parseRecord("intent", "s.yaml", text).record;
  assert.deepEqual([statement, invariants, milestones], ["The crash of issue #12 is gone", ["As in (PR #3)"], ["m"]]);
});

const BLOCKED = JSON.stringify({ intent: "s", reviewed_by: "scripted", findings: [blocker("a", "No")] });

function onTopic(files) {
  const project = Project.repo({ ...files, "countersign.yaml": PATHS });
  project.git("switch", "-qc", "topic");
  return project;
}

const work = (project, files = {}, id = "S1") =>
  project.commit(`Index\n\nPlan-Issue: ${id}`, { "src/index/a.txt": "a\n", ...files });

Deno.test("work cannot leave a blocker behind by leaving its intent, or by lagging main", () => {
  const left = onTopic({ ...PLAN, [CRITIQUE]: BLOCKED });
  work(left, { [ISSUE]: "id: S1\nmilestone: upkeep\n", [`${DIR}/milestones/upkeep.yaml`]: "id: upkeep\n" });
  assert.ok(left.codes(...RANGE).includes("executing_with_open_blocker"));

  const lagging = onTopic(CRITIQUED);
  work(lagging);
  lagging.git("switch", "-q", "main");
  assert.deepEqual(lagging.codes(...RANGE), []);
  lagging.commit("Object", { [CRITIQUE]: BLOCKED });
  assert.deepEqual(lagging.codes(...RANGE), ["executing_with_open_blocker"]);
});

Deno.test("an issue of what was given up is not live", () => {
  for (const file of [INTENT, `${DIR}/milestones/m.yaml`]) {
    const project = onTopic({ ...CRITIQUED, [file]: `${PLAN[file]}cancelled: true\n` });
    work(project);
    assert.ok(project.codes(...RANGE).includes("work_unknown_issue"), file);
  }
});

Deno.test("new work under an issue that is done is shown", () => {
  const project = onTopic({
    ...CRITIQUED,
    [ISSUE]: `${PLAN[ISSUE]}completed_at: 2026-03-02\nevidence: [{ covers: test }]\n`,
  });
  work(project);
  assert.deepEqual(project.codes(...RANGE), ["work_loosely_planned"]);
});

Deno.test("a merge goes by what its commits name, and the status tells of a stale critique", () => {
  const project = onTopic(CRITIQUED);
  work(project);
  project.git("switch", "-q", "main");
  project.git("merge", "-q", "--no-ff", "topic", "-m", "Merge");
  assert.deepEqual(project.codes(), []);
  assert.match(project.edit(INTENT, "never", "always").ok("intent", "status"), /critique is of an earlier plan/);
});

Deno.test("a signed blocker follows its intent to a new id", () => {
  const project = withLedger(ledgerConfig("", "required: [intents]"), CRITIQUED);
  project.commit("Index\n\nPlan-Issue: S1", { "a.txt": "a\n" });
  script(project, { "critique.s": { findings: [blocker("a", "It leaks")] }, "critique.t": { findings: [] } });
  project.run("run", "intents", ...RANGE, ...as("ci"));
  project.commit("Rename", {
    [INTENT]: null,
    [CRITIQUE]: null,
    [`${DIR}/intents/t.yaml`]: PLAN[INTENT].replace("id: s", "id: t"),
    [ISSUE]: PLAN[ISSUE].replace("s#", "t#"),
  });
  project.run("run", "intents", ...RANGE, ...as("ci"));
  assert.ok(project.codes(...RANGE).includes("executing_with_open_blocker"));
});

testSlow("under version 2, an owner must agree to reject a signed plan's blocker", () => {
  const project = withLedger(`version: 2\n${ledgerConfig("", "owners: [lead], required: [intents]")}`, CRITIQUED);
  project.commit("Index\n\nPlan-Issue: S1", { "a.txt": "a\n" });
  script(project, { "critique.s": { findings: [blocker("a", "It leaks")] } });
  project.run("run", "intents", ...RANGE, ...as("ci"));
  project.run("run", "intents");
  project.edit(CRITIQUE, "state: open", "state: rejected\n      because: It does not.").commit("Reject");
  assert.deepEqual(project.codes(...RANGE), ["policy_changed"]);
  project.ok("attest", "policy", ...RANGE, ...as("lead"));
  assert.deepEqual(project.codes(...RANGE), []);
});
