import { OnGitea, startGitea } from "../support/forges/gitea.ts";
import { testWith } from "../support/project.ts";
import { withTeam } from "../support/team.ts";
import { tellStory } from "./story.ts";

testWith(["gitea"], "a team's days on Gitea", async (test) => {
  const server = await startGitea();
  try {
    await withTeam(await OnGitea.create(server), (team) => tellStory(team, test, server.stop));
  } finally {
    await server.stop();
  }
});
