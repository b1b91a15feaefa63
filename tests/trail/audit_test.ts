// The answer that an auditor gets, and its exceptions.

import assert from "node:assert/strict";
import { parse as parseCsv } from "csv-parse/sync";
import { auditedProject } from "../support/audited.ts";
import { as, counts, KEYS, ledgerConfig, pass, signersOf, squash, withLedger } from "../support/ledger.ts";
import { newKey, Project, testSlow } from "../support/project.ts";
import { script } from "../support/reviewer.ts";

const auditIn = (project, ...flags) => JSON.parse(project.run("report", "--format", "json", ...flags).stdout);
const kindsIn = ({ changes }) =>
  Object.fromEntries(changes.map(({ title, exceptions }) => [title, exceptions.map(({ kind }) => kind)]));
const waive = (project, ...change) =>
  project.ok("waive", "standards", ...change, "--reason", "An outage.", ...as("lead"));

function branch(project, name) {
  project.git("switch", "-qC", name, "main");
  return project.commit(name, { [`${name}.txt`]: `${name}\n` });
}

testSlow("each change is in one group, and the table has the same exceptions", () => {
  const project = auditedProject();
  const audit = auditIn(project);
  assert.deepEqual(kindsIn(audit), {
    "Sneak": ["never reviewed"],
    "@Late": ["merged before its review"],
    "Hurry": ["never reviewed", "waived"],
    "Squash topic": ["files not read"],
  });
  assert.deepEqual(audit.summary, { changes: 4, reviewed_before_landing: 0, exceptions: 4 });
  const rows = parseCsv(project.run("report", "--format", "csv").stdout, { columns: true });
  assert.equal(rows.find(({ title }) => title === "Hurry").exceptions, "never reviewed\nwaived");

  const [first, second] = audit.changes.at(-1).story;
  assert.deepEqual([first.findings[0].fate, second.new_titles, second.changed_files], ["fixed", ["Mend"], [
    "logo.png",
    "src/a.txt",
  ]]);
  assert.deepEqual(audit.reviewers, [{
    gate: "standards",
    model: "ci",
    requests: 1,
    rounds: 2,
    blocks: 1,
    fixed: 1,
    withdrawn: 0,
    overruled: 0,
    cost_usd: null,
  }]);
  assert.equal(auditIn(project, "--from", "2099-04-01", "--to", "2099-06-30").summary.changes, 2);
});

testSlow("no later review or waiver erases how a change landed", () => {
  const project = withLedger(ledgerConfig("{ name: standards, approvals: 2 }"));
  const late = (name) => project.run("attest", "standards", "--rev", "HEAD", ...as(name), ...counts());
  branch(project, "good");
  for (const name of ["ci", "second"]) pass(project, "main..good", name);
  squash(project, "good");

  branch(project, "hotfix");
  waive(project, "--range", "main..hotfix");
  squash(project, "hotfix");
  for (const name of ["ci", "second"]) late(name);

  branch(project, "short");
  pass(project, "main..short");
  squash(project, "short");
  late("second");

  branch(project, "blocked");
  project.run("attest", "standards", "--range", "main..blocked", ...as("second"), ...counts(1));
  squash(project, "blocked");
  waive(project, "--rev", "HEAD");

  project.env.GIT_AUTHOR_NAME = "Lead";
  branch(project, "own");
  for (const name of ["ci", "lead"]) pass(project, "main..own", name);
  squash(project, "own");
  branch(project, "excused");
  waive(project, "--range", "main..excused");
  squash(project, "excused");

  const audit = auditIn(project);
  assert.ok(audit.ok);
  assert.deepEqual(kindsIn(audit), {
    "Squash good": [],
    "Squash hotfix": ["waived"],
    "Squash short": ["too few approvals"],
    "Squash blocked": ["landed while blocked", "waived"],
    "Squash own": ["approved by its own author"],
    "Squash excused": ["waived", "waived by its own author"],
  });
  assert.match(
    audit.changes.find(({ title }) => title === "Squash hotfix").exceptions[0].why,
    /An outage.*Afterwards, on .* passed it/,
  );
  assert.equal(audit.summary.reviewed_before_landing, 1);
});

testSlow("a block belongs to its own request, though another changes the same file", () => {
  const project = withLedger();
  const major = { severity: "major", message: "No.", file: "a.txt", line: 1 };
  script(project, {
    "verdict.standards.1": { findings: [major] },
    "verdict.standards.2": { findings: [] },
    "verdict.standards.3": { findings: [] },
  });
  const review = (name, number) =>
    project.run("run", "verdicts", "--range", `main..${name}`, "--request", number, ...as("ci"));
  project.edit("a.txt", "line 1\n", "bad\n").commit("One");
  review("topic", "1");
  project.git("switch", "-qc", "other", "main");
  project.edit("a.txt", "line 30\n", "fine\n").commit("Two");
  review("other", "2");
  squash(project, "other");
  project.git("switch", "-q", "topic");
  project.edit("a.txt", "bad\n", "good\n").commit("Mend");
  review("topic", "1");
  squash(project);
  const { changes, reviewers: [{ blocks, rounds, requests }] } = auditIn(project);
  assert.deepEqual(changes.map(({ request, story }) => [request, story.length]).sort(), [["1", 2], ["2", 1]]);
  assert.deepEqual([blocks, rounds, requests], [1, 3, 2]);
});

testSlow("it says who could sign from when to when, and a kept branch is audited too", () => {
  const project = withLedger(ledgerConfig("standards", 'owners: [lead], branches: ["release/*"]'));
  project.env.GIT_COMMITTER_DATE = "2099-02-01T00:00:00Z";
  project.commit("Replace", { ".countersign/allowed_signers": signersOf({ ...KEYS, second: newKey() }) });
  pass(project);
  project.ok("attest", "policy", "--range", "main..topic", ...as("lead"));
  squash(project);
  project.git("switch", "-qc", "release/1");
  project.commit("Unreviewed", { "b.txt": "b\n" });
  project.git("switch", "-q", "main");

  const { ok, signers, changes, branches, policy } = auditIn(project);
  assert.deepEqual([ok, branches.map(({ name }) => name)], [false, ["main", "release/1"]]);
  assert.deepEqual(changes.map(({ branch, exceptions }) => [branch, exceptions.length]).sort(), [["main", 0], [
    "release/1",
    1,
  ]]);
  assert.deepEqual(signers.filter(({ name }) => name === "second").map(({ from, to }) => [from.approval, to?.time]), [
    ["the root of trust, which needs no approval", "2099-02-01T00:00:00.000Z"],
    ["approved by lead", undefined],
  ]);
  assert.deepEqual(policy.map(({ approval }) => approval), [
    "the root of trust, which needs no approval",
    "approved by lead",
  ]);
  assert.equal(auditIn(project, "--from", "2099-03-01").signers.filter(({ name }) => name === "second").length, 1);

  const without = project.clone("--single-branch");
  assert.ok(
    without.check("--range", "HEAD").findings.every(({ help }) =>
      help.includes("countersign ledger fetch") && !help.includes("attest")
    ),
  );
});

testSlow("the commands on the page write its bytes again, after the branch and the ledger have moved", () => {
  const origin = auditedProject();
  const out = new Project();
  origin.clone().run("report", "--from", "2099-04-01", "--output", out.path("audit.html"));
  const html = out.read("audit.html");
  origin.ok("attest", "standards", "--rev", "HEAD", ...as("ci"), ...counts());
  origin.commit("Later", { "later.txt": "later\n" });
  const { repeat } = JSON.parse(/type="application\/json">(.*?)<\/script>/s.exec(html)[1]);
  const again = new Project();
  again.sh(`git clone -q file://${origin.dir} clone && cd clone && ${repeat.join(" && ")}`);
  assert.ok(again.read("audit.html") === html);
});

Deno.test("a review that is called a request's, of what has landed already, is late, and joins no changes", () => {
  const project = withLedger();
  project.git("switch", "-q", "main");
  for (const name of ["one", "two"]) project.commit(name, { [`${name}.txt`]: name });
  project.ok("attest", "standards", "--range", "main~2..main", "--request", "1", ...as("ci"), ...counts());
  assert.deepEqual(kindsIn(auditIn(project)), { one: ["merged before its review"], two: ["merged before its review"] });
});

Deno.test("a change that `since` excuses is still an exception, and one that was reverted has its own row", () => {
  const project = withLedger();
  project.git("switch", "-q", "main");
  project.commit("Sneak", { "b.txt": "b\n" });
  const undone = project.commit("Undo", { "b.txt": null });
  assert.deepEqual(auditIn(project).rows.map(({ title }) => title).slice(0, 2), ["Undo", "Sneak"]);
  project.commit("Excuse", {
    "countersign.yaml": ledgerConfig().replace("verdicts:", `verdicts:\n  since: ${undone}`),
  });
  assert.deepEqual(kindsIn(auditIn(project)).Sneak, ["never reviewed"]);
});
