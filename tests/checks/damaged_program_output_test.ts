// What other programs hand us, damaged: an answer or a refusal, never a crash.

import assert from "node:assert/strict";
import { callOf } from "../../lib/agents/protocol.ts";
import { unsealEntry } from "../../lib/ledger/entry.ts";
import { AGENTS } from "../../lib/reviewer/agents/agents.ts";
import { answerIn } from "../../lib/reviewer/answer.ts";
import { replyIn } from "../../lib/reviewer/reply.ts";
import { damage, damaged, SIGNS_OF_A_CRASH } from "../support/damage.ts";
import { FIXTURES } from "../support/fixture.ts";
import { Project, testSlow } from "../support/project.ts";
import { fc, runs } from "../support/property.ts";
import { REACH_CASES } from "../support/reach_cases.ts";
import { ruleFiles } from "../support/rules.ts";

const fixtures = new Project({}, FIXTURES);
const textsOf = (folder, name) =>
  fixtures.must("find", folder, "-name", name).split("\n").sort().map((path) => fixtures.read(path));
const spoiled = (texts) =>
  fc.tuple(fc.noBias(fc.constantFrom(...texts)), damage).map(([text, edits]) => damaged(text, edits));
const pretty = (value) => JSON.stringify(value, null, 1);

function survives(project, ...args) {
  const { stdout, stderr } = project.run(...args);
  assert.doesNotMatch(stdout + stderr, SIGNS_OF_A_CRASH);
}

Deno.test("a damaged entry of the ledger is a fault, or says what it said", async () => {
  const texts = textsOf("verdicts/clean--frozen-ledger-1/ledger", "*.json");
  const unsealed = async (text) => ({ ...await unsealEntry(new TextEncoder().encode(text)), fileId: null });
  const whole = (await Promise.all(texts.map(unsealed))).map(pretty);
  const isHeld = fc.asyncProperty(spoiled(texts), async (text) => {
    const opened = await unsealed(text);
    assert.ok("fault" in opened || whole.includes(pretty(opened)));
  });
  await fc.assert(isHeld, runs(300));
});

Deno.test("a damaged reply of an agent never turns its block into a pass", () => {
  const block = pretty({ findings: [{ severity: "major", message: "No." }] });
  const events = [{ type: "item.completed", item: { type: "agent_message", text: block } }, { type: "turn.completed" }];
  const outputs = [
    block,
    pretty({ type: "result", subtype: "success", result: "", structured_output: JSON.parse(block) }),
    events.map((event) => JSON.stringify(event)).join("\n"),
    pretty({ response: block, stats: {} }),
  ];
  const agents = fc.constantFrom(null, ...Object.values(AGENTS));
  const isNoPass = fc.property(spoiled(outputs), agents, (stdout, agent) => {
    // Such an edit writes a pass.
    fc.pre(!/\[\s*\]/.test(stdout.replaceAll("\\n", "")));
    const { said } = replyIn({ stdout, stderr: "", ending: null }, agent);
    assert.notDeepEqual(answerIn(said, "findings", "").value?.findings, []);
  });
  return fc.assert(isNoPass, runs(500));
});

Deno.test("any JSON in an agent's call to a hook is a call or none", () => {
  const names = fc.constantFrom("Stop", "PostToolUse", "AfterTool");
  const input = fc.record({ file_path: fc.jsonValue(), command: fc.jsonValue() }, { requiredKeys: [] });
  const calls = fc.record({ hook_event_name: names, cwd: fc.jsonValue(), tool_input: input });
  const namesOnlyText = fc.property(fc.oneof(calls, fc.jsonValue()), (json) => {
    const { folders = [], files = [] } = callOf(json) ?? {};
    return [...folders, ...files].every((path) => typeof path === "string");
  });
  return fc.assert(namesOnlyText, runs(300));
});

testSlow("damaged test results never crash the check", async () => {
  const project = new Project(ruleFiles("a"));
  const check = (text) => survives(project.write({ "results.xml": text }), "check", "--test-results", "results.xml");
  await fc.assert(fc.asyncProperty(spoiled(textsOf("test_results", "results.xml")), check), runs(100));
});

Deno.test("a damaged event of a forge never crashes --range auto", async () => {
  const project = Project.repo({ "countersign.yaml": "verdicts: { gates: [standards] }\n" });
  const [before, after] = [project.commit("One"), project.commit("Two")];
  const event = pretty({
    repository: { default_branch: "main" },
    pull_request: { base: { sha: before, ref: "main" }, head: { sha: after } },
    merge_group: { base_sha: before, head_sha: after },
    ref: "refs/heads/main",
    before,
    after,
  });
  const names = fc.constantFrom("push", "pull_request", "merge_group", "schedule");
  const checks = fc.property(spoiled([event]), names, (text, name) => {
    project.env = { GITHUB_ACTIONS: "true", GITHUB_EVENT_NAME: name, GITHUB_EVENT_PATH: project.path(".git/event") };
    return survives(project.write({ ".git/event": text }), "check", "--range", "auto");
  });
  await fc.assert(checks, runs(40));
});

testSlow("damaged source in any language never crashes the start of a review", async () => {
  const cases = fc.noBias(fc.constantFrom(...Object.values(REACH_CASES)));
  const starts = fc.property(cases, fc.nat(), damage, ({ files }, choice, edits) => {
    const marked = Object.entries(files).map(([path, text]) => [
      path,
      text.replace("SITE", "{anchor}`r`").replace("TEST_MARK", "{test}`r`"),
    ]);
    const [path, text] = marked[choice % marked.length];
    const project = new Project({ ...Object.fromEntries(marked), "spec.md": "{anchor}`r` A rule.\n" });
    survives(project.write({ [path]: damaged(text, edits) }), "review", "start", "r");
  });
  await fc.assert(starts, runs(60));
});
