// Approve and Request changes, where they must not count.

import assert from "node:assert/strict";
import { onGitHub } from "../support/on_github.ts";
import { harmless } from "../support/team.ts";

const AUTH = { "auth/login.txt": "login\n" };

onGitHub("with no witness, neither button counts, and the comment says why", async (team, host) => {
  await team.pushTo("main", { "countersign.yaml": team.config().replace("  witnesses: [ci]\n", "") });
  const request = await team.open(AUTH);
  host.vote("colleague", 1, "approve");
  host.vote("owner", 1, "block");
  await team.ci(request);
  await team.shows(
    request,
    "pending",
    /\*\*Not ready: it still needs/,
    /by colleague does not count: `ledger.witnesses`/,
    /by owner does not block: `ledger.witnesses`/,
  );
});

onGitHub("Request changes does not block files that the person does not review", async (team, host) => {
  const request = await team.open(harmless("a"));
  host.vote("colleague", 1, "block");
  await team.ci(request);
  await team.shows(request, "success", /by colleague does not block: they are not among/);
});

onGitHub("a person cannot lift their own block once it has landed", async (team, host) => {
  const request = await team.open(AUTH);
  host.vote("colleague", 1, "block");
  await team.ci(request);
  await team.shows(request, "failure", /\*\*Blocked: 1 finding must be fixed/);
  await team.land(request, "squash", true);
  await new Promise((resolve) => setTimeout(resolve, 1100));
  host.vote("colleague", 1, "approve");
  await team.ci(null, [0, 1]);
  assert.match((await team.page(request)).summary, /their block has landed, so only an owner can lift it/);
});

onGitHub("an approval that was signed is not signed again for a later change", async (team, host) => {
  const request = await team.open(AUTH);
  host.vote("colleague", 1, "approve");
  await team.ci(request);
  await team.push(request, { "auth/login.txt": "other\n" });
  await team.ci(request);
  await team.shows(request, "pending", /approve again/);
  assert.equal(team.entries().filter(({ witness }) => witness).length, 1);
});
