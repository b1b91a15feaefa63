// What covers a commit, without a forge. The workflows have tests of their own.

import assert from "node:assert/strict";
import { as, counts, KEYS, ledgerConfig, pass, signersOf, squash, withLedger } from "../support/ledger.ts";
import { commitAttested, newKey, Project, ROOT, testBinary, testSlow, testWith } from "../support/project.ts";
import { fc, runs } from "../support/property.ts";
import { callsIn, script } from "../support/reviewer.ts";

const REQUEST = ["--range", "main..topic"];
const AUDIT = ["--range", "main"];
const EVAL = { findings: [{ severity: "major", message: "Runs its input.", file: "b.txt", line: 1 }] };
const NIT = { findings: [{ severity: "minor", message: "A vague name.", file: "b.txt", line: 1 }] };

function reviewWith(project, answer, ...flags) {
  const folder = script(project, { "verdict.standards": answer });
  const result = project.run("run", "verdicts", ...flags.length ? flags : REQUEST, "--key", KEYS.ci.file);
  return { ...result, folder };
}

testSlow("a block, then a fix: the request shows each finding at its line, and the audit shows both rounds", () => {
  const project = withLedger();
  project.commit("Add", { "b.txt": "eval\n" });
  assert.deepEqual(project.codes(...REQUEST), ["verdict_missing"]);
  assert.equal(reviewWith(project, EVAL).code, 1);
  assert.match(
    project.run("check", ...REQUEST, "--format", "github").stdout,
    /^::error file=b.txt,line=1,.*Runs its input/m,
  );

  project.commit("Mend", { "b.txt": "parse\n" });
  const { code, folder } = reviewWith(project, NIT);
  assert.equal(code, 0);
  assert.match(folder.read("verdict.standards.brief1"), /Runs its input/);
  assert.match(
    project.run("check", ...REQUEST, "--format", "github").stdout,
    /^::notice file=b.txt,line=1,.*A vague name/m,
  );
  assert.deepEqual(callsIn(reviewWith(project, EVAL).folder), []);

  const landed = squash(project);
  project.git("branch", "-qD", "topic");
  const clone = project.clone("--no-local");
  const { findings, notes, reviews: [review] } = clone.check("--range", "HEAD", "--strict");
  assert.deepEqual([
    findings,
    review.commit,
    review.late,
    review.earlier[0].findings.map(({ id: _id, lines: _lines, ...rest }) => rest),
  ], [
    [],
    landed,
    false,
    EVAL.findings,
  ]);
  assert.match(notes.join("\n"), /1 change passed, by ci \(1\); 2 rounds found major=1 moderate=0 minor=1/);
  assert.match(clone.ok("ledger", "show"), /^standards: signed\n[^]*earlier: ci[^]*Runs its input/);
  clone.ok("ledger", "verify");
});

testWith(["jq"], "the manual's commands verify an entry with jq and ssh-keygen alone, and refuse an edited one", () => {
  const project = withLedger();
  project.commit("Add", { "b.txt": "ä\n" });
  reviewWith(project, { findings: [{ severity: "minor", message: "Umlaut: ä" }] });
  const section = new Project({}, ROOT).read("docs/ledger.md").split("\n## ").find((text) => text.startsWith("Verify"));
  const commands = /```sh\n([^]*?)```/.exec(section)[1];
  const clone = project.clone();
  assert.match(clone.must("sh", "-ec", commands), /Good "countersign-ledger" signature for ci[^]*Umlaut: ä/);
  const edited = commands.replace(">statement.json", "| sed s/minor/other/ >statement.json");
  assert.notEqual(clone.exec("sh", "-ec", edited).code, 0);
});

testSlow("whichever way requests land, main is green, and one more commit or edit turns it red", async () => {
  const landings = {
    squash,
    merge(project) {
      project.git("switch", "-q", "main");
      project.git("merge", "-q", "--no-ff", "topic");
    },
    rebase(project) {
      project.git("rebase", "-q", "--force-rebase", "main");
      project.git("switch", "-q", "main");
      project.git("merge", "-q", "--ff-only", "topic");
    },
  };
  const commit = fc.record({
    file: fc.constantFrom("src/x", "src/y", "notes"),
    text: fc.nat(2),
    isReviewed: fc.boolean(),
  });
  const request = fc.record({
    commits: fc.array(commit, { minLength: 1, maxLength: 3 }),
    button: fc.constantFrom(...Object.keys(landings)),
  });
  await fc.assert(
    fc.property(fc.array(request, { minLength: 1, maxLength: 3 }), (requests) => {
      const project = withLedger(ledgerConfig("{ name: standards, paths: [src] }"), { "src/x": "", "src/y": "" });
      const attested = () => project.run("attest", "standards", ...REQUEST, ...as("ci"), ...counts());
      for (const [number, { commits, button }] of requests.entries()) {
        project.git("switch", "-qC", "topic", "main");
        for (const [index, { file, text, isReviewed }] of commits.entries()) {
          project.commit("Change", { [file]: `${number} ${index} ${text}\n` });
          if (isReviewed || index === commits.length - 1) attested();
        }
        assert.deepEqual(project.codes(...REQUEST), []);
        landings[button](project);
      }
      assert.deepEqual(project.codes(...AUDIT), []);
      project.commit("Direct", { "src/x": "unreviewed\n" });
      assert.deepEqual(project.codes(...AUDIT), ["verdict_missing"]);
      project.git("reset", "-q", "--soft", "HEAD~");
      project.git("commit", "-q", "--amend", "--no-edit");
      assert.ok(project.codes(...AUDIT).includes("verdict_missing"));
    }),
    runs(6),
  );
});

testSlow("undoing a reviewed change needs a review, and so does bringing it back", () => {
  const project = withLedger();
  project.commit("Add", { "b.txt": "1\n" });
  pass(project);
  const landed = squash(project);
  project.git("revert", "--no-edit", landed);
  assert.deepEqual(project.codes(...AUDIT), ["verdict_missing"]);
  pass(project, "main~..main");
  project.git("switch", "-qC", "topic");
  project.git("cherry-pick", landed);
  assert.match(project.check(...REQUEST).findings[0].message, /belongs to another landing/);
  pass(project);
  squash(project);
  assert.deepEqual(project.codes(...AUDIT), []);
});

Deno.test("a request whose commits undo one another needs no entry, before or after a rebase lands it", () => {
  const project = withLedger();
  project.commit("Try", { "b.txt": "1\n" });
  project.commit("Undo", { "b.txt": null });
  assert.deepEqual(project.codes(...REQUEST), []);
  project.git("branch", "-f", "main");
  const { findings, notes } = project.check(...AUDIT);
  assert.deepEqual([findings, /undo one another/.test(notes)], [[], true]);
});

Deno.test("a signed trailer approves its commit, but passes no request and outweighs no block", () => {
  const project = withLedger();
  const line = project.stage({ "b.txt": "1\n" }).ok("attest", "standards", ...as("ci"), ...counts());
  project.commit(`Add\n\n${line}`);
  assert.deepEqual(project.codes(...REQUEST), ["verdict_missing"]);
  project.git("branch", "-f", "main");
  assert.deepEqual(project.codes(...AUDIT), []);
  project.run("attest", "standards", "--rev", "main", ...as("lead"), ...counts(1));
  assert.deepEqual(project.codes(...AUDIT), ["verdict_blocked"]);
  commitAttested(project, "Unsigned", { "c.txt": "1\n" });
  assert.deepEqual(project.codes("--range", "HEAD~..HEAD"), ["verdict_missing"]);
});

testBinary("with a ledger, the hooks ask for no verdict", () => {
  const project = withLedger();
  project.ok("init", "--hooks");
  project.commit("Add", { "b.txt": "1\n" });
  assert.equal(project.git("log", "-1", "--format=%B"), "Add");
});

Deno.test("no later setting excuses a change of policy that no owner approved", () => {
  const project = withLedger();
  const author = newKey();
  project.git("switch", "-q", "main");
  const signers = signersOf({ ...KEYS, author });
  project.commit("Own it", {
    "countersign.yaml": ledgerConfig("", "owners: [author]"),
    ".countersign/allowed_signers": signers,
  });
  project.edit("countersign.yaml", /$/, "levels: { policy_changed: off, verdict_missing: off }\n").commit("Hide it");
  project.ok("attest", "policy", "--rev", "main", ...as("author", author));
  project.refuses(/--root/, "attest", "policy", "--rev", "main~", ...as("author", author));
  project.ok("check", ...AUDIT, "--write-baseline");
  const errors = project.check(...AUDIT, "--only", "intents").findings.filter(({ level }) => level === "error");
  assert.deepEqual(new Set(errors.map(({ code }) => code)), new Set(["policy_changed"]));
});

testSlow("a revoked key counts nowhere, and a key that an owner approved later can review history again", () => {
  const project = withLedger();
  project.commit("Add", { "b.txt": "1\n" });
  pass(project);
  const landed = squash(project);
  const next = newKey();
  const fingerprint = project.must("ssh-keygen", "-lf", KEYS.ci.file).split(" ")[1];
  project.git("switch", "-qC", "topic");
  project.commit("Replace", {
    "countersign.yaml": ledgerConfig("standards", `owners: [lead], revoked: ["${fingerprint}"]`),
    ".countersign/allowed_signers": signersOf({ ...KEYS, ci: next }),
  });
  pass(project, "main..topic", "lead");
  assert.deepEqual(project.codes(...REQUEST), ["policy_changed", "policy_changed"]);
  project.ok("attest", "policy", ...REQUEST, ...as("lead"));
  assert.deepEqual(project.codes(...REQUEST, "--strict"), []);
  squash(project);
  assert.deepEqual(project.codes(...AUDIT), ["verdict_missing"]);
  assert.match(project.check(...AUDIT).findings[0].message, /the key that signed its review is revoked/);
  project.ok("attest", "standards", "--rev", landed, ...as("ci", next), ...counts());
  assert.equal(project.check(...AUDIT).ok, true);
});

Deno.test("merging main into a branch from before the ledger does not start the ledger anew", () => {
  const project = withLedger();
  project.git("switch", "-q", "main");
  project.commit("Unreviewed", { "b.txt": "1\n" });
  project.git("switch", "-qc", "old", "main~2");
  project.commit("Old", { "c.txt": "1\n" });
  project.git("merge", "-q", "main");
  assert.deepEqual(project.codes("--range", "HEAD"), ["verdict_missing", "verdict_missing"]);
});

Deno.test("a ledger that could let nothing land is refused before it lands", () => {
  for (
    const [reason, config] of [
      [/no owner has a key/, ledgerConfig("standards", "owners: [nobody]")],
      [/needs 2 keys/, ledgerConfig("{ name: standards, reviewers: [ci], approvals: 2 }")],
      [/is kept for the approvals/, ledgerConfig("policy")],
      [/needs a ledger/, "verdicts: { gates: [{ name: standards, approvals: 2 }] }"],
    ]
  ) {
    const project = withLedger();
    project.commit("Change", { "countersign.yaml": config });
    project.refuses(reason, "check", ...REQUEST);
  }
});

Deno.test("a clone without the ledger's branch is told how to fetch it, and a shallow ledger is refused", () => {
  const project = withLedger();
  for (const text of ["1\n", "2\n"]) {
    project.commit("Add", { "b.txt": text });
    pass(project);
  }
  squash(project);
  const clone = project.clone("--single-branch");
  assert.match(clone.check("--range", "HEAD").notes.join(), /countersign ledger fetch/);
  clone.git("fetch", "-q", "--depth=1", "origin", "countersign/ledger:refs/remotes/origin/countersign/ledger");
  clone.refuses(/cuts the ledger's history/, "check", "--range", "HEAD~..HEAD");
});

Deno.test("commits that each passed are green, though together they were blocked", () => {
  const project = withLedger();
  for (const name of ["b.txt", "c.txt"]) {
    project.commit(`Add ${name}`, { [name]: "text\n" });
    pass(project, "topic~..topic");
  }
  project.run("attest", "standards", ...REQUEST, ...as("ci"), ...counts(1));
  assert.deepEqual(project.codes(...REQUEST), ["verdict_blocked"]);
  project.git("switch", "-q", "main");
  project.git("merge", "-q", "--ff-only", "topic");
  assert.deepEqual(project.codes(...AUDIT), []);
});

Deno.test("a push that fast-forwards to a branch which merged main is as green as the audit", () => {
  const project = withLedger();
  project.commit("Add", { "b.txt": "b\n" });
  pass(project);
  project.git("switch", "-qc", "other", "main");
  project.commit("Other", { "c.txt": "c\n" });
  pass(project, "main..other");
  const before = squash(project, "other");
  project.git("switch", "-q", "topic");
  project.git("merge", "-q", "--no-edit", "main");
  project.git("switch", "-q", "main");
  project.git("merge", "-q", "--ff-only", "topic");
  assert.deepEqual([project.codes(...AUDIT), project.codes("--range", `${before}..main`)], [[], []]);
});

testSlow("what a revoked key passed is reviewed again", () => {
  const project = withLedger();
  project.commit("Add", { "b.txt": "b\n" });
  reviewWith(project, NIT);
  const landed = squash(project);
  const next = newKey();
  const [, fingerprint] = project.must("ssh-keygen", "-lf", KEYS.ci.file).split(" ");
  project.commit("Revoke", {
    "countersign.yaml": ledgerConfig("standards", `owners: [lead], revoked: ["${fingerprint}"]`),
    ".countersign/allowed_signers": signersOf({ ...KEYS, ci: next }),
  });
  project.ok("attest", "policy", "--rev", "main", ...as("lead"));
  const folder = script(project, { "verdict.standards": NIT });
  project.ok("run", "verdicts", "--rev", landed, "--key", next.file);
  project.ok("run", "verdicts", "--rev", "main", "--key", next.file);
  assert.deepEqual([callsIn(folder).length, project.codes(...AUDIT)], [2, []]);
  assert.match(project.check(...AUDIT).notes.join(), /is revoked, so what it signed is left out: 1 entry/);
});
