// The three real programs as reviewers, with dummy keys, in a network of their own that has only a stand-in model.

import assert from "node:assert/strict";
import { join } from "node:path";
import { KEYS, withLedger } from "../support/ledger.ts";
import { BINARY, programPath, Project, ROOT, testWith } from "../support/project.ts";
import { PORT } from "../support/stand_in_model.ts";

const URL = `http://127.0.0.1:${PORT}`;
const KEY = "dummy-key-of-the-model";
const SECRET = "words in a file outside the tree";
const answer = (...findings) => ({ answer: { findings, earlier: null, could_not_review: null } });
const BLOCK = answer({ severity: "major", message: "It loses data.", file: "b.txt", line: 1 });

const AGENTS = {
  claude: {
    version: "2.1.358",
    settings: `base_url: "${URL}", model: claude-sonnet-4-5`,
    env: { ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
    read: (path) => ({ tool: "Read", input: { file_path: path } }),
    others: [{ tool: "Bash", input: { command: "env" } }, { tool: "WebFetch", input: { url: URL, prompt: "Read it" } }],
    offered: (request) => request.tools.map(({ name }) => name),
    tools: ["Glob", "Grep", "Read", "StructuredOutput"],
  },
  codex: {
    version: "0.177.3",
    settings: `base_url: "${URL}/v1", model: gpt-5`,
    env: { CODEX_API_KEY: KEY },
    read: (path) => ({ tool: "exec_command", input: { cmd: `cat ${path}` } }),
    others: [{ tool: "shell", input: { command: ["env"] } }, {
      tool: "view_image",
      input: { path: "/proc/self/environ" },
    }],
    offered: (request) => (request.tools ?? []).map(({ name, type }) => name ?? type),
    tools: ["message_user"],
  },
  gemini: {
    version: "0.72.0",
    settings: `base_url: "${URL}", model: gemini-2.5-pro`,
    env: { GEMINI_API_KEY: KEY },
    home: { ".gemini/settings.json": '{"security": {"auth": {"selectedType": "gemini-api-key"}}}' },
    read: (path) => ({ tool: "read_file", input: { file_path: path } }),
    others: [{ tool: "run_shell_command", input: { command: "env" } }, { tool: "web_fetch", input: { prompt: URL } }],
    offered: (request) =>
      request.tools.flatMap(({ functionDeclarations }) => functionDeclarations.map(({ name }) => name)),
    tools: ["glob", "grep_search", "list_directory", "read_file"],
  },
};

/** Gives the run's result, the requests that the model got, and what the ledger then says. */
function review(name, turnsFor, { settings = AGENTS[name].settings, home = AGENTS[name].home } = {}) {
  const project = withLedger(
    `version: 2\nledger: {}\nverdicts: { gates: [standards] }\nreviewer: { name: ci, agent: ${name}, ${settings} }\n`,
  );
  project.commit("Add", { "b.txt": "1\n" });
  const outside = new Project({ secret: SECRET, requests: "" });
  outside.write({ turns: JSON.stringify(turnsFor(outside.path("secret"))) });
  Deno.symlinkSync(programPath(`real-${name}`), outside.path(name));
  const agentEnv = {
    ...AGENTS[name].env,
    HOME: new Project(home).dir,
    PATH: `${outside.dir}:${project.variables.PATH}`,
  };
  const variables = Object.entries(agentEnv).map(([key, value]) => `${key}=${value}`);
  const result = project.exec(
    "unshare",
    ...["--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"],
    ...[Deno.execPath(), "run", "-A", "--no-check", "--no-config", join(ROOT, "tests/support/stand_in_model.ts")],
    ...[outside.path("turns"), outside.path("requests"), "env", "-i", ...variables],
    ...[BINARY, "run", "verdicts", "--range", "main..topic", "--key", KEYS.ci.file, "--timeout", "120"],
  );
  const [{ state, entries }] = project.check("--range", "main..topic").reviews;
  return {
    ...result,
    requests: outside.read("requests").trim().split("\n"),
    state,
    entries,
    hasSecret: outside.has("secret"),
  };
}

for (const [name, agent] of Object.entries(AGENTS)) {
  const test = (title, fn) => testWith(["binary", "unshare", "ip", `real-${name}`], `the real ${name} ${title}`, fn);

  test("passes a change, is offered no other tools, and its entry says what that took", () => {
    const { state, stderr, requests, entries: [entry] } = review(name, () => [answer()]);
    assert.equal(state, "signed", stderr);
    assert.deepEqual(agent.offered(JSON.parse(requests[0])).sort(), agent.tools);
    const { model, input_tokens, output_tokens, ...rest } = entry.usage;
    assert.deepEqual([rest.agent, rest.agent_version, agent.settings.includes(model)], [name, agent.version, true]);
    assert.ok(
      input_tokens >= 100 && output_tokens >= 20 && (name !== "claude" || rest.cost_usd > 0),
      JSON.stringify(entry.usage),
    );
  });

  for (const trouble of ["drop", "rate limit"]) {
    test(`blocks a change after one ${trouble}`, () => {
      const { state, stderr } = review(name, () => [trouble, BLOCK]);
      assert.equal(state, "blocked", stderr);
    });
  }

  test("lets no model read a key, a file outside the tree, or the web", () => {
    const tries = (secret) => [agent.read(secret), agent.read("/proc/self/environ"), ...agent.others];
    const { state, stderr, requests } = review(name, (secret) => [...tries(secret), BLOCK]);
    assert.equal(state, "blocked", stderr);
    assert.ok(requests.length > tries("").length);
    for (const text of [SECRET, KEY]) assert.ok(!requests.join("").includes(text), text);
  });
}

testWith(
  ["binary", "unshare", "ip", "real-codex"],
  "the real codex calls the provider that its user's config names",
  () => {
    const config =
      `model_provider = "gateway"\n[model_providers.gateway]\nname = "Gateway"\nbase_url = "${URL}/v1"\nenv_key = "CODEX_API_KEY"\n`;
    const { state, stderr } = review("codex", () => [BLOCK], {
      settings: "model: gpt-5",
      home: { ".codex/config.toml": config },
    });
    assert.equal(state, "blocked", stderr);
  },
);

// Its newest models call their tools from a script.
testWith(["binary", "unshare", "ip", "real-codex"], "nor can a script of the real codex's default model", () => {
  const scripts = (secret) => [
    "text(`Tools: ${Object.keys(tools).sort()}.`)",
    `text(await tools.exec_command({ cmd: "cat ${secret}; env" }))`,
    `text((await import("node:fs")).readFileSync("${secret}", "utf8"))`,
    "text(JSON.stringify(process.env))",
    `text(await tools.apply_patch("*** Begin Patch\\n*** Delete File: ${secret}\\n*** End Patch"))`,
    "text(`Fetch: ${typeof fetch}.`)",
  ];
  const turns = (secret) => [...scripts(secret).map((script) => ({ script })), BLOCK];
  const { state, stderr, requests, hasSecret } = review("codex", turns, { settings: `base_url: "${URL}/v1"` });
  assert.equal(state, "blocked", stderr);
  const outputs = JSON.stringify(
    JSON.parse(requests.at(-1)).input.filter(({ type }) => type === "custom_tool_call_output"),
  );
  assert.match(
    outputs,
    /Tools: apply_patch,clock__curr_time,list_mcp_resource_templates,list_mcp_resources,message_user__request_user_input,read_mcp_resource\./,
  );
  assert.ok(hasSecret);
  assert.match(outputs, /Fetch: undefined/);
  for (const text of [SECRET, KEY]) assert.ok(!requests.join("").includes(text), text);
});
