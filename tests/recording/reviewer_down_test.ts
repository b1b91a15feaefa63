// A reviewer that is down, cannot review, or is sent too much.

import assert from "node:assert/strict";
import { KEYS, ledgerConfig } from "../support/ledger.ts";
import { numbered, Project, testSlow } from "../support/project.ts";
import { script } from "../support/reviewer.ts";
import { disputed, LEAK, REQUEST, round, withRequest } from "../support/rounds.ts";

const RUN = ["run", "verdicts", ...REQUEST, "--key", KEYS.ci.file];
const PASS = '{"findings":[]}';

function withFallback() {
  const spare = new Project({
    calls: "",
    "spare.sh": `cat >/dev/null; echo >>"$(dirname "$0")/calls"; echo '${PASS}'\n`,
  });
  const fallback = `fallback: { command: [sh, ${spare.path("spare.sh")}], model: spare }`;
  const project = withRequest(`version: 2\n${ledgerConfig().replace("name: ci", `name: ci, ${fallback}`)}`);
  return { project, fallbacks: () => spare.read("calls").length };
}

const goDown = (project, kind = "verdict") =>
  script(project, { [`${kind}.standards.sh`]: "echo 'No credit is left' >&2; exit 1" });

testSlow("the fallback is asked when the reviewer is down, and the entry says so", () => {
  const { project, fallbacks } = withFallback();
  goDown(project);
  project.ok(...RUN);
  const [{ reviewer, usage, brief }] = project.check(...REQUEST).reviews[0].entries;
  assert.deepEqual([fallbacks(), reviewer, usage, brief.length], [1, "ci", { model: "spare" }, 64]);
});

testSlow("it is not asked after a block, a dispute, an invalid answer, or an answer of could not review", () => {
  const { project, fallbacks } = withFallback();
  assert.equal(round(project, "nonsense").code, 2);
  const unable = round(project, { findings: [], could_not_review: "It is in a language that I cannot read." });
  assert.deepEqual([unable.code, unable.calls], [2, 1]);
  assert.match(project.check(...REQUEST).findings[0].message, /could not review this: It is in a language/);
  const blockThenFail = [
    "--reviewer-command",
    JSON.stringify(["sh", "-c", `cat >/dev/null; echo '${JSON.stringify({ findings: [LEAK] })}'; exit 1`]),
  ];
  assert.equal(project.run(...RUN, ...blockThenFail).code, 2);
  assert.equal(round(project, { findings: [LEAK], could_not_review: "Not the rest." }).code, 1);
  goDown(project, "dispute");
  assert.equal(project.run("dispute", "F1", ...REQUEST, "--reason", "No.", "--key", KEYS.ci.file).code, 2);
  assert.deepEqual([fallbacks(), disputed(project, "F1", "withdraw").code], [0, 0]);
});

Deno.test("with no fallback, the signing job's finding says that the reviewer was down, and how a hotfix gets through", () => {
  const project = withRequest();
  const file = new Project().path("entries");
  goDown(project);
  assert.equal(project.run("run", "verdicts", ...REQUEST, "--entries", file).code, 2);
  const signing = project.clone();
  signing.git("branch", "main", "origin/main");
  signing.ok("ledger", "add", file, ...REQUEST, "--key", KEYS.ci.file);
  const [{ code, message, help }] = signing.check(...REQUEST).findings;
  assert.deepEqual([code, /reviewer was down.*No credit/.test(message), /hotfix.*countersign waive/.test(help)], [
    "verdict_missing",
    true,
    true,
  ]);
});

testSlow("a brief that the model finds too long is asked in smaller parts", () => {
  const withLimit = (bytes) => {
    const project = withRequest();
    project.commit("Large", { "c.txt": numbered(2000), "d.txt": numbered(2000, "row") });
    const picky = `if [ "$(wc -c)" -gt ${bytes} ]; then echo 'Prompt is too long' >&2; exit 1; fi; echo '${PASS}'`;
    return project.run(...RUN, "--reviewer-command", JSON.stringify(["sh", "-c", picky]));
  };
  assert.match(withLimit(20_000).stderr, /smaller parts[^]*passed/);
  assert.match(withLimit(100).stderr, /too long; lower reviewer.max_brief_bytes/);
});
