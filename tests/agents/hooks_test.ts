import assert from "node:assert/strict";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { as, counts, withLedger } from "../support/ledger.ts";
import { Project, testBinary } from "../support/project.ts";
import { ruledProject } from "../support/ruled.ts";

function hook(project, author, call) {
  const input = new Project({ call: typeof call === "string" ? call : JSON.stringify({ cwd: project.dir, ...call }) });
  const { code, stdout, stderr } = project.sh(`countersign hook ${author} <${input.path("call")}`);
  assert.equal(code, 0, stderr);
  return stdout === "" ? null : JSON.parse(stdout);
}

const edit = (file_path, hook_event_name = "PostToolUse") => ({ hook_event_name, tool_input: { file_path } });
const STOPS = { claude: "Stop", codex: "Stop", gemini: "AfterAgent", cursor: "stop" };

testBinary("after an edit, an agent hears of the rules that it touched, and of no others", () => {
  const project = ruledProject();
  assert.equal(hook(project.edit("limits.py", "UNUSED = 1", "UNUSED = 2"), "claude", edit("limits.py")), null);
  project.edit("limits.py", "100", "200");
  const patch = { hook_event_name: "PostToolUse", tool_input: { command: "*** Update File: limits.py\n@@\n" } };
  const calls = { claude: edit(project.path("limits.py")), gemini: edit("limits.py", "AfterTool"), codex: patch };
  for (const [author, call] of Object.entries(calls)) {
    const { hookEventName, additionalContext } = hook(project, author, call).hookSpecificOutput;
    assert.equal(hookEventName, call.hook_event_name);
    assert.match(additionalContext, /1 reviewed rule[^]*- limit .*at most 100 jobs/);
  }
});

testBinary("a turn that would end on red is kept going, once", () => {
  const project = ruledProject();
  assert.equal(hook(project, "claude", { hook_event_name: "Stop" }), null);
  project.edit("queue.py", "jobs[0]", "jobs[1]");
  for (const [author, hook_event_name] of Object.entries(STOPS)) {
    const { decision, reason, followup_message } = hook(project, author, { hook_event_name });
    assert.equal(decision, { claude: "block", codex: "block", gemini: "deny" }[author]);
    assert.match(reason ?? followup_message, /validation_stale.*Next: run `countersign run validations order`/);
    const guard = author === "cursor" ? { loop_count: 1 } : { stop_hook_active: true };
    assert.equal(hook(project, author, { hook_event_name, ...guard }), null);
  }
  project.env.COUNTERSIGN_KIND = "validation";
  assert.equal(hook(project, "claude", { hook_event_name: "Stop" }), null);
});

testBinary("no failure of the hook's own holds an agent", () => {
  const broken = Project.repo({ "countersign.yaml": "verdicts: [\n" });
  for (const project of [new Project(), Project.repo({ "a.txt": "a\n" }), broken]) {
    for (const call of ["", "{", "[]", "null", { hook_event_name: "Stop" }, edit("a.txt"), edit("../out"), edit(7)]) {
      assert.equal(hook(project, "claude", call), null);
    }
  }
});

testBinary("init adds to each agent's settings, loses nothing, and can be run again", () => {
  const own = { type: "command", command: "./lint" };
  const project = Project.repo({
    ".claude/settings.json": JSON.stringify({ model: "m", hooks: { Stop: [{ hooks: [own] }] } }, null, 4),
    ".gemini/settings.json": '\ufeff{\r\n  // Ours\r\n  "mcpServers": { "other": { "command": "x" } }\r\n}\r\n',
    ".codex/config.toml": '# Ours\nmodel = "m"',
  });
  const install = () => project.ok("init", ...Object.keys(STOPS).flatMap((name) => ["--agent", name]));
  install();
  project.commit("Install");
  install();
  assert.equal(project.git("status", "--porcelain"), "");
  const { model, hooks } = JSON.parse(project.read(".claude/settings.json"));
  assert.deepEqual([model, hooks.Stop[0].hooks, hooks.Stop[1].hooks[0].command], [
    "m",
    [own],
    "countersign hook claude",
  ]);
  assert.match(project.read(".gemini/settings.json"), /\/\/ Ours\r\n/);
  const gemini = parseJsonc(project.read(".gemini/settings.json").slice(1));
  assert.deepEqual(Object.keys(gemini.mcpServers), ["other", "countersign"]);
  assert.equal(gemini.hooks.AfterAgent[0].hooks[0].timeout, 120_000);
  assert.deepEqual(parseToml(project.read(".codex/config.toml")).mcp_servers.countersign.args, ["mcp"]);
  assert.ok(project.has(".agents/skills/countersign/SKILL.md") && project.has(".cursor/hooks.json"));
});

testBinary("settings that cannot be added to stop init before it writes anything", () => {
  const project = Project.repo({ ".mcp.json": '{ "mcpServers": [' });
  project.refuses(/\.mcp\.json is not settings in JSON/, "init", "--agent", "claude");
  assert.equal(project.git("status", "--porcelain"), "");
});

testBinary("an agent hears of a rule that it deleted, and of a new site, from outside the repository too", () => {
  const project = ruledProject().edit("spec.md", /^\{anchor\}`limit`.*/m, "");
  project.write({ "new.py": "# {anchor}`order`\ndef peek(): pass\n" });
  const said = (file) => hook(project, "claude", { ...edit(project.path(file)), cwd: "/" }).hookSpecificOutput;
  assert.match(said("spec.md").additionalContext, /limit is no longer in this file/);
  assert.match(said("new.py").additionalContext, /- order /);
});

testBinary("an agent that has broken the config is kept working", () => {
  const project = ruledProject().write({ "countersign.yaml": "bogus: 1\n" });
  assert.match(hook(project, "claude", { hook_event_name: "Stop" }).reason, /cannot run.*bogus/);
});

testBinary("an agent is held for what its branch broke, and not for main's debts or in plan mode", () => {
  const origin = ruledProject();
  origin.edit("queue.py", "jobs[0]", "jobs[1]").commit("Somebody else's");
  const project = origin.clone().edit("queue.py", "from limits", "# A comment.\nfrom limits");
  const stop = (permission_mode) => hook(project, "claude", { hook_event_name: "Stop", permission_mode });
  assert.equal(stop("default"), null);
  project.edit("limits.py", "100", "200").commit("Its own");
  assert.match(stop("default").reason, /1 error[^]*the review of limit/);
  assert.equal(stop("plan"), null);
  project.edit("queue.py", "jobs[1]", "jobs[2]");
  assert.match(stop("default").reason, /2 errors/);
});

testBinary(
  "a block on the pushed branch holds its author, and fails a plain check, until there is a new commit",
  () => {
    const project = withLedger();
    project.commit("Edit", { "a.txt": "other\n" });
    project.git("branch", "pushed");
    project.git("branch", "--set-upstream-to", "pushed");
    project.run("attest", "standards", "--range", "main..topic", "--request", "1", ...as("ci"), ...counts(1));
    assert.deepEqual(project.codes(), ["verdict_blocked"]);
    assert.match(hook(project, "claude", { hook_event_name: "Stop" }).reason, /verdict_blocked/);
    project.commit("Mend", { "a.txt": "mended\n" });
    assert.equal(hook(project, "claude", { hook_event_name: "Stop" }), null);
  },
);
