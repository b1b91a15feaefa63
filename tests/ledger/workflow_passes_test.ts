// What a team does every day ends green, by the shipped workflows' own commands.

import assert from "node:assert/strict";
import { appWith, fails, Forge, NO_FINDINGS, passes, rangeOf, signerLine, SIGNERS, UNSAFE } from "../support/forge.ts";
import { newKey, Project, testSlow } from "../support/project.ts";
import { runOnGitLab } from "../support/workflow.ts";

const TWO_COMMITS = [appWith(10), { "new.txt": "new\n" }];

testSlow("the commit that adopts the ledger is the root of trust, and is not reviewed", () => {
  const forge = new Forge();
  passes(forge.afterPush(forge.adoption));
  const audit = forge.audit();
  passes(audit);
  assert.match(audit.notes.join("\n"), new RegExp(`root of trust is ${forge.adoption.after.slice(0, 7)}`));
  assert.equal(forge.reviews, 0);
});

for (const button of ["squash", "merge", "rebase"]) {
  testSlow(`${button}: one review is enough, also when main has moved elsewhere in the same file`, () => {
    const forge = new Forge();
    const behind = forge.open([appWith(30), { "other.txt": "other\n" }]);
    passes(forge.review(behind));
    passes(forge.afterPush(forge.land(TWO_COMMITS, button)));
    passes(forge.afterPush(forge.merge(behind, button)));
    assert.equal(forge.reviews, 2);
    const audit = forge.audit();
    passes(audit);
    const shown = audit.reviews.map(({ entries: [entry], late }) => `${entry.request} ${entry.reviewer} ${late}`);
    assert.deepEqual(shown.sort(), ["1 ci-reviewer false", "2 ci-reviewer false"]);
  });
}

testSlow("when main has moved close to the change, the job on main reviews what landed", () => {
  const forge = new Forge();
  const behind = forge.open([appWith(12)]);
  passes(forge.review(behind));
  forge.land([appWith(10)]);
  const push = forge.merge(behind);
  fails(forge.audit(), /verdict_missing/);
  passes(forge.afterPush(push));
  assert.equal(forge.reviews, 3);
  passes(forge.audit());
});

testSlow("a request that is edited after it has landed is not reviewed again", () => {
  const forge = new Forge();
  const request = forge.open([appWith(5)]);
  passes(forge.review(request));
  forge.merge(request);
  forge.afterPush(forge.push("main", (work) => work.commit("Later", appWith(5, 6))));
  const before = forge.reviews;
  forge.review({ ...request, state: "closed" });
  assert.equal(forge.reviews, before);
});

testSlow("a merge queue lands reviewed requests, and ejects one that has become another change", () => {
  const forge = new Forge();
  const [first, far, close] = [10, 30, 12].map((line) => forge.open([appWith(line)]));
  for (const request of [first, far, close]) passes(forge.review(request));
  passes(forge.queue(first, far));
  fails(forge.queue(close), /verdict_missing/);
  assert.equal(forge.reviews, 3);
  passes(forge.audit());
});

testSlow("a stacked request keeps its review when the one below it is squashed", () => {
  const forge = new Forge();
  const lower = forge.open([appWith(10)]);
  const upper = forge.open([{ "upper.txt": "upper\n" }], { target: lower.branch });
  passes(forge.review(lower));
  passes(forge.review(upper));
  forge.merge(lower);
  upper.target = "main";
  passes(forge.review(upper));
  forge.merge(upper);
  assert.equal(forge.reviews, 2);
  passes(forge.audit());
});

testSlow("a branch that merged main keeps its review", () => {
  const forge = new Forge();
  const request = forge.open([appWith(30)]);
  passes(forge.review(request));
  const { after } = forge.land(TWO_COMMITS);
  passes(forge.review(forge.update(request, (work) => work.git("merge", "-q", "--no-edit", after))));
  forge.merge(request, "merge");
  assert.equal(forge.reviews, 2);
  passes(forge.audit());
});

testSlow("a block is shown at its line, and the audit still tells of it after the fix", () => {
  const forge = new Forge();
  const request = forge.open([UNSAFE]);
  fails(forge.review(request), /^::error .*file=run\.py,line=1.*It evaluates its input/m);
  passes(forge.review(forge.update(request, (work) => work.commit("Fix", { "run.py": "print(input())\n" }))));
  assert.match(forge.script.read("brief"), /It evaluates its input/);
  forge.merge(request);
  const audit = forge.audit();
  passes(audit);
  assert.equal(audit.reviews[0].earlier[0].findings[0].message, "It evaluates its input.");
});

testSlow("a fork's request and a bot's need nothing from their authors", () => {
  const forge = new Forge();
  forge.land(TWO_COMMITS, "squash", { fork: true });
  const request = forge.update(forge.open([]), (work) => {
    work.stage({ "lock.txt": "2\n" }).git("commit", "-q", "--author=updates[bot] <bot@example.com>", "-m", "Bump");
  });
  passes(forge.review(request));
  forge.merge(request, "rebase");
  assert.equal(forge.reviews, 2);
  passes(forge.audit());
});

testSlow("a cherry-pick to a release branch keeps its review, and a revert gets its own", () => {
  const forge = new Forge();
  forge.branch("release");
  forge.land([appWith(30)]);
  const { after } = forge.land([appWith(10, 30)]);
  const pick = forge.update(forge.open([], { target: "release" }), (work) => work.git("cherry-pick", "-x", after));
  passes(forge.review(pick));
  forge.merge(pick);
  assert.equal(forge.reviews, 2);
  passes(forge.audit("release"));

  const revert = forge.update(forge.open([]), (work) => work.git("revert", "--no-edit", after));
  passes(forge.review(revert));
  forge.merge(revert);
  assert.equal(forge.reviews, 3);
  passes(forge.audit());
});

testSlow("a direct push is reviewed late, also when its own run never happened", () => {
  const forge = new Forge();
  forge.push("main", (work) => work.commit("Release", { "version.txt": "2\n" }));
  fails(forge.audit(), /verdict_missing/);
  passes(forge.afterPush(forge.land(TWO_COMMITS)));
  const audit = forge.audit();
  passes(audit);
  assert.deepEqual(audit.reviews.map(({ late }) => late).sort(), [false, true]);
});

testSlow("an owner's waiver lets a block through, and is shown as one", () => {
  const forge = new Forge();
  const request = forge.open([UNSAFE]);
  fails(forge.review(request), /verdict_blocked/);
  forge.sign("lead", ["waive", "standards", ...rangeOf(request), "--reason", "The input is our own."]);
  passes(forge.review(request));
  passes(forge.afterPush(forge.merge(request)));
  const audit = forge.audit();
  passes(audit);
  assert.deepEqual(audit.reviews.map(({ state }) => state), ["waived"]);
});

testSlow("a gate that needs two approvals passes with CI's and a person's", () => {
  const forge = new Forge({ gate: "approvals: 2" });
  const request = forge.open(TWO_COMMITS);
  fails(forge.review(request), /1 of the 2 reviewers/);
  forge.sign("second", ["attest", "standards", ...rangeOf(request), ...NO_FINDINGS]);
  passes(forge.review(request));
  forge.merge(request);
  assert.equal(forge.reviews, 1);
  passes(forge.audit());
});

testSlow("replacing CI's key turns nothing red", () => {
  const forge = new Forge();
  forge.land([appWith(10)]);
  const key = newKey();
  const signers = forge.work.read(SIGNERS).replace(/^ci-reviewer .*\n/m, signerLine("ci-reviewer", key));
  const request = forge.open([{ [SIGNERS]: signers }]);
  fails(forge.review(request), /policy_changed/);
  forge.sign("lead", ["attest", "policy", ...rangeOf(request)]);
  passes(forge.review(request));
  forge.merge(request);
  forge.ciKey = Deno.readTextFileSync(key.file);
  passes(forge.afterPush(forge.land([appWith(10, 30)])));
  assert.equal(forge.reviews, 3);
  assert.deepEqual(forge.audit().findings, []);
});

testSlow("on GitLab a request only checks, and the default branch's pipeline reviews and signs", () => {
  const forge = new Forge({ forge: "gitlab" });
  const request = forge.open([UNSAFE], { fork: true });
  const ofRequest = () => {
    const variables = {
      CI_PIPELINE_SOURCE: "merge_request_event",
      CI_MERGE_REQUEST_IID: "1",
      CI_MERGE_REQUEST_PROJECT_ID: "1",
      CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main",
    };
    return runOnGitLab({ ...forge.runner, commit: request.head, variables });
  };
  const onMain = (variables) =>
    runOnGitLab({ ...forge.runner, commit: forge.tip("main"), variables: { CI_COMMIT_BRANCH: "main", ...variables } });
  const webhook = (state) => {
    const attributes = { iid: 1, state, target_branch: "main", last_commit: { id: request.head } };
    const payload = JSON.stringify({ object_kind: "merge_request", object_attributes: attributes });
    return onMain({ CI_PIPELINE_SOURCE: "trigger", TRIGGER_PAYLOAD: new Project({ payload }).path("payload") });
  };

  passes(webhook("closed"));
  assert.equal(forge.reviews, 0);
  fails(webhook("opened"), /It evaluates its input/);
  const blocked = ofRequest();
  assert.deepEqual([blocked.ok, blocked.jobs], [false, ["countersign"]]);
  assert.equal(JSON.parse(blocked.artifacts["code-quality.json"])[0].location.path, "run.py");

  forge.update(request, (work) => work.commit("Fix", { "run.py": "print(input())\n" }));
  assert.equal(ofRequest().ok, false);
  passes(webhook("opened"));
  passes(ofRequest());
  forge.merge(request);
  const { before } = forge.push("main", (work) => work.commit("Release", { "version.txt": "2\n" }));
  passes(onMain({ CI_PIPELINE_SOURCE: "push", CI_COMMIT_BEFORE_SHA: before }));
  passes(onMain({ CI_PIPELINE_SOURCE: "schedule" }));
  assert.equal(forge.reviews, 3);
  passes(forge.audit());

  forge.push("main", (work) => work.commit("Plant", { "countersign-entries": "{}\n" }));
  fails(onMain({ CI_PIPELINE_SOURCE: "schedule" }), /countersign-entries is committed/);
});
