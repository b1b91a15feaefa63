// The conformance cases. Each builds a world, and says by hand which commits and open requests are red.
// `publish.ts` writes them to fixtures/conformance.

import { EVIL, witnessed, World } from "./model/world.ts";

const A = (slot, value = 1) => ["src/a.txt", slot, value];
const B = (slot, value = 1) => ["src/b.txt", slot, value];
const NOTE = ["docs/n.txt", 0, 1];
const KEPT = { ledger: { branches: ["release"] } };
const TWO = { gate: { reviewers: ["ci", "second", "third", "any-writer"], approvals: 2 } };

const newKey = (name, key) => (_, keys) => keys[name] = key;
const on = (commit, target = "main") => ({ target, commit });

function reviewed(world, changes, ...where) {
  const request = world.open(changes, ...where);
  world.review(request);
  return request;
}

/** Gives the last landing. */
const landed = (world, changes, button, target) => world.land(reviewed(world, changes, target), button).at(-1);

function approved(world, change, target) {
  const request = reviewed(world, [change], target);
  world.approvePolicy(request);
  return world.land(request).at(-1);
}

/** By name: the config's options, and a function that gives what is red, as `[branch, commit, gate]` or `[request, gate]`. */
export const CASES = {
  "rule-01-an-unlisted-key-counts-for-nothing": [{}, (world) => {
    const request = world.open([A(0)]);
    world.sign(request, { reviewer: "ci", by: "model", key: "stranger" });
    return [["main", world.land(request)[0]]];
  }],
  "rule-01-only-an-owner-waives": [{}, (world) => {
    const commit = world.push("main", A(0));
    world.sign(on(commit), { kind: "waiver", reviewer: "second", reason: "It is small." });
    world.waive(on(world.push("main", B(0))));
    return [["main", commit]];
  }],
  "rule-01-accounts-need-a-witness-and-write-access": [{ gate: { reviewers: ["any-writer"] } }, (world) => {
    const requests = [A(0), A(1), A(2), B(0)].map((change) => world.open([change]));
    world.sign(requests[0], witnessed(world, "@second#2"));
    world.sign(requests[1], witnessed(world, "@second#2", { writes: false }));
    world.sign(requests[2], witnessed(world, "@helper#9", { bot: true }));
    world.sign(requests[3], { ...witnessed(world, "@second#2"), key: "third1" });
    return requests.slice(1).map((request) => [request]);
  }],
  "rule-02-a-revoked-key-counts-nowhere": [{}, (world) => {
    const before = landed(world, [A(0)]);
    const request = world.open([(config, keys) => {
      config.ledger.revoked = ["ci1"];
      keys.ci = "ci2";
    }]);
    world.attest(request, "second");
    world.approvePolicy(request);
    world.land(request);
    landed(world, [B(0)]);
    return [["main", before]];
  }],
  "rule-03-a-target-adds-no-key": [{}, (world) => {
    world.fork("release");
    approved(world, newKey("ci", "stranger"), "release");
    const request = world.open([A(0)], "release");
    world.sign(request, { reviewer: "ci", by: "model", key: "stranger" });
    return [["release", world.land(request)[0]]];
  }],
  "rule-04-a-replaced-key-counts-for-what-came-before": [KEPT, (world) => {
    world.fork("release");
    landed(world, [A(0)], "squash", "release");
    approved(world, newKey("ci", "ci2"));
    landed(world, [A(1)], "squash", "release");
    const request = world.open([B(0)], "release");
    world.sign(request, { reviewer: "ci", by: "model", key: "ci1" });
    return [["release", world.land(request)[0]]];
  }],
  "rule-05-a-key-that-no-owner-approved-mends-nothing-older": [{}, (world) => {
    const older = world.push("main", A(0));
    const own = world.push("main", newKey("lead", "stranger"));
    world.sign(on(older), { kind: "waiver", reviewer: "lead", reason: "It is mine now." });
    return [["main", older], ["main", own], ["main", own, "policy"]];
  }],
  "rule-05-a-run-does-not-let-a-key-approve-itself": [{}, (world) => {
    const older = world.push("main", A(0));
    const own = world.push("main", newKey("lead", "stranger"));
    world.push("main", newKey("lead", "lead1"), NOTE);
    const again = world.push("main", newKey("ci", "stranger"));
    const run = { target: "main", base: own, commit: again };
    const [standards, policy] = world.gatesOf(run);
    const said = { reviewer: "lead", by: "person", key: "stranger" };
    world.add(world.entry(run, standards, { ...said, kind: "verdict" }));
    world.add(world.entry(run, policy, { ...said, kind: "policy" }));
    world.sign(on(older), { reviewer: "ci", by: "model" });
    return [["main", older], ["main", own], ["main", own, "policy"]];
  }],
  "rule-05-a-key-that-was-approved-on-a-merged-side-is-accepted": [{}, (world) => {
    const older = world.push("main", A(0));
    const request = reviewed(world, [newKey("lead", "stranger")]);
    world.approvePolicy(request);
    const side = world.git.tip(request.branch);
    // The merge slips in an edit of its own, so it is not accepted itself.
    const merge = world.git.commit([older, side], world.git.tree(world.push(request.branch, B(0))));
    world.git.branches.set("main", merge);
    request.isOpen = false;
    world.sign(on(older), { kind: "waiver", reviewer: "lead", reason: "It is known." });
    return [["main", merge], ["main", merge, "policy"]];
  }],
  "rule-05-the-first-owner-waives-an-older-block": [{ ledger: { owners: [] } }, (world) => {
    const older = landed(world, [A(0, EVIL)]);
    landed(world, [(config) => config.ledger.owners = ["lead"]]);
    world.waive(on(older));
    return [];
  }],
  "rule-06-a-later-block-leaves-history-green": [{}, (world) => {
    landed(world, [A(0)]);
    landed(world, [A(0, 0)]);
    const again = world.open([A(0)]);
    world.review(again, true);
    return [[again]];
  }],
  "rule-07-a-pass-covers-one-landing": [{}, (world) => {
    landed(world, [A(0)]);
    landed(world, [A(0, 0)]);
    return [["main", world.push("main", A(0))]];
  }],
  "rule-07-a-commit-inside-a-merge-uses-a-pass-up": [{}, (world) => {
    const request = reviewed(world, [A(0)]);
    landed(world, [A(0), A(0, 0), A(2)], "merge");
    return [["main", world.land(request)[0]]];
  }],
  "rule-07-a-pass-outlives-a-rebase": [{}, (world) => {
    const request = reviewed(world, [A(0)]);
    landed(world, [A(2)]);
    world.land(request);
    return [];
  }],
  "rule-07-unless-that-is-refused": [{ verdicts: { rebased: "refuse" } }, (world) => {
    const request = reviewed(world, [A(0)]);
    landed(world, [A(2)]);
    return [["main", world.land(request)[0]]];
  }],
  "rule-08-a-waiver-is-for-one-branch": [{}, (world) => {
    world.fork("release");
    const request = reviewed(world, [A(0, EVIL)], "release");
    world.waive(request);
    world.land(request);
    return [["main", world.push("main", A(0, EVIL))]];
  }],
  "rule-08-a-backport-needs-no-second-review": [KEPT, (world) => {
    world.waive(on(world.push("main", B(0))));
    world.fork("release");
    landed(world, [A(0)]);
    world.push("release", A(0));
    return [];
  }],
  "rule-08-under-version-2-an-approval-belongs-to-its-request": [{ version: 2 }, (world) => {
    world.attest(world.open([A(0)]), "second");
    return [[world.open([A(0)])]];
  }],
  "rule-09-a-block-on-a-backport-leaves-main-green": [{}, (world) => {
    world.fork("release");
    landed(world, [A(0)]);
    const backport = world.open([A(0)], "release");
    world.attest(backport, "second", { major: 1 });
    return [[backport]];
  }],
  "rule-10-an-overruled-block-is-a-pass": [{}, (world) => {
    const requests = [A(0), B(0)].map((change) => world.open([change]));
    for (const [index, reviewer] of ["lead", "second"].entries()) {
      world.lift(requests[index], "overruling", world.review(requests[index], true)[0], { reviewer });
    }
    return [["main", requests.map((request) => world.land(request)[0])[1]]];
  }],
  "rule-10-a-finding-is-withdrawn-under-its-own-name": [{}, (world) => {
    const requests = [A(0), B(0)].map((change) => world.open([change]));
    for (const [index, reviewer] of ["ci", "second"].entries()) {
      world.lift(requests[index], "withdrawal", world.review(requests[index], true)[0], { reviewer, by: "model" });
    }
    return [[requests[1]]];
  }],
  "rule-11-an-incomplete-review-is-no-pass": [{}, (world) => {
    const request = world.open([A(0)]);
    const block = world.sign(request, { reviewer: "ci", by: "model", major: 1, incomplete: true });
    world.lift(request, "overruling", block, { reviewer: "lead" });
    return [[request]];
  }],
  "rule-11-a-lifted-block-of-a-person-is-no-approval": [{}, (world) => {
    const requests = [reviewed(world, [A(0)]), world.open([B(0)])];
    for (const request of requests) {
      world.lift(request, "withdrawal", world.attest(request, "second", { major: 1 }), { reviewer: "second" });
    }
    return [[requests[1]]];
  }],
  "rule-11-an-approval-can-be-withdrawn-until-it-lands": [{}, (world) => {
    const requests = [A(0), B(0)].map((change) => world.open([change]));
    const approvals = requests.map((request) => world.attest(request, "second"));
    world.land(requests[0]);
    for (const approval of approvals) world.lift(requests[1], "withdrawal", approval, { reviewer: "second" });
    return [[requests[1]]];
  }],
  "rule-12-under-version-2-the-author-does-not-count": [{ version: 2, ...TWO }, (world) => {
    const requests = [A(0), B(0)].map((change) => reviewed(world, [change]));
    for (const request of requests) {
      world.sign(request, {
        ...witnessed(world, "@second#2"),
        author: request === requests[0] ? "@third#3" : "@second#2",
      });
    }
    return [[requests[1]]];
  }],
  "rule-12-under-version-2-an-author-is-one-in-a-second-request-too": [{ version: 2, ...TWO }, (world) => {
    const [first, second] = [world.open([A(0)]), world.open([A(0)])];
    world.sign(first, { reviewer: "ci", by: "model", author: "@second#2" });
    world.sign(second, { reviewer: "second" });
    return [[first], [second]];
  }],
  "rule-12-under-version-2-one-name-is-one-reviewer": [{ version: 2, ...TWO }, (world) => {
    const request = world.open([A(0)]);
    world.attest(request, "second");
    world.sign(request, witnessed(world, "@second#2"));
    return [[request]];
  }],
  "rule-13-a-block-is-not-outvoted-or-deleted": [{}, (world) => {
    const request = world.open([A(0)]);
    world.remove(world.review(request, true)[0]);
    world.attest(request, "second");
    return [["main", world.land(request)[0]]];
  }],
  "rule-14-each-button": [{ gate: { paths: ["src"] } }, (world) => {
    for (const [value, button] of ["squash", "merge", "rebase", "forward"].entries()) {
      landed(world, [A(0, value + 1), B(0, value + 1), A(1, value + 1)], button);
    }
    world.push("main", NOTE);
    return [["main", world.push("main", B(1))]];
  }],
  "rule-14-a-stack-whose-first-request-was-squashed": [{}, (world) => {
    const first = reviewed(world, [A(0)]);
    const second = reviewed(world, [A(2)], first.branch);
    world.land(first);
    world.land(second, "merge");
    return [];
  }],
  "rule-14-a-merge-of-green-sides": [KEPT, (world) => {
    world.fork("release");
    landed(world, [A(0)]);
    landed(world, [B(0), B(1)], "rebase");
    world.land(world.open([], "release", "main"), "merge");
    const direct = world.push("main", A(2));
    return [["main", direct], ["release", world.land(world.open([], "release", "main"), "merge")[0]]];
  }],
  "rule-14-a-fast-forward-to-a-request-that-merged-main": [{}, (world) => {
    const request = world.open([A(0), A(1)]);
    landed(world, [B(0)]);
    world.update(request);
    world.review(request);
    world.land(request, "forward");
    return [];
  }],
  "rule-14-pieces-do-not-overlap": [{}, (world) => {
    world.push("main", A(0));
    world.push("main", A(0, 0));
    return [["main", world.push("main", A(0))]];
  }],
  "rule-14-covered-runs-do-not-overlap": [{}, (world) => {
    for (const change of [A(0), B(0)]) reviewed(world, [change]).isOpen = false;
    world.push("main", A(0), A(2, EVIL));
    world.push("main", A(2, 0));
    return [["main", world.push("main", B(0), A(2, EVIL))]];
  }],
  "rule-14-a-detour-takes-back-nobody-elses-work": [{}, (world) => {
    landed(world, [A(0)]);
    landed(world, [B(0)]);
    return [["main", world.push("main", A(0, 0))]];
  }],
  "rule-14-a-reviewed-revert-does-not-excuse-what-it-undid": [{}, (world) => {
    const direct = world.push("main", A(0));
    landed(world, [A(0, 0)]);
    return [["main", direct]];
  }],
  "rule-14-the-very-commits-that-were-reviewed-are-no-detour": [{}, (world) => {
    reviewed(world, [B(0)]).isOpen = false;
    landed(world, [B(0), A(0), B(0, 0)], "forward");
    return [];
  }],
  "rule-14-a-detour-may-take-back-its-own": [{}, (world) => {
    const request = reviewed(world, [A(0)]);
    world.push(request.branch, B(0));
    world.push(request.branch, A(0, 0));
    world.review(request);
    world.land(request, "rebase");
    return [];
  }],
  "rule-15-a-change-of-policy-needs-an-owner": [{}, (world) => {
    approved(world, (config) => config.version = 2);
    return [["main", landed(world, [(config) => config.ledger.branches = ["release"]]), "policy"]];
  }],
  "rule-16-a-request-meets-the-default-branchs-gates": [{}, (world) => {
    world.fork("release");
    approved(world, (config) => config.verdicts.gates.push({ name: "security", paths: ["src/b.txt"] }));
    const request = world.open([B(0)], "release");
    world.attest(request, "second");
    return [[request, "security"]];
  }],
  "rule-16-a-request-that-takes-all-back-needs-an-undoing": [{}, (world) => {
    const requests = [A(0), B(0)].map((change) => reviewed(world, [change]));
    world.push(requests[0].branch, A(0, 0));
    world.push(requests[1].branch, B(0, 0));
    world.review(requests[0]);
    world.land(requests[0], "rebase");
    return [[requests[1]]];
  }],
  "rule-16-a-request-that-has-landed-needs-no-undoing": [{}, (world) => {
    const request = reviewed(world, [A(0, EVIL)]);
    const [commit] = world.land(request);
    request.isOpen = true;
    world.review(request);
    return [["main", commit], ["main", world.push("main", A(0, 0))], [request]];
  }],
  "rule-17-under-version-2-a-persons-block-stands": [{ version: 2 }, (world) => {
    const requests = [A(0), A(1), A(2)].map((change) => world.open([change]));
    for (const [index, request] of requests.entries()) {
      world.attest(request, "second", { major: 1 });
      world.push(request.branch, B(0, index + 1));
      world.review(request);
    }
    world.attest(requests[1], "second");
    return [[requests[0]], ["main", world.land(requests[2])[0]]];
  }],
  "root-what-is-older-is-not-judged": [{}, (world) => {
    world.push("main", A(0));
    world.newRoot = world.push("main", newKey("lead", "lead2"));
    world.waive(on(world.push("main", A(1))));
    return [["main", world.push("main", A(2))]];
  }],
};

/** The case's world, and what it expects of each landing and open request: the gates that are red. */
export function built(name) {
  const [options, build] = CASES[name];
  const world = new World(options);
  const red = build(world);
  const root = world.newRoot ?? world.root;
  const gatesOf = (...what) =>
    red.filter((one) => what.every((part, index) => one[index] === part)).map((one) => one[what.length] ?? "standards")
      .sort();
  const branches = ["main", "release"].filter((branch) => world.git.tip(branch));
  const landingsOf = (branch) => world.git.line(root, world.git.tip(branch)).map((id) => [id, gatesOf(branch, id)]);
  return {
    world,
    landings: Object.fromEntries(branches.map((branch) => [branch, Object.fromEntries(landingsOf(branch))])),
    requests: world.requests.filter(({ isOpen }) => isOpen).map((request) => ({ ...request, red: gatesOf(request) })),
  };
}
