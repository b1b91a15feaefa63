// What stays red under the shipped workflow.

import assert from "node:assert/strict";
import { LIMITS } from "../../lib/runtime/limits.ts";
import { appWith, fails, Forge, NO_FINDINGS, passes, rangeOf, signerLine, SIGNERS, UNSAFE } from "../support/forge.ts";
import { newKey, testSlow } from "../support/project.ts";

const APPROVAL = '{"findings": []}';

/** A request's check in a plain clone, with no new review. */
function checked(forge, request) {
  const { ok, findings } = forge.remote.clone().check(...rangeOf(request), "--request", `${request.number}`);
  return { ok, log: JSON.stringify(findings, null, 1) };
}

testSlow("a commit pushed after the review", () => {
  const forge = new Forge();
  const request = forge.open([appWith(10)]);
  passes(forge.review(request));
  forge.update(request, (work) => work.commit("More", UNSAFE));
  fails(checked(forge, request), /verdict_missing/);
  const push = forge.merge(request, "rebase");
  fails(forge.audit(), /verdict_missing/);
  fails(forge.afterPush(push), /verdict_blocked/);
  fails(forge.audit(), /verdict_blocked/);
});

for (const button of ["squash", "merge"]) {
  testSlow(`a ${button} that adds anything`, () => {
    const forge = new Forge();
    const request = forge.open([appWith(10)]);
    passes(forge.review(request));
    forge.merge(request, button, appWith(10, 30));
    fails(forge.audit(), /verdict_missing/);
  });
}

testSlow("a review that failed", () => {
  const forge = new Forge();
  forge.script.write({ answer: "out of credit" });
  fails(forge.review(forge.open([appWith(10)])), /::error .*verdict_missing/);
});

testSlow("an entry for another change or gate, or by an unlisted key", () => {
  const forge = new Forge();
  passes(forge.review(forge.open([appWith(10)])));
  const request = forge.open([appWith(11)]);
  fails(checked(forge, request), /verdict_missing/);

  // The author's own base lists their key and declares their gate, so that their clone makes the entries.
  const key = newKey();
  forge.branch("own");
  forge.push("own", (work) => {
    work.edit("countersign.yaml", "  gates:\n", "  gates:\n    - name: spelling\n");
    work.commit("Own policy", { [SIGNERS]: work.read(SIGNERS) + signerLine("author", key) });
  });
  const twin = forge.open([appWith(11)], { target: "own" });
  forge.remote.git("symbolic-ref", "HEAD", "refs/heads/own");
  forge.sign("lead", ["attest", "spelling", ...rangeOf(twin), ...NO_FINDINGS]);
  forge.sign("author", ["attest", "standards", ...rangeOf(twin), ...NO_FINDINGS], key);
  passes(checked(forge, twin));
  forge.remote.git("symbolic-ref", "HEAD", "refs/heads/main");

  fails(checked(forge, request), /verdict_missing/);
  forge.merge(request);
  const audit = forge.audit();
  fails(audit, /verdict_missing/);
  assert.match(audit.log, /is not listed for author/);
});

testSlow("one key approving twice, under two names", () => {
  const forge = new Forge({ gate: "approvals: 2" });
  const alias = forge.open([{ [SIGNERS]: forge.work.read(SIGNERS) + signerLine("alias", forge.keys.second) }]);
  forge.sign("lead", ["attest", "policy", ...rangeOf(alias)]);
  for (const name of ["lead", "second"]) forge.sign(name, ["attest", "standards", ...rangeOf(alias), ...NO_FINDINGS]);
  forge.merge(alias);
  passes(forge.audit());
  const request = forge.open([appWith(10)]);
  for (const name of ["second", "alias"]) {
    forge.sign(name, ["attest", "standards", ...rangeOf(request), ...NO_FINDINGS], forge.keys.second);
  }
  forge.merge(request);
  fails(forge.audit(), /1 of the 2 reviewers/);
});

testSlow("asking again after a block, editing its file, and deleting it", () => {
  const forge = new Forge();
  const request = forge.open([UNSAFE]);
  fails(forge.review(request), /verdict_blocked/);
  forge.script.write({ answer: APPROVAL });
  fails(forge.review(request), /verdict_blocked/);
  fails(forge.review(forge.open([{ "run.py": "draft\n" }, UNSAFE])), /verdict_blocked/);

  forge.editLedger((clone, [file]) => {
    const envelope = JSON.parse(clone.read(file));
    const statement = JSON.parse(atob(envelope.payload));
    Object.assign(statement.predicate, { major: 0, findings: [] });
    clone.write({ [file]: JSON.stringify({ ...envelope, payload: btoa(JSON.stringify(statement)) }) });
  });
  const edited = checked(forge, request);
  fails(edited, /verdict_blocked/);
  assert.match(edited.log, /ledger_entry_invalid/);

  forge.editLedger((clone, [file]) => clone.write({ [file]: null }));
  fails(forge.review(request), /verdict_blocked/);
  fails(forge.afterPush(forge.merge(request)), /verdict_blocked/);
  assert.equal(forge.reviews, 1);
  fails(forge.audit(), /verdict_blocked/);
});

testSlow("a request that adds its own key", () => {
  const forge = new Forge();
  const key = newKey();
  const request = forge.open([{ [SIGNERS]: forge.work.read(SIGNERS) + signerLine("lead", key) }]);
  fails(forge.review(request), /policy_changed/);
  forge.merge(request);
  // Once it is on main, the new key would approve its own arrival.
  assert.throws(() => forge.sign("lead", ["attest", "policy", "--rev", "HEAD"], key), /would count for nothing/);
  fails(forge.audit(), /policy_changed/);
});

testSlow("a request that drops a gate, or the ledger", () => {
  const forge = new Forge();
  for (const config of ["ledger: {}\n", "version: 1\n"]) {
    const run = forge.review(forge.open([{ ...UNSAFE, "countersign.yaml": config }]));
    fails(run, /verdict_blocked/);
    assert.match(run.log, /::error .*policy_changed/);
  }
});

testSlow("a request that targets a base of its author's making", () => {
  const forge = new Forge();
  forge.branch("own");
  forge.push("own", (work) => {
    work.edit("countersign.yaml", "scripted-eval-finder", "scripted-approval").commit("A lenient reviewer");
  });
  fails(forge.review(forge.open([UNSAFE], { target: "own" })), /verdict_blocked/);
  forge.push("own", (work) => work.commit("No policy", { "countersign.yaml": "version: 1\n" }));
  fails(forge.review(forge.open([UNSAFE], { target: "own" })), /verdict_blocked/);
  fails(forge.review(forge.open([UNSAFE])), /verdict_blocked/);
});

testSlow("a reverted change that is landed again", () => {
  const forge = new Forge();
  forge.land([appWith(10)]);
  forge.land([appWith()]);
  const again = forge.open([appWith(10)]);
  fails(checked(forge, again), /another landing/);
  const push = forge.merge(again);
  fails(forge.audit(), /another landing/);
  passes(forge.afterPush(push));
  assert.equal(forge.reviews, 3);
  passes(forge.audit());
});

testSlow("a damaged or huge entry is one finding, and stops nothing else", () => {
  const forge = new Forge();
  forge.land([appWith(10)]);
  forge.editLedger((clone, [file]) => {
    const beside = (name) => file.replace(/-\w+\.json$/, `-${name}.json`);
    clone.write({
      [beside("damaged")]: clone.read(file).slice(0, 200),
      [beside("huge")]: " ".repeat(LIMITS.entryBytes + 1),
    });
  });
  forge.land([appWith(10, 30)]);
  const audit = forge.audit();
  passes(audit);
  assert.deepEqual(audit.findings.map(({ code }) => code), ["ledger_entry_invalid", "ledger_entry_invalid"]);
});

testSlow("a push that reverts a block is reviewed, and the block still needs a waiver", () => {
  const forge = new Forge();
  const request = forge.open([UNSAFE]);
  fails(forge.review(request), /verdict_blocked/);
  fails(forge.afterPush(forge.merge(request, "squash")), /it has landed/);
  const before = forge.remote.git("rev-parse", "main");
  const work = forge.remote.clone();
  work.git("revert", "--no-edit", "HEAD");
  work.git("push", "-q", "origin", "main");
  fails(forge.audit(), /verdict_blocked/);
  passes(forge.afterPush({ before, after: work.git("rev-parse", "HEAD"), ref: "refs/heads/main" }));
  fails(forge.audit(), /verdict_blocked/);
});
