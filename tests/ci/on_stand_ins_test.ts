import { OnGitHub } from "../support/forges/github.ts";
import { DESCRIPTIONS } from "../support/forges/github_description.ts";
import { OnGitLab } from "../support/forges/gitlab.ts";
import { testSlow, testWith } from "../support/project.ts";
import { withTeam } from "../support/team.ts";
import { tellStory } from "./story.ts";

testWith(
  DESCRIPTIONS,
  "a team's days on a stand-in for GitHub",
  (test) => withTeam(new OnGitHub(), (team) => tellStory(team, test)),
);

testSlow("a team's days on a stand-in for GitLab", (test) => withTeam(new OnGitLab(), (team) => tellStory(team, test)));
