// Declares a test of a team on the stand-in for GitHub.

import { OnGitHub } from "./forges/github.ts";
import { DESCRIPTIONS } from "./forges/github_description.ts";
import { testWith } from "./project.ts";
import { withTeam } from "./team.ts";

export const onGitHub = (name, work, programs = []) =>
  testWith([...DESCRIPTIONS, ...programs], name, () => withTeam(new OnGitHub(), (team) => work(team, team.host)));
