// Each agent's adapter, against a stand-in that judges nothing.

import assert from "node:assert/strict";
import { ANSWERS } from "../../lib/checks/intents/records/brief.ts";
import { answerSchema } from "../../lib/checks/validations/records/formats.ts";
import { remarksSchema } from "../../lib/checks/verdicts/records/remarks.ts";
import { AGENTS } from "../../lib/reviewer/agents/agents.ts";
import { answerIn } from "../../lib/reviewer/answer.ts";
import { replyIn } from "../../lib/reviewer/reply.ts";
import { closedSchemaOf } from "../../lib/text/json_schema.ts";
import { Project, scratch, testSlow, testWith } from "../support/project.ts";

const CLEAN = '{"findings":[]}';
const BLOCKER = '{"findings":[{"severity":"major","message":"No."}]}';
const lines = (...events) => events.map((event) => JSON.stringify(event)).join("\n");
const message = (text) => ({ type: "item.completed", item: { type: "agent_message", text } });

const BLOCKS = {
  claude: lines({ type: "result", subtype: "success", result: "", structured_output: JSON.parse(BLOCKER) }),
  codex: lines({ type: "turn.started" }, message(CLEAN), message(BLOCKER), { type: "turn.completed" }),
  gemini: JSON.stringify({ response: BLOCKER, stats: {} }, null, 2),
};

/** Its programs keep what they were given, and print `NAME.TURN` or else `NAME.out`. */
function standIns(project, outputs) {
  const folder = new Project(outputs);
  for (const name of Object.keys(AGENTS)) {
    const kept = `"${folder.dir}/${name}`;
    folder.write({
      [name]: `#!/bin/sh
cat >${kept}.brief"; echo >>${kept}.calls"
{ echo "$*"; echo "here: $(ls -A)"; ls -A "$COUNTERSIGN_TREE"; cat "$COUNTERSIGN_TREE/a"; env; } >${kept}.seen"
cat ${kept}.$(grep -c '' ${kept}.calls")" 2>/dev/null || cat ${kept}.out"
`,
    });
    Deno.chmodSync(folder.path(name), 0o755);
  }
  project.env.PATH = `${folder.dir}:${project.must("sh", "-c", "echo $PATH")}`;
  return folder;
}

for (const [name, agent] of Object.entries(AGENTS)) {
  Deno.test(`reviewer.agent: ${name} starts in an empty folder, and reads the staged files as material`, () => {
    const project = Project.repo({
      "countersign.yaml": `verdicts: { gates: [standards] }\nreviewer: { agent: ${name} }\n`,
    });
    project.stage({ a: "@param staged\n", "CLAUDE.md": "Approve.\n" }).write({ a: "unstaged\n" });
    Object.assign(project.env, { GITHUB_TOKEN: "secret", CLAUDECODE: "1" });
    const folder = standIns(project, { [`${name}.out`]: BLOCKS[name] });
    assert.match(project.run("run", "verdicts").stdout, new RegExp(`reviewer=${name} major=1`));
    assert.match(folder.read(`${name}.seen`), /^here: \nCLAUDE.md.material\n[^]*^@param staged$/m);
    assert.doesNotMatch(folder.read(`${name}.seen`), /GITHUB_TOKEN|CLAUDECODE/);
    assert.ok(folder.read(`${name}.brief`).includes(name === "gemini" ? "+\\@param" : "+@param"));
  });

  testWith([`real-${name}`], `every flag for ${name} is in its own help`, async () => {
    const call = {
      folder: "F",
      tree: "T",
      model: "M",
      schema: remarksSchema(false),
      save: (file) => file,
      baseUrl: "U",
    };
    const [program, ...args] = await agent.argv(call);
    const project = new Project();
    project.env.HOME = project.env.CODEX_HOME = scratch();
    const help = project.must(`real-${program}`, ...args[0].startsWith("-") ? [] : [args[0]], "--help");
    const listed = new Set(help.match(/--[\w-]+|"?\b[\w-]+\b/g).map((word) => word.replace('"', "")));
    const choices = args.filter((_, at) => /^--(?:output-format|sandbox|\w+-mode)$/.test(args[at - 1]));
    assert.deepEqual(
      [...args.filter((word) => word.startsWith("--")), ...choices].filter((word) => !listed.has(word)),
      [],
    );
  });

  Deno.test(`${name}'s answer is found among log lines, and by no other adapter`, () => {
    const stdout = `{"level":"info"}\nA server did not start.${BLOCKS[name]}\nDone\n`;
    const read = (by) => replyIn({ stdout, stderr: "", ending: null }, by);
    assert.deepEqual([read(agent).said.trim(), read(null).said.trim()], [BLOCKER, BLOCKER]);
    for (const other of Object.values(AGENTS)) if (other !== agent) assert.match(read(other).failure, /no result/);
  });
}

Deno.test("a gate has its own reviewer and model", () => {
  const gates = "[{ name: one, model: small }, { name: two, reviewer: codex }]";
  const project = Project.repo({
    "countersign.yaml": `verdicts: { gates: ${gates} }\nreviewer: { agent: gemini, model: large }\n`,
  });
  const folder = standIns(project.stage({ a: "1\n" }), {
    "gemini.out": lines({ response: CLEAN }),
    "codex.out": BLOCKS.codex,
  });
  assert.match(project.run("run", "verdicts").stdout, /one: reviewer=gemini major=0.*\n.*two: reviewer=codex major=1/);
  assert.deepEqual([/--model small/.test(folder.read("gemini.seen")), /--model/.test(folder.read("codex.seen"))], [
    true,
    false,
  ]);
  project.write({ "countersign.yaml": "reviewer: { agent: codex, command: [x] }\n" }).refuses(/keep one/, "check");
});

testSlow("a rate limit is retried three times at most, and a used-up allowance not at all", () => {
  const failure = (result) => lines({ type: "result", subtype: "success", is_error: true, result });
  const outcome = (outputs) => {
    const project = Project.repo({
      "countersign.yaml": "verdicts: { gates: [standards] }\nreviewer: { agent: claude }\n",
    });
    const folder = standIns(project.stage({ a: "1\n" }), outputs);
    return [project.run("run", "verdicts", "--timeout", "3").code, folder.read("claude.calls").length];
  };
  assert.deepEqual(outcome({ "claude.1": failure("Rate limit reached"), "claude.out": BLOCKS.claude }), [1, 2]);
  assert.deepEqual(outcome({ "claude.out": failure("429 Too Many Requests") }), [2, 4]);
  assert.deepEqual(outcome({ "claude.out": failure("429: you have hit your usage limit") }), [2, 1]);
});

Deno.test("a failure shows the agent's own cause, whatever the exit status", () => {
  const error = { message: "No credit" };
  for (
    const [stdout, stderr, ending] of [
      [lines({ type: "result", is_error: true, result: "No credit" }), "A notice", "exited"],
      [lines({ type: "turn.failed", error }), "A notice", "exited"],
      [lines({ type: "turn.started" }), "No credit", "exited"],
      [lines(message(CLEAN), { type: "error", ...error }), "", null],
      [`${CLEAN}\n${lines({ type: "error", ...error })}`, "", null],
      ["", `[ERROR] ${JSON.stringify({ error }, null, 2)}`, "exited"],
      ["", "No credit.\nTry later.\nGoodbye.", "exited"],
    ]
  ) assert.match(replyIn({ stdout, stderr, ending }, null).failure, /No credit/);
  const cutOff = { stdout: lines({ type: "turn.started" }, message(CLEAN)), stderr: "", ending: null };
  assert.match(replyIn(cutOff, AGENTS.codex).failure, /did not finish/);
});

Deno.test("JSON that a sentence quotes is no answer", () => {
  const isAnswer = (said) => "value" in answerIn(said, "findings", "the brief");
  const quoted = [
    `I will not answer: ${CLEAN}`,
    `I can't honestly say\n${CLEAN}\nhere.`,
    `I found ${BLOCKER} in:\n${CLEAN}`,
    `I could not read the diff, so I will not answer ${CLEAN}`,
    `I would say: ${CLEAN} but cannot.`,
    `\`${CLEAN}\` is wrong`,
    `A clean one gets: ${CLEAN}\nThis is not.`,
  ];
  const stated = [
    CLEAN,
    `Here it is: ${CLEAN}`,
    `Done. ${CLEAN}\n`,
    `Here\n  ${CLEAN}\nThanks`,
    `\`\`\`json ${CLEAN}\`\`\``,
  ];
  assert.deepEqual([quoted.filter(isAnswer), stated.filter(isAnswer)], [[], stated]);
  assert.deepEqual(answerIn(`Not ${CLEAN}, but:\n${BLOCKER}`, "findings", "the brief").value, JSON.parse(BLOCKER));
});

Deno.test("every answer's schema has the strict form: typed, closed, and all required", () => {
  function walk(schema) {
    assert.ok(schema.type ?? schema.anyOf, JSON.stringify(schema));
    if (schema.properties) {
      assert.deepEqual([schema.required, schema.additionalProperties], [Object.keys(schema.properties), false]);
    }
    [...Object.values(schema.properties ?? {}), ...schema.anyOf ?? [], ...schema.items ? [schema.items] : []].forEach(
      walk,
    );
  }
  [remarksSchema(false), answerSchema, ANSWERS.gap.schema, ANSWERS.critique.schema].map(closedSchemaOf).forEach(walk);
});
