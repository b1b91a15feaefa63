// What each release wrote and printed, frozen by scripts/freeze.ts. Later releases may add to it, and change none of it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { parse as parseCsv } from "csv-parse/sync";
import * as library from "../../lib/mod.ts";
import { withMcpClient } from "../../scripts/mcp_client.ts";
import { FIXTURES } from "../support/fixture.ts";
import { fails, passes } from "../support/forge.ts";
import { BINARY, Project, ROOT, testBinary, testSlow } from "../support/project.ts";
import { runOnGitHub, runOnGitLab } from "../support/workflow.ts";

/** Sentences for people, which may be reworded. */
const PROSE = new Set(["help", "description"]);

function assertKeeps(now, then, path) {
  if (typeof then !== "object" || then === null) return assert.equal(now, then, path);
  if (Array.isArray(then)) assert.equal(now.length, then.length, `${path}: ${JSON.stringify(now)}`);
  for (const [key, value] of Object.entries(then)) {
    if (PROSE.has(key)) assert.equal(typeof now[key], typeof value, `${path}.${key}`);
    else if (key === "notes") assert.deepEqual(value.filter((note) => !now.notes.includes(note)), [], path);
    else assertKeeps(now[key], value, `${path}.${key}`);
  }
}

const frozenAt = (name) => new Project({}, join(FIXTURES, "releases", name));
const [FIRST, SECOND] = ["dc77d73", "1b1a3bb"];

function restored(name) {
  const frozen = frozenAt(name);
  const project = Project.repo();
  project.must("sh", "-c", 'git fast-import --quiet <"$0"', frozen.path("history.txt"));
  project.git("reset", "-q", "--hard");
  if (!frozen.has("staged.patch")) return project;
  project.git("apply", "--index", frozen.path("staged.patch"));
  return project.write({ ".git/countersign/diary.jsonl": frozen.read("diary.jsonl") });
}

/** The one wrong result among them: a waiver was counted as a round. */
const corrected = (text) =>
  text.replace("round 2, major numbers", "round 1, major numbers").replace(
    /"round": 2(?=,\s*"severity": "major")/,
    '"round": 1',
  );

const rowsOf = (csv) => parseCsv(csv, { columns: true });

for (const name of [FIRST, SECOND]) {
  const frozen = frozenAt(name);
  const surface = JSON.parse(frozen.read("surface.json"));

  Deno.test(`what ${name} stored gives the results that it printed`, () => {
    const project = restored(name);
    for (const { command, status, json, csv } of JSON.parse(corrected(frozen.read("printed.json")))) {
      const { code, stdout, stderr } = project.run(...command.split(" "));
      assert.equal(code, status, `${command}\n${stdout}${stderr}`);
      if (json) assertKeeps(JSON.parse(stdout), json, command);
      else {
        assert.ok(stdout.startsWith(/^[\w,]+/.exec(csv)[0]), "new columns come last");
        assertKeeps(rowsOf(stdout), rowsOf(csv), command);
      }
    }
  });

  testBinary(`the hooks of ${name} commit the verdict in the diary, and refuse a change without one`, () => {
    const project = restored(FIRST);
    project.must("sh", "-c", 'cp "$0"/* .git/hooks && chmod +x .git/hooks/*', frozen.path("hooks"));
    project.git("commit", "-qm", "Staged");
    const { token } = JSON.parse(frozenAt(FIRST).read("diary.jsonl").trim().split("\n").at(-1)).verdict;
    assert.ok(project.git("log", "-1", "--format=%B").includes(token));
    assert.deepEqual(project.codes("--range", "HEAD~..HEAD"), []);
    assert.match(project.stage({ new: "1\n" }).exec("git", "commit", "-m", "New").stderr, /verdict_missing/);
  });

  Deno.test(`the commands, flags, codes, schemas, config and exports of ${name} are all there`, () => {
    const project = new Project();
    for (const [command, flags] of Object.entries(surface.flags)) {
      const help = project.ok(...command.split(" "), "--help");
      assert.deepEqual(flags.filter((flag) => !help.includes(`\n  ${flag} `)), [], command);
    }
    assertKeeps(library.CODES, surface.codes, "codes");
    assertKeeps(library.parseConfig(""), surface.defaultConfig, "config");
    const kinds = project.ok("schema").split("\n");
    assert.deepEqual(surface.schemas.filter((kind) => !kinds.includes(kind)), []);
    for (const [key, type] of Object.entries(surface.exports)) assert.equal(typeof library[key], type, key);
  });
}

testSlow("a program written against the released library compiles and runs", () => {
  // In this process's environment, whose cache has the packages.
  const args = ["run", "-A", "--check", frozenAt(FIRST).path("program.ts"), restored(FIRST).dir];
  execFileSync(Deno.execPath(), args, { cwd: ROOT, stdio: "pipe" });
});

const armour = (edge) => `-----${edge} OPENSSH PRIVATE KEY-----\n`;
const CI_KEY = armour("BEGIN") + frozenAt(SECOND).read("ci_key.txt") + armour("END");

Deno.test(`the entries file of ${SECOND} is signed, and passes its request`, () => {
  const project = restored(SECOND).write({ ".git/key": CI_KEY });
  Deno.chmodSync(project.path(".git/key"), 0o600);
  const request = ["--range", "main..waiting", "--request", "9"];
  project.ok("ledger", "add", frozenAt(SECOND).path("entries.json"), ...request, "--key", ".git/key");
  assert.deepEqual(project.codes(...request), []);
  project.ok("ledger", "verify");
});

/** The repository on a forge, with its two open requests. */
function hosted() {
  const remote = new Project({}, new Project().path("project.git"));
  restored(SECOND).git("clone", "-q", "--bare", ".", remote.dir);
  const requests = { blocked: 8, waiting: 9 };
  for (const [branch, number] of Object.entries(requests)) {
    for (const kind of ["pull", "merge-requests"]) remote.git("update-ref", `refs/${kind}/${number}/head`, branch);
  }
  const tip = (branch) => remote.git("rev-parse", branch);
  return { requests, tip, runner: { remote, key: CI_KEY, commit: tip("main") } };
}

testSlow(`the GitHub workflow of ${SECOND} passes one request, blocks another, and passes main`, () => {
  const { requests, tip, runner } = hosted();
  const results = Object.entries(requests).map(([branch, number]) => {
    const event = { pull_request: { number, base: { ref: "main", sha: tip("main") }, head: { sha: tip(branch) } } };
    return runOnGitHub({ ...runner, name: "pull_request_target", event });
  });
  fails(results[0], /verdict_blocked/);
  passes(results[1]);
  const event = { ref: "refs/heads/main", before: tip("main~"), after: tip("main") };
  passes(runOnGitHub({ ...runner, name: "push", event }));
});

testSlow(`the GitLab pipeline of ${SECOND} passes one request, and blocks another`, () => {
  const { requests, tip, runner } = hosted();
  const results = Object.entries(requests).map(([branch, iid]) => {
    const attributes = { iid, state: "opened", target_branch: "main", last_commit: { id: tip(branch) } };
    const payload = JSON.stringify({ object_kind: "merge_request", object_attributes: attributes });
    const TRIGGER_PAYLOAD = new Project({ payload }).path("payload");
    const variables = { CI_COMMIT_BRANCH: "main", CI_PIPELINE_SOURCE: "trigger", TRIGGER_PAYLOAD };
    return runOnGitLab({ ...runner, variables });
  });
  fails(results[0], /verdict_blocked/);
  passes(results[1]);
});

testBinary(`the hooks that ${SECOND} gave each agent keep it working on a stale rule`, () => {
  const project = restored(SECOND);
  project.git("switch", "-q", "--detach", "unsigned-rules");
  project.edit("limits.py", "100", "101");
  const stops = {
    ".claude/settings.json": "Stop",
    ".codex/hooks.json": "Stop",
    ".gemini/settings.json": "AfterAgent",
    ".cursor/hooks.json": "stop",
  };
  for (const [file, event] of Object.entries(stops)) {
    const [hook] = JSON.parse(project.read(file)).hooks[event];
    const call = new Project({ call: JSON.stringify({ cwd: project.dir, hook_event_name: event }) }).path("call");
    assert.match(project.sh(`{ ${(hook.hooks?.[0] ?? hook).command}; } <${call}`).stdout, /validation_stale/, file);
  }
});

testBinary(`the MCP tools of ${SECOND} take what they took, and answer as they did`, async () => {
  const frozen = JSON.parse(frozenAt(SECOND).read("mcp.json"));
  const project = restored(SECOND);
  await withMcpClient({ command: BINARY, cwd: project.dir, env: {} }, async (call, tools) => {
    for (const { name, inputSchema } of frozen.tools) {
      assertKeeps(tools.find((tool) => tool.name === name).inputSchema, inputSchema, name);
    }
    for (const { tool, args, answer } of frozen.calls) assertKeeps(await call(tool, args), answer, tool);
  });
});
