// For scripts/try-image: runs both CI jobs against a real Gitea. The argument starts countersign in the image.

import assert from "node:assert/strict";
import { OnGitea, startGitea } from "../support/forges/gitea.ts";
import { Project } from "../support/project.ts";
import { harmless, withTeam } from "../support/team.ts";

const server = await startGitea();
try {
  await withTeam(await OnGitea.create(server), async (team) => {
    const config = team.config().replace(/command: \[.*\]/, "command: [sh, review.sh]");
    await team.pushTo("main", { "countersign.yaml": config, "review.sh": `cat >/dev/null; echo '{"findings": []}'\n` });
    const request = await team.open(harmless("a"));
    const shared = new Project({ key: Deno.readTextFileSync(team.key.file) });
    shared.git("clone", "-q", team.host.remoteOf("bot"), "clone");
    shared.git("-C", "clone", "remote", "set-url", "origin", team.host.remoteForJobs(team.url));
    shared.env = { SHARED: shared.dir, COUNTERSIGN_FORGE_TOKEN: team.host.token };
    team.key.file = shared.path("key");
    for (const name of ["review", "sign"]) {
      const args = team.flags(name, shared.path("entries"), request);
      assert.ok((await shared.command(Deno.args[0], args, { cwd: shared.path("clone") }).spawn().status).success);
    }
    await team.shows(request, "success");
  });
} finally {
  await server.stop();
}
