import { inBrowser } from "../support/browser.ts";
import { OnGitea, startGitea } from "../support/forges/gitea.ts";
import { testWith } from "../support/project.ts";
import { withTeam } from "../support/team.ts";
import { tellStory } from "./story.ts";

let audited;

testWith(["gitea"], "a team's days on Gitea", async (test) => {
  const server = await startGitea();
  try {
    await withTeam(await OnGitea.create(server), async (team) => audited = await tellStory(team, test, server.stop));
  } finally {
    await server.stop();
  }
});

inBrowser("the page of those days answers an auditor", () => audited.clone, async ({ page, sees }) => {
  const { changes, reviewed_before_landing } = audited.summary;
  await sees(`${changes} changes landed on main, release/1.`);
  for (
    const text of [`${reviewed_before_landing} were reviewed before landing`, "7 are exceptions", "@owner#1", "witness"]
  ) await sees(text);
  await page.getByRole("row", { name: /overruled/ }).getByRole("link").first().click();
  for (const text of ["Overruled F1", "It only runs in tests.", "merged by", "Seen on the forge"]) await sees(text);
}, { needs: ["gitea"] });
