// For the benchmark: times `ci review` and `ci sign` on a new request in each repository, in turn, against the stand-in
// for GitLab. Arguments: the key's path inside each, the number of rounds, and the repositories. Prints the times as JSON.

import assert from "node:assert/strict";
import { OnGitLab } from "./forges/gitlab.ts";
import { BINARY, Project } from "./project.ts";
import { harmless, Team } from "./team.ts";

function teamIn(dir, keyFile) {
  const team = new Team(new OnGitLab());
  team.host.remote.git("fetch", "-q", dir, "main:main", "countersign/ledger:countersign/ledger");
  return Object.assign(team, { work: team.clone(), key: { file: `${dir}/${keyFile}` } });
}

async function timed(team, round) {
  const request = await team.open(harmless(`round-${round}`));
  const entries = new Project().path("entries.json");
  let time = 0;
  for (const name of ["review", "sign"]) {
    const clone = team.clone();
    clone.git("remote", "set-url", "origin", team.host.remoteOf());
    clone.env = { COUNTERSIGN_FORGE_TOKEN: team.host.token };
    const start = performance.now();
    const { code, stderr } = await clone.command(BINARY, team.flags(name, entries, request)).output();
    time += performance.now() - start;
    assert.equal(code, 0, new TextDecoder().decode(stderr));
  }
  assert.match((await team.page(request)).summary, /Passed/);
  team.host.close(request.number);
  return time;
}

const [keyFile, rounds, ...dirs] = Deno.args;
const teams = dirs.map((dir) => teamIn(dir, keyFile));
const times = teams.map(() => []);
for (let round = 0; round < Number(rounds); round++) {
  for (const [index, team] of teams.entries()) times[index].push(await timed(team, round));
}
console.log(JSON.stringify(times));
for (const team of teams) await team.proxy.shutdown();
