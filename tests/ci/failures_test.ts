// The forge fails, limits the rate or is busy; a job is killed; two run at once.

import assert from "node:assert/strict";
import { OnGitHub } from "../support/forges/github.ts";
import { DESCRIPTIONS } from "../support/forges/github_description.ts";
import { OnGitLab } from "../support/forges/gitlab.ts";
import { Project, testSlow, testWith } from "../support/project.ts";
import { harmless, unsafe, withTeam } from "../support/team.ts";

/** A green request, on which a block, an approval and a command are then waiting to be signed. */
async function eventful(team) {
  const { host } = team;
  const request = await team.open({ "auth/login.txt": "login\n" });
  host.vote("colleague", 1, "approve");
  await team.ci(request);
  await team.shows(request, "success");
  await team.push(request, unsafe());
  host.vote("colleague", 1, "approve");
  host.comment("author", 1, "/countersign overrule F1 Mine.");
  const entries = new Project().path("entries");
  await team.job("review", entries, request);
  return { request, entries };
}

async function assertDoneOnce(team, request, label) {
  const { answers, inline } = await team.shows(request, "failure", /F1, major/, /<!-- settled/);
  assert.deepEqual([answers.length, inline.length, team.entries().length], [1, 1, 4], label);
}

testWith(
  DESCRIPTIONS,
  "whichever call is a job's last, nothing turns green, and the next sweep finishes the work",
  () =>
    withTeam(new OnGitHub(), async (team) => {
      const { host } = team;
      const { request, entries } = await eventful(team);
      const [state, ledger] = [structuredClone(host.state), host.tip("countersign/ledger")];
      team.calls.length = 0;
      await team.job("sign", entries);
      // Between two writes, one read fails as any other does.
      const isWrite = (index) => team.writes.includes(team.calls[index]);
      const lasts = [...team.calls.keys()].filter((index) => index === 1 || isWrite(index) || isWrite(index + 1));
      assert.ok(lasts.length >= 6);
      for (const last of lasts) {
        host.state = structuredClone(state);
        host.remote.git("update-ref", "refs/heads/countersign/ledger", ledger);
        team.calls.length = 0;
        team.intercept = async (_, answer) => {
          // The last call takes effect, and its reply is lost.
          const reply = team.calls.length <= last + 1 ? await answer() : null;
          return team.calls.length <= last ? reply : new Response("gone", { status: 400 });
        };
        assert.equal((await team.job("sign", entries)).code, 2);
        assert.notEqual((await team.page(request)).status, "success");
        team.intercept = (_, answer) => answer();
        await team.job("sign", entries);
        await assertDoneOnce(team, request, `after call ${last}`);
      }
    }),
);

testWith(
  ["binary"],
  "the binary, killed as it writes, leaves the rest to the next run",
  () =>
    withTeam(new OnGitLab(), async (team) => {
      const { request, entries } = await eventful(team);
      const { child, done } = team.jobFolder().start(...team.flags("sign", entries));
      team.intercept = ({ url }, answer) => {
        if (url.includes("/discussions")) child.kill("SIGKILL");
        return answer();
      };
      assert.equal((await done).code, 137);
      team.intercept = (_, answer) => answer();
      await team.ci();
      await assertDoneOnce(team, request);
      assert.equal(team.reviews, 2);
    }),
);

testSlow("jobs that run at once sign and say everything once", () =>
  withTeam(new OnGitLab(), async (team) => {
    const { request, entries } = await eventful(team);
    const again = new Project().path("entries");
    await team.job("review", again, request);
    await Promise.all([entries, entries, again].map((file) => team.job("sign", file, request)));
    await team.sign();
    await assertDoneOnce(team, request);
  }));

testSlow(
  "a rate limit is waited for, a busy forge is asked again, and a redirect is not followed",
  () =>
    withTeam(new OnGitLab(), async (team) => {
      const request = await team.open(harmless("a"));
      team.intercept = ({ method }, answer) => {
        const count = team.calls.length;
        if (count % 2 === 0) return answer();
        return count < 6 && method === "GET"
          ? new Response("", { status: 502 })
          : new Response("", { status: count % 4 === 1 ? 429 : 403, headers: { "retry-after": "0" } });
      };
      await team.ci(request);
      assert.deepEqual((await team.shows(request, "success")).answers, []);
      team.calls.length = 0;
      team.intercept = () => Response.redirect(`${team.url}/api/elsewhere`, 307);
      assert.match((await team.job("sign", "absent")).stderr, /a redirect/);
      assert.equal(team.calls.length, 1);
    }),
);

testSlow(
  "a block that the ledger's branch refuses turns the status from green",
  () =>
    withTeam(new OnGitLab(), async (team) => {
      const request = await team.open({ "auth/login.txt": "login\n" });
      team.host.vote("colleague", 1, "approve");
      await team.ci(request);
      team.host.vote("owner", 1, "block");
      Deno.chmodSync(
        team.host.remote.write({ "hooks/pre-receive": "#!/bin/sh\nexit 1\n" }).path("hooks/pre-receive"),
        0o755,
      );
      await team.sign(request, 2);
      await team.shows(request, "pending", /could not be added to the ledger/);
      team.host.remote.write({ "hooks/pre-receive": null });
      await team.sign();
      await team.shows(request, "failure");
    }),
);

testSlow(
  "on GitLab the status never stands in for the project's own pipeline, and releases the waiting job",
  () =>
    withTeam(new OnGitLab(), async (team) => {
      const request = await team.open(harmless("a"));
      for (const jobs of [[], null]) {
        team.host.jobs = jobs;
        await team.ci(request);
        await team.shows(request, null, /Passed/);
      }
      team.host.jobs = ["test"];
      assert.ok(team.host.isHeld(request.head));
      await team.sign();
      await team.shows(request, "success");
      assert.ok(!team.host.isHeld(request.head));
    }),
);

for (const Host of [OnGitHub, OnGitLab]) {
  testWith(
    DESCRIPTIONS,
    `an idle sweep of 100 requests makes at most 20 calls, ${Host.name}`,
    () =>
      withTeam(Object.assign(new Host(), { pageSize: 100 }), async (team) => {
        const { host } = team;
        await team.open(unsafe());
        await team.open(harmless("a"));
        // The others have lost their target, which is the quickest state to judge.
        const [first] = host.state.requests;
        for (let number = 3; number <= 100; number++) {
          host.state.requests.push({ ...first, number, target: `gone-${number}`, events: [] });
        }
        host.jobs = null;
        await team.ci();
        team.calls.length = 0;
        await team.ci();
        assert.ok(team.calls.length <= 20, team.calls.join("\n"));
        assert.deepEqual(team.writes, []);
      }),
  );
}
