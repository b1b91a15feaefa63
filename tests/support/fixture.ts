// Turns a fixture directory into a project. fixtures/README.md describes the layout.

import { join } from "node:path";
import { CODE_GROUPS } from "../../lib/findings/codes.ts";
import { wordsOf } from "../../lib/text/words.ts";
import { GIT_ENV } from "../../scripts/bench/site.ts";
import { Project, ROOT } from "./project.ts";

export const FIXTURES = join(ROOT, "fixtures");

const namesIn = (dir) => [...Deno.readDirSync(dir)].map(({ name }) => name).sort();

export const GOLDEN = [...Object.keys(CODE_GROUPS), "refusals"].flatMap((group) =>
  namesIn(join(FIXTURES, group)).map((name) => `${group}/${name}`)
);

export function openFixture(name, project = new Project(), { withCommits = true } = {}) {
  const fixture = new Project({}, join(FIXTURES, name));
  const copy = (from) => fixture.has(from) && project.must("cp", "-RP", `${fixture.path(from)}/.`, ".");
  copy("repo");
  if (withCommits && fixture.has("commits")) {
    project.git("init", "-q", "-b", "main");
    project.commit("Start\n");
    project.git("tag", "base");
    for (const file of namesIn(fixture.path("commits")).filter((file) => file.endsWith(".txt"))) {
      copy(`commits/${file.replace(".txt", "")}`);
      const date = new Date(Date.parse(GIT_ENV.GIT_AUTHOR_DATE) + parseInt(file) * 86_400_000).toISOString();
      project.env = { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
      const removed = `commits/${file.replace(".txt", ".removed")}`;
      if (fixture.has(removed)) project.must("rm", "-r", "--", ...fixture.read(removed).trim().split("\n"));
      project.commit(fixture.read(`commits/${file}`));
    }
    if (fixture.has("ledger")) project.must("sh", `${ROOT}scripts/ledger-from`, fixture.path("ledger"));
  }
  return { project, args: wordsOf(fixture.read("args")) };
}
