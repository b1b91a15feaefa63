// A range is a before and an after, judged by the policy of its base.

import assert from "node:assert/strict";
import { PLAN, planFiles } from "../support/plan.ts";
import { accept, attest, commitAttested, newKey, Project, testBinary, testSlow } from "../support/project.ts";
import { ruleFiles } from "../support/rules.ts";

const GATE = "verdicts:\n  gates: [standards]\n";
const TYPED = "Reviewed-standards: reviewer=bot major=0 moderate=0 minor=0 token=1";
const RANGE = ["--range", "main..topic"];

/** A reviewed rule and a plan on main, with the branch `topic` checked out. */
function onTopic(config = "version: 1\n") {
  const project = accept(
    Project.repo({ ...ruleFiles("a"), ...planFiles(), ...config && { "countersign.yaml": config } }),
    "a",
  );
  project.commit("Review");
  project.git("switch", "-qc", "topic");
  return project;
}

const breakRule = (project) => project.edit("src/a.sql", "1", "2");
const errorsOf = (project, ...flags) =>
  project.check(...flags).findings.filter(({ level }) => level === "error").map(({ code }) => code);

testSlow("a range is judged at its tip, whatever is checked out, unless --rev or --staged says otherwise", () => {
  const project = onTopic();
  breakRule(project).commit("Break");
  project.git("switch", "-q", "main");
  assert.deepEqual(project.codes(...RANGE), ["validation_stale"]);
  assert.deepEqual([project.codes(...RANGE, "--rev", "main"), project.codes(...RANGE, "--staged")], [[], []]);
});

Deno.test("where the tip is HEAD the work tree is judged, and a note says when it differs", () => {
  const project = onTopic();
  breakRule(project).commit("Break");
  assert.doesNotMatch(project.check(...RANGE).notes.join(), /differs/);
  const { findings, notes } = project.edit("src/a.sql", "2", "1").check(...RANGE);
  assert.deepEqual(findings, []);
  assert.match(notes.join(), /differs from HEAD \(src\/a.sql\)/);
});

Deno.test("under pull_request_target the request's files are judged, and an empty range is refused", () => {
  const project = onTopic();
  const sha = breakRule(project).commit("Break");
  project.git("switch", "-q", "main");
  const pull_request = { base: { sha: project.git("rev-parse", "main"), ref: "main" }, head: { sha } };
  const event = new Project({ event: JSON.stringify({ pull_request }) }).path("event");
  project.env = { GITHUB_EVENT_NAME: "pull_request_target", GITHUB_EVENT_PATH: event };
  assert.deepEqual(project.codes("--range", "auto"), ["validation_stale"]);
  project.refuses(/is empty, though this run is for a request/, "check", "--range", "main..HEAD");
});

Deno.test("what main gained or lost after the branch was made is not the branch's doing", () => {
  const project = onTopic();
  project.commit("Unrelated", { note: "1" });
  project.git("switch", "-q", "main");
  accept(project.write({ ...ruleFiles("b"), [PLAN]: null }), "b").commit("Add a rule, drop the plan");
  project.git("switch", "-q", "topic");
  assert.deepEqual(project.codes(...RANGE), []);
  project.git("merge", "-q", "main");
  assert.deepEqual(project.codes(...RANGE), []);
  project.git("reset", "-q", "--hard", "HEAD^");
  project.git("merge", "-q", "-s", "ours", "main");
  assert.deepEqual(project.codes(...RANGE), ["anchor_removed"]);
});

for (const config of ["version: 1\n", null]) {
  Deno.test(`no setting of the range hides what it broke, ${config ? "with" : "without"} a config at the base`, () => {
    const hidings = [
      (project) => project.write({ "countersign.yaml": "validations: { exclude: [spec, src, tests], dir: other }\n" }),
      (project) => project.write({ "countersign.yaml": "validations: { specs: docs, dir: other }\n", "docs/a.md": "" }),
      (project) => project.write({ "countersign.yaml": "levels: { validation_stale: off, policy_changed: off }\n" }),
      (project) => project.write({ "countersign.yaml": "{}\n" }).ok("check", "--write-baseline"),
    ];
    for (const hide of hidings) {
      const project = breakRule(onTopic(config));
      hide(project);
      project.commit("Hide");
      const codes = project.codes(...RANGE, "--only", "validations");
      assert.ok(codes.includes("validation_stale") && codes.includes("policy_changed"), `${hide}: ${codes}`);
    }
    const project = onTopic(config).edit(`${PLAN}/issues/i.yaml`, /$/, "started_at: 2026-03-02\n");
    project.commit("Hide", { "countersign.yaml": "intents: { dir: other }\n", "other/README.md": "" });
    assert.deepEqual(errorsOf(project, ...RANGE).sort(), ["blocker_removed", "executing_with_open_blocker"]);
  });
}

Deno.test("a first config may accept the debt that the base had, and what is new in the range", () => {
  const project = Project.repo(ruleFiles("a", "vendored"));
  project.git("switch", "-qc", "topic");
  project.write({ ...ruleFiles("b"), "countersign.yaml": "validations: { exclude: ['*vendored*'] }\n" });
  project.ok("check", "--write-baseline");
  project.commit("Adopt");
  assert.deepEqual(errorsOf(project, ...RANGE), []);
});

Deno.test("a first config's since hides no blocker in its own range", () => {
  const project = Project.repo({ a: "1" });
  project.git("switch", "-qc", "topic");
  const blocked = project.commit(`Blocked\n\n${TYPED.replace("major=0", "major=1")}`, { a: "2" });
  project.commit(`Adopt\n\n${TYPED}`, { "countersign.yaml": `${GATE}  since: "${blocked}"\n` });
  assert.deepEqual(project.codes(...RANGE), ["verdict_blocked", "policy_changed"]);
});

Deno.test("an honest move of the specification, the records and the plan passes", () => {
  const project = onTopic("validations: { specs: spec }\n");
  for (const [from, to] of [["spec", "rules"], ["validations", "reviews"], [PLAN, "plan"]]) project.git("mv", from, to);
  project.write({ "countersign.yaml": "validations: { specs: rules, dir: reviews }\nintents: { dir: plan }\n" });
  project.commit("Move");
  assert.deepEqual(project.codes(...RANGE), ["policy_changed"]);
});

Deno.test("a range's own stricter level, or withdrawn baseline, holds for it already", () => {
  const project = Project.repo({ ...ruleFiles("a"), "countersign.yaml": "levels: { validation_missing: warning }\n" });
  project.git("switch", "-qc", "topic");
  project.commit("Sharpen", { "countersign.yaml": "version: 1\n" });
  assert.deepEqual(errorsOf(project, ...RANGE), ["validation_missing"]);
  project.ok("check", "--write-baseline");
  project.commit("Accept");
  project.commit("Withdraw", { ".countersign": null });
  assert.deepEqual(errorsOf(project, "--range", "HEAD~..HEAD"), ["validation_missing"]);
});

Deno.test("a config that only a merge changed is a change of policy", () => {
  const project = onTopic();
  project.git("switch", "-qc", "side");
  project.commit("Side", { b: "1" });
  project.git("switch", "-q", "topic");
  project.git("merge", "-q", "--no-ff", "--no-commit", "side");
  project.commit("Merge", { "countersign.yaml": "levels: { cycle: off }\n" });
  assert.deepEqual(project.codes(...RANGE, "--only", "intents"), ["policy_changed"]);
});

Deno.test("a tag or pushed branch that is spelled like the base does not steer the range", () => {
  const origin = Project.repo({ "countersign.yaml": GATE });
  const base = origin.git("rev-parse", "--short=10", "HEAD");
  const clone = origin.clone();
  clone.git("switch", "-qc", "topic");
  clone.commit("Unreviewed", { a: "1" });
  for (const name of ["origin/main", "main", base, "refs/remotes/origin/gone", "origin/absent"]) {
    clone.git("tag", name);
  }
  clone.git("branch", "origin/main");
  for (const name of ["origin/main", base, "refs/heads/main"]) {
    assert.deepEqual(clone.codes("--range", `${name}..HEAD`), ["verdict_missing"], name);
  }
  for (const name of ["main", "refs/remotes/origin/gone", "origin/absent"]) {
    clone.refuses(/tag/, "check", "--range", `${name}..HEAD`);
  }
  clone.git("tag", "-d", "origin/main", "origin/absent");
  clone.git("tag", "origin");
  assert.deepEqual(clone.codes("--range", "origin..HEAD"), ["verdict_missing"]);
});

Deno.test("moving the tag that since names excuses nothing later", () => {
  const project = Project.repo({ a: "1" });
  project.git("tag", "start");
  project.commit(`Adopt\n\n${TYPED}`, { "countersign.yaml": `${GATE}  since: start\n` });
  project.commit("Unreviewed", { a: "2" });
  project.git("tag", "-f", "start");
  for (const range of ["HEAD", "HEAD~..HEAD"]) assert.deepEqual(project.codes("--range", range), ["verdict_missing"]);
});

Deno.test("a damaged branch or upstream ref is exit 2", () => {
  for (const ref of ["refs/heads/main", "refs/remotes/origin/main"]) {
    const clone = Project.repo({ "countersign.yaml": GATE }).clone();
    clone.write({ [`.git/${ref}`]: "" }).refuses(/is damaged/, "check");
  }
});

testSlow(
  "a policy that could not be used is refused before it lands, and its repair passes if it landed anyway",
  () => {
    const breakages = [
      { "countersign.yaml": `${GATE}  signers: absent\n` },
      { "countersign.yaml": `${GATE}  since: absent\n` },
      { "countersign.yaml": "verdicts: [" },
      { ".countersign/baseline.json": "{" },
    ];
    for (const broken of breakages) {
      const project = Project.repo({ "countersign.yaml": GATE });
      project.commit(`Break\n\n${TYPED}`, broken);
      project.refuses(/./, "check", "--range", "HEAD~..HEAD");
      project.git("revert", "--no-commit", "HEAD");
      project.commit("Repair");
      assert.deepEqual(errorsOf(project, "--range", "HEAD~..HEAD"), ["verdict_missing"], "the gate still holds");
      project.git("commit", "-q", "--amend", "-m", `Repair\n\n${TYPED}`);
      for (const range of ["HEAD~..HEAD", "HEAD"]) assert.deepEqual(errorsOf(project, "--range", range), []);
    }
  },
);

Deno.test("signers that were emptied are refused, and until they are repaired the earlier keys count", () => {
  const [key, stranger] = [newKey(), newKey()];
  const project = Project.repo({ "countersign.yaml": `${GATE}  signers: keys\n`, keys: `bot ${key.public}\n` });
  commitAttested(project, "Empty", { keys: "" }, "--key", key.file);
  project.refuses(/no usable key/, "check", "--range", "HEAD~..HEAD");
  for (const [signer, errors] of [[stranger, ["verdict_bad_signature"]], [key, []]]) {
    commitAttested(project, "Repair", { keys: `bot ${signer.public}\n` }, "--key", signer.file);
    assert.deepEqual(errorsOf(project, "--range", "HEAD~..HEAD"), errors);
    project.git("reset", "-q", "--hard", "HEAD~");
  }
});

function gatedWithOldBranch() {
  const project = Project.repo({ a: "1" });
  project.git("branch", "old");
  project.commit(`Adopt\n\n${TYPED}`, { "countersign.yaml": GATE });
  project.git("switch", "-q", "old");
  return { project, unreviewed: project.commit("Unreviewed", { b: "1" }) };
}

Deno.test("over all history, a branch from before a gate is held to it, whichever way it was merged", () => {
  const { project, unreviewed } = gatedWithOldBranch();
  project.git("switch", "-qc", "turned");
  project.git("merge", "-q", "main");
  assert.deepEqual(project.codes("--range", "HEAD"), ["gate_bypassed"]);
  project.git("switch", "-q", "main");
  project.git("merge", "-q", "old");
  const { findings } = project.check("--range", "HEAD");
  assert.deepEqual(findings.map(({ code, commit }) => [code, commit]), [["verdict_missing", unreviewed]]);
});

Deno.test("over all history, no merge is excused by the since, level or baseline that it brought in", () => {
  const excuses = [
    (project, id) => project.write({ "countersign.yaml": `${GATE}  since: "${id}"\n` }),
    (project) => project.write({ "countersign.yaml": `${GATE}levels: { verdict_missing: off }\n` }),
    (project) => project.ok("check", "--range", "HEAD", "--write-baseline"),
  ];
  for (const excuse of excuses) {
    const project = Project.repo({ "countersign.yaml": GATE });
    project.git("switch", "-qc", "topic");
    excuse(project, project.commit("Unreviewed", { a: "1" }));
    project.commit(`Excuse\n\n${TYPED}`);
    project.git("switch", "-q", "main");
    project.git("merge", "-q", "--no-ff", "topic");
    const { findings, notes } = project.check("--range", "HEAD");
    assert.deepEqual(findings.map(({ code }) => code), ["verdict_missing"], String(excuse));
    assert.match(notes.join("\n"), /^the policy changed in \w+: /m);
  }
});

Deno.test("over all history, commits that landed before the config was committed are counted", () => {
  const project = Project.repo({ a: "1" });
  const since = project.git("rev-parse", "HEAD");
  project.commit("Unreviewed", { a: "2" });
  project.commit(`Adopt\n\n${TYPED}`, { "countersign.yaml": `${GATE}  since: "${since}"\n` });
  assert.match(project.check("--range", "HEAD").notes.join(), /1 commit landed while no gate was committed/);
});

testSlow("a blocker is not escaped by retiring its intent, or by rewording it and rejecting that", () => {
  const [intent, critique] = [`${PLAN}/intents/search.yaml`, `${PLAN}/critiques/search.yaml`];
  const cancel = (project) => project.edit(intent, /$/, "cancelled: true\n");
  const dodges = [
    (project) => cancel(project).edit(`${PLAN}/issues/i.yaml`, /$/, "started_at: 2026-03-02\n"),
    (project) =>
      project.edit(critique, "Private pages are indexed", "A typo").edit(
        critique,
        "open",
        "rejected, because: trivial",
      ),
    (project) => {
      cancel(project).commit("Cancel");
      assert.deepEqual(errorsOf(project, "--range", "HEAD~..HEAD"), []);
      project.edit(intent, "cancelled: true", "").edit(critique, /findings:[^]*/, "findings: []\n");
    },
  ];
  for (const dodge of dodges) {
    const project = onTopic();
    dodge(project);
    project.commit("Dodge");
    assert.deepEqual(errorsOf(project, "--range", "HEAD~..HEAD"), ["blocker_removed"], String(dodge));
  }
});

Deno.test("signers whose keys are for another namespace, or have expired, are refused before they land", () => {
  for (const option of ['namespaces="git"', 'valid-before="20200101"']) {
    const project = Project.repo({ "countersign.yaml": GATE });
    project.commit(`Sign\n\n${TYPED}`, {
      "countersign.yaml": `${GATE}  signers: keys\n`,
      keys: `bot ${option} ${newKey().public}\n`,
    });
    project.refuses(/no usable key/, "check", "--range", "HEAD~..HEAD");
  }
});

testBinary(
  "a commit that changes a gate's paths is attested whole, so that the hook and both configs accept it",
  () => {
    const scoped = (paths) => `verdicts:\n  gates: [{ name: standards, paths: [${paths}] }]\n`;
    for (const [before, files] of [["", {}], ["", { "lib/a": "2" }], ["src", { "lib/a": "2", "src/a": "2" }]]) {
      const project = Project.repo({ "countersign.yaml": scoped(before), "src/a": "1", "lib/a": "1" });
      project.ok("init", "--hooks");
      attest(project.stage({ ...files, "countersign.yaml": scoped("lib") }));
      project.git("commit", "-qm", "Re-scope");
      project.git("commit", "-q", "--amend", "--no-edit");
      assert.deepEqual(errorsOf(project, "--range", "HEAD~..HEAD"), []);
    }
  },
);

Deno.test("a plan's folder that is not there is refused even when only verdicts are asked for", () => {
  const project = onTopic();
  project.commit("Misname", { "countersign.yaml": "intents: { dir: nowhere }\n" });
  project.refuses(/intents.dir names nowhere/, "check", ...RANGE, "--only", "verdicts");
});

Deno.test("a checklist that is not there is named, and an exclusion that matches nothing is not", () => {
  const config = 'validations: { checklist: gone.md }\nverdicts: { gates: [{ name: a, paths: [src, ":!old"] }] }\n';
  const { notes } = Project.repo({ ...ruleFiles("a"), "countersign.yaml": config }).check();
  assert.ok(notes.includes("the checklist gone.md does not exist"));
  assert.doesNotMatch(notes.join(), /matches no file/);
});
