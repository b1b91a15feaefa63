// Writes the cases of cases.ts that fixtures/conformance lacks. Delete a case's folder to have it written anew.

import { join } from "node:path";
import { FIXTURES } from "../support/fixture.ts";
import { Project } from "../support/project.ts";
import { built, CASES } from "./cases.ts";
import { asCase } from "./model/as_case.ts";

const folder = new Project({}, join(FIXTURES, "conformance"));
for (const name of Object.keys(CASES).filter((name) => !folder.has(name))) {
  const { project, expected } = await asCase(built(name));
  folder.write({
    [`${name}/history.txt`]: project.exec("git", "fast-export", "--branches").stdout,
    [`${name}/expected.json`]: `${JSON.stringify(expected, null, 2)}\n`,
  });
}
