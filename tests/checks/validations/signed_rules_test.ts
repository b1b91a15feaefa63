import assert from "node:assert/strict";
import { as, KEYS, ledgerConfig, signersOf, squash, withLedger } from "../../support/ledger.ts";
import { newKey, testSlow } from "../../support/project.ts";
import { callsIn, script } from "../../support/reviewer.ts";

const CODE = "LIMIT = 1\n# {anchor}`r`\ndef f():\n    return LIMIT\n";
const FILES = {
  "spec.md": "{anchor}`r` It holds.\n",
  "a.py": CODE,
  "test_a.py": "# {test}`r`\ndef test_f():\n    assert 1\n",
};
const answer = (...requested_edits) => ({
  "validation.r": { reviewer: "scripted", report: "Scripted.", requested_edits },
});
const RANGE = ["--range", "main..topic"];

function team() {
  const project = withLedger(ledgerConfig("", "required: [validations]"), FILES);
  project.commit("Edit", { "a.py": CODE.replace("1", "2") });
  return project;
}

const review = (project, ...flags) => project.run("run", "validations", ...RANGE, ...flags.length ? flags : as("ci"));
const codesOf = (project, ...flags) =>
  JSON.parse(project.run("check", "--format", "json", ...flags).stdout).findings.map(({ code }) => code);

testSlow("only a fresh signed record passes a rule, and any such one will do", () => {
  const project = team();
  project.ok("review", "start", "r");
  project.write({ "answer.json": JSON.stringify(answer()["validation.r"]) });
  project.ok("review", "record", "r", "answer.json");
  assert.deepEqual(codesOf(project, ...RANGE), ["validation_missing"]);
  project.git("clean", "-fdq");

  const calls = script(project, answer());
  assert.equal(review(project).code, 0);
  assert.equal(project.git("status", "--porcelain"), "");
  assert.deepEqual(codesOf(project, ...RANGE), []);
  project.write({ "a.py": CODE.replace("1", "3") });
  project.git("add", "-A");
  assert.deepEqual(codesOf(project, "--staged"), []);
  project.commit("Edit again");
  assert.match(project.run("check", ...RANGE).stderr, /uses `LIMIT`, which changed\n[^]*-LIMIT = 2/);
  review(project);

  project.git("revert", "--no-edit", "HEAD");
  project.commit(
    "Rename",
    Object.fromEntries(Object.keys(FILES).map((path) => [path, project.read(path).replace("`r`", "`s`")])),
  );
  squash(project);
  const next = newKey();
  project.commit("Replace the key", { ".countersign/allowed_signers": signersOf({ ...KEYS, ci: next }) });
  assert.deepEqual(codesOf(project, "--only", "validations"), []);
  assert.equal(callsIn(calls).length, 2);
  project.ok("ledger", "verify");
});

Deno.test("a signed request for edits is not asked again, nor cleared by deleting it", () => {
  const project = team();
  script(project, answer("Test the limit."));
  assert.equal(review(project).code, 1);
  project.git("switch", "-q", "countersign/ledger");
  project.git("rm", "-rq", "validations");
  project.git("commit", "-qm", "Tidy");
  project.git("switch", "-q", "topic");
  const calls = script(project, answer());
  assert.equal(review(project).code, 1);
  assert.deepEqual([callsIn(calls), codesOf(project, ...RANGE)], [[], ["validation_edits_requested"]]);
});

testSlow("the job with the key signs only a review of the tip, on the base's terms", async () => {
  const project = team();
  const folder = script(project, answer());
  review(project, "--entries", folder.path("entries"));
  const add = () => project.run("ledger", "add", folder.path("entries"), ...RANGE, "--key", KEYS.ci.file);
  const honest = folder.read("entries");
  folder.write({ entries: honest.replace(/"digest": "[^"]{24}"/, '"digest": "other"') });
  assert.match((await add()).stderr, /is not a review of that rule as the tip has it/);
  folder.write({ entries: honest });
  assert.match((await add()).stdout, /added a validation of r/);
  assert.match((await add()).stdout, /nothing to add/);
  assert.deepEqual(codesOf(project, ...RANGE), []);

  project.commit("Trust myself", {
    "a.py": CODE.replace("1", "4"),
    ".countersign/allowed_signers": signersOf({ me: KEYS.second }),
  });
  assert.match((review(project, ...as("me", KEYS.second))).stderr, /would count for nothing/);
});

testSlow("under version 2, an owner must agree to drop a rule with an objection, or one of its markers", () => {
  const second = "# {anchor}`r`\ndef g():\n    return 2\n";
  for (const [version, dropped] of [[1, { "b.py": null }], [2, { "b.py": null }], [2, { "spec.md": "Nothing.\n" }]]) {
    const config = `version: ${version}\n${ledgerConfig("", "owners: [lead], required: [validations]")}`;
    const project = withLedger(config, { ...FILES, "b.py": second });
    project.commit("Edit", { "a.py": CODE.replace("1", "2") });
    script(project, answer("Mend g."));
    assert.equal(review(project).code, 1);
    project.commit("Drop it", dropped);
    script(project, answer());
    review(project);
    assert.equal(codesOf(project, ...RANGE).includes("policy_changed"), version === 2);
    project.ok("attest", "policy", ...RANGE, ...as("lead"));
    assert.ok(!codesOf(project, ...RANGE).includes("policy_changed"));
  }
});

testSlow("an objection that stands on main needs an owner to drop its rule, and none to mend its code", () => {
  const config = `version: 2\n${ledgerConfig("", "owners: [lead], required: [validations]")}`;
  for (
    const [edits, files, needsOwner] of [
      [["Mend f."], { "spec.md": "Nothing.\n" }, true],
      [["Mend f."], { "a.py": CODE.replace("1", "3") }, false],
      [[], { "spec.md": "Nothing.\n" }, false],
    ]
  ) {
    const project = withLedger(config, FILES);
    project.commit("Edit", { "a.py": CODE.replace("1", "2") });
    script(project, answer(...edits));
    review(project);
    squash(project);
    project.git("switch", "-qC", "topic");
    project.commit("Later", files);
    assert.equal(codesOf(project, ...RANGE).includes("policy_changed"), needsOwner);
  }
});

Deno.test("an owner can overrule an objection, until the code changes", () => {
  const project = withLedger(ledgerConfig("", "required: [validations], owners: [lead]"), FILES);
  project.commit("Edit", { "a.py": CODE.replace("1", "2") });
  script(project, answer("Test it."));
  review(project);
  const overrule = (rule) => ["overrule", rule, ...RANGE, "--reason", "It is tested by hand."];
  project.refuses(/only one of ledger.owners/, ...overrule("r"), ...as("second"));
  project.refuses(/no rule whose signed review requests edits/, ...overrule("other"), ...as("lead"));
  project.ok(...overrule("r"), ...as("lead"));
  assert.match(project.run("check", ...RANGE).stderr, /validation_excused: r: lead overruled .*tested by hand[^]*^ok/m);
  project.commit("Edit again", { "a.py": CODE.replace("1", "3") });
  assert.deepEqual(codesOf(project, ...RANGE), ["validation_stale"]);
});

testSlow("a rule is reviewed on the merge of its request, also when the target moves on before it is signed", () => {
  const project = team();
  project.git("switch", "-q", "main");
  project.commit("Another test", { "test_a.py": FILES["test_a.py"].replace("1", "2") });
  const entries = script(project, answer()).path("entries.json");
  assert.equal(review(project, "--entries", entries).code, 0);
  project.commit("And another", { "test_a.py": FILES["test_a.py"].replace("1", "3") });
  project.ok("ledger", "add", entries, ...RANGE, "--key", KEYS.ci.file);
  assert.deepEqual(codesOf(project, ...RANGE), ["validation_stale"]);
  review(project);
  squash(project);
  assert.deepEqual(codesOf(project), []);
});
