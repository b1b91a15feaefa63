// Where requests, branches and people meet, through the commands. tests/coverage holds the rules themselves.

import assert from "node:assert/strict";
import { STATEMENT_TYPE } from "../../lib/ledger/entry.ts";
import { LIMITS } from "../../lib/runtime/limits.ts";
import { seal } from "../../lib/signing/envelope.ts";
import { LEDGER_NAMESPACE } from "../../lib/signing/namespaces.ts";
import { as, counts, KEYS, ledgerConfig, pass, signersOf, squash, withLedger } from "../support/ledger.ts";
import { newKey, Project, testSlow } from "../support/project.ts";
import { callsIn, script } from "../support/reviewer.ts";

const REQUEST = ["--range", "main..topic"];
const AUDIT = ["--range", "main"];
const SIGNERS = ".countersign/allowed_signers";
const BLOCK = { findings: [{ severity: "major", message: "It loses data." }] };
const PASS = { findings: [] };

function withRequest(config, files) {
  const project = withLedger(config, files);
  project.commit("Add", { "b.txt": "1\n" });
  return project;
}

function review(project, answer, ...flags) {
  const folder = script(project, { "verdict.standards": answer });
  const signer = flags.includes("--entries") ? [] : ["--key", KEYS.ci.file];
  return { ...project.run("run", "verdicts", ...flags, ...signer), folder };
}

const add = (project, file, ...flags) => project.run("ledger", "add", file, ...flags, "--key", KEYS.ci.file);
const outside = () => new Project().path("entries.json");

function statementsIn(project) {
  return project.git("ls-tree", "-r", "--name-only", "countersign/ledger", "verdicts").split("\n")
    .map((file) => JSON.parse(atob(JSON.parse(project.git("show", `countersign/ledger:${file}`)).payload)));
}

testSlow("an entry says its commit, its branch and what it saw, and --target names another branch", () => {
  const project = withRequest();
  const [head, tip] = ["topic", "main"].map((name) => project.git("rev-parse", name));
  project.git("branch", "release", "main");
  const waiver = ["waive", "standards", ...REQUEST, ...as("lead"), "--reason", "Old"];
  assert.match(project.run(...waiver, "--target", "release").stderr, /it is for the branch release/);
  const [{ subject, predicate }] = statementsIn(project);
  assert.equal(subject[0].digest.gitCommit, head);
  assert.deepEqual([predicate.target, predicate.to_default, predicate.by], ["release", false, "person"]);
  assert.deepEqual(predicate.seen, [{ branch: "release", commit: tip }, { branch: "main", commit: tip }]);
  assert.match(project.check(...REQUEST).findings[0].message, /was given for release/);
  assert.deepEqual(project.codes("--range", "release..topic"), []);
});

testSlow("the remedy for a lost key is a new root, which each output names", () => {
  const project = withLedger();
  const key = newKey();
  project.git("switch", "-q", "main");
  const root = project.commit("A new key", { [SIGNERS]: signersOf({ ...KEYS, lead: key }) });
  project.refuses(new RegExp(`--root ${root.slice(0, 10)}`), "attest", "policy", "--rev", "main", ...as("lead", key));
  project.commit("Add", { "b.txt": "1\n" });
  pass(project, "main~..main");
  assert.ok(project.codes(...AUDIT).includes("policy_changed"));
  assert.deepEqual(project.codes(...AUDIT, "--root", root), []);
  for (const format of ["text", "json", "sarif", "github", "junit"]) {
    const { stdout, stderr } = project.run("check", ...AUDIT, "--root", root, "--format", format);
    assert.ok((stdout + stderr).includes(root), format);
  }
  for (
    const command of [["report", "--format", "json"], ["report", "--format", "csv"], ["blame", "b.txt"], [
      "ledger",
      "show",
    ]]
  ) {
    const { stdout, stderr } = project.run(...command, "--root", root);
    assert.ok((stdout + stderr).includes(`trust begins at ${root}`), String(command));
  }
  project.env.COUNTERSIGN_ROOT = root;
  assert.deepEqual(project.codes(...AUDIT), []);
  project.refuses(/has no ledger/, "check", ...AUDIT, "--root", "main~3");
  project.git("switch", "-q", "topic");
  project.refuses(/not on the first-parent line/, "check", ...AUDIT, "--root", project.commit("Aside"));
});

Deno.test("a request has only its own rounds, though another is blocked on the same file", () => {
  const project = withRequest();
  review(project, BLOCK, ...REQUEST, "--request", "1");
  project.git("switch", "-qc", "other", "main");
  project.commit("Add too", { "b.txt": "2\n" });
  const { folder } = review(project, PASS, "--range", "main..other", "--request", "2");
  assert.doesNotMatch(folder.read("verdict.standards.brief1"), /loses data/);
  squash(project, "other");
  assert.deepEqual(project.check(...AUDIT).reviews.map(({ earlier }) => earlier), [[]]);
});

Deno.test("a script that a gate's own reviewer names is policy", () => {
  const gate = "{ name: standards, reviewer: { command: [sh, ci/review.sh] } }";
  const project = withLedger(ledgerConfig(gate), { "ci/review.sh": "exit 1\n" });
  project.commit("Soften", { "ci/review.sh": "exit 0\n" });
  pass(project);
  assert.deepEqual(project.codes(...REQUEST), ["policy_changed"]);
});

testSlow("version 2 makes every workflow and .gitattributes policy", () => {
  for (const version of [1, 2]) {
    for (const file of [".github/workflows/build.yml", "src/.gitattributes"]) {
      const project = withLedger(`version: ${version}\n${ledgerConfig()}`);
      project.commit("Add", { [file]: "# Nothing yet\n" });
      pass(project);
      assert.deepEqual(project.codes(...REQUEST), version === 2 ? ["policy_changed"] : []);
    }
  }
});

testSlow("an entries file keeps what it holds, and no other file is replaced", () => {
  const project = withRequest();
  const file = outside();
  review(project, BLOCK, ...REQUEST, "--entries", file);
  const again = review(project, PASS, ...REQUEST, "--entries", file);
  assert.deepEqual([again.code, callsIn(again.folder)], [1, []]);
  project.write({ "notes.txt": "Mine\n" });
  project.refuses(/does not hold entries/, "run", "verdicts", ...REQUEST, "--entries", "notes.txt");
  project.refuses(/takes a file's name/, "run", "verdicts", ...REQUEST, "--entries", "-");
  assert.equal(project.read("notes.txt"), "Mine\n");

  project.git("switch", "-qc", "other", "main");
  project.commit("Other", { "c.txt": "1\n" });
  review(project, PASS, "--range", "main..other", "--entries", file);
  assert.match(add(project, file, "--range", "main..other").stderr, /left out.*major=1/);
  assert.match(add(project, file, ...REQUEST).stdout, /^added [^\n]*major=1[^\n]*\n$/);
  assert.deepEqual([project.codes(...REQUEST), project.codes("--range", "main..other")], [["verdict_blocked"], []]);
});

testSlow("after a force push between the two jobs, a block is still signed, and a pass is not", () => {
  for (const [answer, code] of [[BLOCK, "verdict_blocked"], [PASS, "verdict_missing"]]) {
    const project = withRequest();
    const flags = ["--range", `main..${project.git("rev-parse", "topic")}`, "--request", "7"];
    const file = outside();
    review(project, answer, ...flags, "--entries", file);
    const signing = project.clone("--no-local", "--single-branch", "--branch", "main");
    assert.equal(add(signing, file, ...flags).code, 0);
    signing.git("fetch", "-q", "origin", "topic:topic");
    assert.deepEqual(signing.codes(...REQUEST), [code]);
  }
});

Deno.test("no person's word is taken from a file", () => {
  const project = withRequest();
  const file = outside();
  review(project, PASS, ...REQUEST, "--entries", file);
  const written = JSON.parse(Deno.readTextFileSync(file));
  const witness = { name: "ci", link: "", writes: true, bot: false };
  for (const edit of [{ witness }, { by: "person" }, { kind: "withdrawal" }, { kind: "overruling" }]) {
    Deno.writeTextFileSync(file, JSON.stringify({ ...written, entries: [{ ...written.entries[0], ...edit }] }));
    assert.match(add(project, file, ...REQUEST).stderr, /nothing was added/);
  }
  assert.deepEqual(project.codes(...REQUEST), ["verdict_missing"]);
});

testSlow("a review that is too long for an entry is recorded with its counts and its worst findings", () => {
  const project = withRequest();
  const long = Array.from(
    { length: 800 },
    (_, index) => ({ severity: "minor", message: `${index} ${"long ".repeat(800)}` }),
  );
  const file = outside();
  assert.equal(review(project, { findings: [...long, ...BLOCK.findings] }, ...REQUEST, "--entries", file).code, 1);
  assert.equal(add(project, file, ...REQUEST).code, 0);
  const { findings: [found], reviews: [{ entries: [entry] }] } = project.check(...REQUEST);
  assert.match(found.message, /loses data/);
  assert.ok(entry.minor === 800 && entry.findings.length < 800);
});

testSlow("an entry or a commit of the ledger that git cannot read is one line and status 2", () => {
  for (
    const object of [
      (project) => /^\S+ blob (\S+)/.exec(project.git("ls-tree", "-r", "countersign/ledger", "verdicts"))[1],
      (project) => project.git("rev-parse", "countersign/ledger"),
    ]
  ) {
    const project = withRequest();
    review(project, BLOCK, ...REQUEST);
    const id = object(project);
    project.write({ [`.git/objects/${id.slice(0, 2)}/${id.slice(2)}`]: null });
    for (
      const command of [["check", ...REQUEST], ["ledger", "verify"], [
        "run",
        "verdicts",
        ...REQUEST,
        "--key",
        KEYS.ci.file,
      ]]
    ) {
      const { code, stderr } = project.run(...command);
      assert.deepEqual([code, stderr.trimEnd().split("\n").length], [2, 1], stderr);
    }
  }
});

Deno.test("a bare mirror is audited as a clone is", () => {
  const project = withRequest();
  pass(project);
  squash(project);
  assert.deepEqual(project.clone("--mirror").codes("--range", "HEAD"), []);
  project.commit("Direct", { "c.txt": "1\n" });
  const mirror = project.clone("--mirror");
  assert.deepEqual(mirror.codes("--range", "HEAD"), ["verdict_missing"]);
  mirror.ok("ledger", "verify");
});

testSlow("a request that takes back what a round saw is recorded without a review, and then lands green", () => {
  const project = withRequest();
  review(project, BLOCK, ...REQUEST);
  project.git("revert", "--no-edit", "HEAD");
  assert.deepEqual(project.codes(...REQUEST), ["verdict_missing"]);
  const file = outside();
  assert.deepEqual(callsIn(review(project, BLOCK, ...REQUEST, "--entries", file).folder), []);
  assert.match(add(project, file, ...REQUEST).stdout, /all of it is undone/);
  assert.deepEqual(project.codes(...REQUEST), []);
  project.git("branch", "-f", "main");
  assert.deepEqual(project.codes(...AUDIT), []);
});

Deno.test("a review that is signed after its change landed is late, by a landing entry or else by the committer's date", async () => {
  const project = withRequest();
  const file = outside();
  review(project, PASS, ...REQUEST, "--request", "1", "--entries", file);
  project.env.GIT_COMMITTER_DATE = "2020-01-01T00:00:00Z";
  const last = squash(project);
  add(project, file, ...REQUEST, "--request", "1");
  const audit = project.check(...AUDIT);
  assert.deepEqual([audit.ok, audit.reviews[0].late], [true, true]);
  assert.match(audit.notes.join("\n"), /committer's date/);

  const facts = { kind: "landing", branch: "main", first: last, last, request: "1", author: null, landed_by: null };
  const predicate = { ...facts, landed_at: "2099-01-01T00:00:00Z", reviewer: "ci" };
  const statement = { _type: STATEMENT_TYPE, predicateType: "urn:countersign:ledger:landing:v1", predicate };
  const { text } = await seal(statement, LEDGER_NAMESPACE, { file: KEYS.ci.file, env: Deno.env });
  project.git("switch", "-q", "countersign/ledger");
  project.commit("Record", { [`landings/${last.slice(0, 2)}/${last.slice(2)}-1.json`]: text });
  project.git("switch", "-q", "main");
  const [{ late, landing }] = project.check(...AUDIT).reviews;
  assert.deepEqual([late, landing], [false, predicate]);
  assert.match(project.run("ledger", "verify").stderr, /ok: read 2 entries/);
});

testSlow("a request that is too long to rebase is told so", () => {
  const project = withLedger();
  project.must("sh", "-c", `for n in $(seq ${LIMITS.runCommits + 1}); do echo $n >a.txt; git commit -qam Bump; done`);
  pass(project);
  assert.match(project.check(...REQUEST).notes.join("\n"), /squash or merge this request: it has over 250 commits/);
});

Deno.test("a waiver that could not help is refused, with the reason", () => {
  const project = withLedger();
  project.git("switch", "-q", "main");
  project.commit("Add", { "b.txt": "1\n" });
  project.refuses(
    /before the ledger's root/,
    "waive",
    "standards",
    "--range",
    "main~2..main~",
    ...as("lead"),
    "--reason",
    "Old",
  );
  project.refuses(/only an owner/, "waive", "standards", "--rev", "main", ...as("second"), "--reason", "Mine");
  project.ok("attest", "standards", "--rev", "main", ...as("second"), ...counts());
});

Deno.test("--target takes a branch by any of its names, and refuses one that is not there", () => {
  const project = withRequest();
  project.git("update-ref", "refs/remotes/origin/release/1", "main");
  project.git("remote", "add", "origin", project.dir);
  const waiver = ["waive", "standards", ...REQUEST, ...as("lead"), "--reason", "Old", "--target"];
  project.refuses(/names no branch/, ...waiver, "relaese/1");
  project.ok(...waiver, "origin/release/1");
  assert.deepEqual(project.codes(...REQUEST, "--target", "release/1"), []);
});

Deno.test("what landed unreviewed, and was then blocked in another request, is not asked about again", () => {
  const project = withLedger(ledgerConfig("standards", "owners: [lead], branches: [topic]"));
  project.commit("Direct", { "b.txt": "1\n" });
  review(project, BLOCK, ...REQUEST, "--request", "1");
  assert.match(project.check("--range", "topic").findings[0].help, /waive standards --rev \w+ --target topic/);
  const again = review(project, PASS, "--rev", "topic");
  assert.deepEqual([again.code, callsIn(again.folder)], [1, []]);
});

testSlow("the commits of a rebased request are shown with its own review, once", () => {
  const project = withRequest();
  review(project, PASS, ...REQUEST, "--request", "1");
  const land = () => {
    project.git("rebase", "-q", "--force-rebase", "main");
    project.git("branch", "-f", "main");
  };
  squash(project);
  for (const [id, last] of [["2", []], ["3", [{ "d.txt": "1\n" }]]]) {
    project.git("switch", "-qC", "topic", "main");
    project.commit("Try", { "c.txt": `${id}\n` });
    review(project, BLOCK, ...REQUEST, "--request", id);
    for (const files of [{ "c.txt": null }, ...last]) project.commit("Go on", files);
    review(project, PASS, ...REQUEST, "--request", id);
    project.env.GIT_COMMITTER_DATE = `2099-01-0${id}T00:00:00Z`;
    land();
  }
  const shown = project.check(...AUDIT).reviews.map((
    { state, entries, carried },
  ) => [state, entries[0]?.request, carried.length]);
  assert.deepEqual(shown, [["signed", "1", 0], ["empty", undefined, 1], ["signed", "3", 2]]);
});
