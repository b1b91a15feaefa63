// A project whose reviewer is one of the scripted ones in fixtures/reviewers.

import { join } from "node:path";
import { FIXTURES } from "./fixture.ts";
import { Project } from "./project.ts";

export const scripted = (
  name,
) => ["--reviewer-command", JSON.stringify([join(FIXTURES, "reviewers", `scripted-${name}`)])];

/** Gives the project a new script, as files named `KIND.SUBJECT[.TURN]`, and returns its folder. */
export function script(project, answers = {}) {
  const texts = Object.entries(answers).map((
    [name, value],
  ) => [name, typeof value === "string" ? value : JSON.stringify(value)]);
  const folder = new Project({ calls: "", ...Object.fromEntries(texts) });
  project.env.SCRIPT = folder.dir;
  return folder;
}

export const callsIn = (folder) => folder.read("calls").split("\n").filter(Boolean);

export async function until(condition) {
  for (let tries = 0; !condition(); tries++) {
    if (tries > 3000) throw new Error(`never true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
