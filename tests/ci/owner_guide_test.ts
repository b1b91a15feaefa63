// What the owner's guide promises, and the story does not tell.

import assert from "node:assert/strict";
import { OnGitLab } from "../support/forges/gitlab.ts";
import { newKey, Project, testSlow } from "../support/project.ts";
import { harmless, runBeside, withTeam } from "../support/team.ts";

const onForge = (name, work) => testSlow(name, () => withTeam(new OnGitLab(), (team) => work(team, team.host)));

/** Lands one reviewed change, and then a request that replaces CI's key and revokes it. Gives that commit. */
async function revokeAfterOneChange(team, host) {
  const first = await team.open(harmless("first"));
  await team.ci(first);
  await team.land(first);
  const next = newKey();
  const [, fingerprint] = new Project().must("ssh-keygen", "-lf", team.key.file).split(" ");
  const request = await team.open({
    ".countersign/allowed_signers": `ci ${next.public}\n`,
    "countersign.yaml": team.config(`  revoked: ["${fingerprint}"]\n`),
  });
  await team.ci(request);
  await host.order("owner", request.number, `/countersign waive ${request.head} Quickly.`);
  await team.ci(request);
  assert.match((await team.shows(request, "pending")).answers.join(), /approved, not waived/);
  await host.order("owner", request.number, `/countersign approve ${request.head}`);
  await team.ci(request);
  await team.shows(request, "success");
  await team.land(request);
  team.key = next;
  assert.equal(team.clone().check("--range", "HEAD").ok, false);
  return team.tip("main");
}

onForge("after a leak, CI reviews history again, and the audit says why it is late", async (team, host) => {
  await revokeAfterOneChange(team, host);
  const before = team.reviews;
  await team.ci();
  const { findings, notes } = team.clone().check("--range", "HEAD");
  assert.deepEqual([team.reviews - before, findings], [2, []]);
  assert.match(notes.join(), /is revoked, so what it signed is left out/);
});

onForge("after a leak, a new root makes main green with no review", async (team, host) => {
  const env = { COUNTERSIGN_ROOT: await revokeAfterOneChange(team, host) };
  const [before, entries] = [team.reviews, new Project().path("entries.json")];
  for (const job of ["review", "sign"]) {
    const { code, stderr } = await runBeside(team.jobFolder(), team.flags(job, entries), env);
    assert.equal(code, 0, stderr);
  }
  assert.equal(team.reviews, before);
  const clone = team.clone();
  assert.equal(clone.check("--range", "HEAD", "--root", env.COUNTERSIGN_ROOT).ok, true);
  assert.match(clone.run("report", "--output", "audit.html").stderr, /leaves out the commits that have landed/);
});
