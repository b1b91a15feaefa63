// The ledger under stricter settings, in clones that lack it, and with files on it that are no entries.

import assert from "node:assert/strict";
import { LIMITS } from "../../lib/runtime/limits.ts";
import { as, counts, KEYS, ledgerConfig, pass, withLedger } from "../support/ledger.ts";
import { numbered, testSlow } from "../support/project.ts";
import { script } from "../support/reviewer.ts";
import { ruleFiles } from "../support/rules.ts";

const REQUEST = ["--range", "main..topic"];
const SIGNED_RULES = ledgerConfig("", "required: [validations]");

function withRequest(config, files) {
  const project = withLedger(config, files);
  project.commit("Edit", { "a.txt": numbered(40).replace("line 2\n", "two\n") });
  return project;
}

function rebaseOntoAnEdit(project) {
  project.git("switch", "-q", "main");
  project.commit("Elsewhere", { "a.txt": numbered(40).replace("line 39\n", "far away\n") });
  project.git("rebase", "-q", "main", "topic");
}

function editLedger(project, files) {
  project.git("switch", "-q", "countersign/ledger");
  project.commit("By hand", files);
  project.git("switch", "-q", "topic");
}

function withSignedRule() {
  const project = withRequest(SIGNED_RULES, ruleFiles("a"));
  script(project, { "validation.a": { reviewer: "scripted", report: "Scripted.", requested_edits: [] } });
  project.ok("run", "validations", ...REQUEST, ...as("ci"));
  return project;
}

function withSignedChange() {
  const project = withRequest();
  pass(project);
  return project;
}

testSlow("with `rebased: refuse` a rebase loses a pass, and keeps a block", () => {
  const config = ledgerConfig().replace("verdicts:\n", "verdicts:\n  rebased: refuse\n");
  for (const [major, code] of [[0, "verdict_missing"], [1, "verdict_blocked"]]) {
    const project = withRequest(config);
    project.run("attest", "standards", ...REQUEST, ...as("ci"), ...counts(major));
    rebaseOntoAnEdit(project);
    assert.deepEqual(project.codes(...REQUEST), [code]);
  }
});

Deno.test("somebody who is not the gate's reviewer is refused, and a model is not asked", () => {
  const project = withRequest(ledgerConfig("{ name: standards, reviewers: [lead] }"));
  project.refuses(
    /not among the reviewers of standards \(lead\)/,
    "attest",
    "standards",
    ...REQUEST,
    ...as("ci"),
    ...counts(),
  );
  const calls = script(project, { "verdict.standards": { findings: [] } });
  assert.match(project.run("run", "verdicts", ...REQUEST, "--key", KEYS.ci.file).stderr, /not asked, since only lead/);
  assert.equal(calls.read("calls"), "");
  assert.match(project.check(...REQUEST).findings[0].help, /^have one of its reviewers run `countersign attest/);
});

Deno.test("a pass that was deleted from the ledger counts all the same, and verify names it", () => {
  const project = withSignedChange();
  editLedger(project, { verdicts: null });
  assert.deepEqual(project.codes(...REQUEST), []);
  assert.match(project.run("ledger", "verify").stderr, /deleted or replaced/);
});

for (const [kind, make] of [["change", withSignedChange], ["rule", withSignedRule]]) {
  Deno.test(`the entry of a ${kind} that is damaged or too large is named with its fault`, () => {
    for (const [text, fault] of [["{", /not a DSSE envelope/], [" ".repeat(LIMITS.entryBytes + 1), /limit of 4 MiB/]]) {
      const project = make();
      const file = /^.*\.json$/m.exec(project.git("ls-tree", "-r", "--name-only", "countersign/ledger"))[0];
      editLedger(project, { [file]: text });
      const { code, stdout, stderr } = project.run("ledger", "verify");
      assert.equal(code, 1);
      assert.match((stdout + stderr).split("\n").filter((line) => line.includes(file)).join(), fault);
    }
  });

  Deno.test(`a partial clone that lacks the entry of a ${kind} says how to fetch it`, () => {
    const project = make();
    project.git("config", "uploadpack.allowFilter", "true");
    const clone = project.clone("--filter=blob:none", "--branch", "main");
    clone.git("switch", "-q", "topic");
    clone.refuses(/partial clone, so fetch the contents/, "check", ...REQUEST);
  });
}
