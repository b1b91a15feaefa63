import assert from "node:assert/strict";
import { CODES } from "../../lib/project/rules.ts";
import { withMcpClient } from "../../scripts/mcp_client.ts";
import { planFiles } from "../support/plan.ts";
import { BINARY, Project, testBinary } from "../support/project.ts";
import { fc, runs } from "../support/property.ts";
import { script, scripted } from "../support/reviewer.ts";
import { EDITS, FILES, ruledProject } from "../support/ruled.ts";

const withClient = (project, work) => withMcpClient({ command: BINARY, cwd: project.dir, env: project.env }, work);

testBinary("the tools tell of rules, codes and plans, and refuse what they cannot answer", async () => {
  await withClient(ruledProject().write(planFiles()), async (call, tools) => {
    assert.deepEqual(
      tools.map(({ name }) => name),
      ["check", "request_status", "explain", "rules_for", "rule", "plan_status", "start_review", "poll_review"],
    );
    const ids = async (args) => (await call("rules_for", args)).rules.map(({ id }) => id);
    assert.deepEqual(await ids({ file: "queue.py" }), ["limit", "order"]);
    assert.deepEqual(await ids({ file: "queue.py", line: 9 }), ["order"]);
    assert.deepEqual(await ids({ file: "limits.py", line: 1 }), ["limit"]);
    assert.deepEqual(await ids({ file: "limits.py", line: 3 }), []);
    const { state, sites } = await call("rule", { id: "limit" });
    assert.deepEqual([state, sites[0].name], ["accepted", "is_full"]);
    assert.equal((await call("explain", { code: "validation_stale" })).why, CODES.validation_stale.why);
    assert.equal((await call("plan_status")).intents[0].may_start, false);
    assert.match((await call("rule", { id: "limt" })).error, /did you mean/);
    assert.match((await call("rules_for", { file: "../outside" })).error, /no file of this repository/);
    assert.ok((await call("check", { only: 7 })).error);
  });
});

testBinary("a review is the configured reviewer's, and can be polled", async () => {
  const project = Project.repo({ ...FILES, "countersign.yaml": `reviewer: { command: ${scripted("answers")[1]} }\n` });
  script(project, { "validation.limit": { reviewer: "scripted", report: "Fixture text.", requested_edits: [] } });
  await withClient(project, async (call) => {
    const { id } = await call("start_review", { ids: ["limit"] });
    const { state, output } = await call("poll_review", { id, wait_seconds: 40 });
    assert.equal(state, "passed", output);
    assert.equal((await call("rule", { id: "limit" })).state, "accepted");
  });
});

testBinary("the check tool agrees with the command over random edits, commits and checkouts", async () => {
  const project = ruledProject();
  const steps = await fc.sample(fc.constantFrom(...EDITS, "commit", "back", "back"), runs(20));
  const start = project.git("rev-parse", "HEAD");
  const essence = ({ ok, findings }) => [ok, findings.map(({ code, file, line }) => `${code} ${file} ${line}`).sort()];
  await withClient(project, async (call) => {
    for (const step of steps) {
      if (step === "commit") project.commit("Edit");
      else if (step === "back") project.git("checkout", "-qf", start);
      else project.write({ [step[0]]: project.read(step[0]).replace(step[1], step[2]) });
      assert.deepEqual(essence(await call("check")), essence(project.check("--no-cache")), String(step));
    }
  });
});

testBinary("the MCP server outlives lines that are no requests", () => {
  const ping = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" });
  const { code, stdout } = new Project({ input: `{\n[]\n{"jsonrpc":"2.0","id":2}\n${ping}\n` }).sh(
    "countersign mcp <input",
  );
  assert.deepEqual([code, JSON.parse(stdout).id], [0, 1]);
});

testBinary("no help line tells an author to approve", () => {
  for (const [code, { mend }] of Object.entries(CODES)) {
    assert.doesNotMatch(mend, /countersign (?:attest|review record)|--write-baseline/, code);
  }
});

testBinary("the server answers for the work tree that a file is in, and for the client's root", async () => {
  const project = ruledProject();
  project.git("worktree", "add", "-q", "trees/task");
  const root = project.edit("trees/task/limits.py", "100", "200").path("trees/task");
  await withClient(project, async (call) => {
    assert.equal((await call("rules_for", { file: `${root}/limits.py` })).rules[0].state, "stale");
    assert.equal((await call("check")).root, project.dir);
    assert.match((await call("rules_for", { file: ruledProject().path("limits.py") })).error, /no file of this/);
  });
  await withMcpClient({ command: BINARY, cwd: project.dir, env: project.env, root }, async (call) => {
    assert.equal((await call("check")).findings[0].code, "validation_stale");
  });
});
