import assert from "node:assert/strict";
import { join } from "node:path";
import { CODES } from "../lib/project/rules.ts";
import { FIXTURES, GOLDEN, openFixture } from "./support/fixture.ts";

async function transcript(project, args) {
  const { code, stdout, stderr } = await project.runSource(...args);
  assert.equal(stdout, "", "text goes to stderr");
  const findings = code === 2 ? [] : JSON.parse((await project.runSource(...args, "--format", "json")).stdout).findings;
  const subjects = findings.map(({ code, subject }) => `json: ${code} ${subject}\n`).join("");
  return `${stderr}${subjects}exit ${code}\n`.replaceAll(project.dir, "ROOT");
}

for (const name of GOLDEN) {
  Deno.test(`${name} gives its expected output, from source and from the binary`, async () => {
    const { project, args } = openFixture(name);
    const file = join(FIXTURES, name, "expected.txt");
    const fromSource = await transcript(project, args);
    if (Deno.env.get("UPDATE_GOLDEN")) Deno.writeTextFileSync(file, fromSource);
    assert.equal(fromSource, Deno.readTextFileSync(file));

    const [group, code] = name.split(/\/|--/);
    if (group === "refusals") assert.match(fromSource, /^countersign: (?!internal).*\nexit 2\n$/);
    else if (code === "clean") assert.match(fromSource, /; no findings\nexit 0\n$/);
    else assert.ok(fromSource.includes(`json: ${code} `), `the fixture does not show ${code}`);

    if (Deno.env.get("SOURCE_ONLY")) return;
    const { code: status, stderr } = project.run(...args);
    const fromBinary = `${stderr}exit ${status}\n`.replaceAll(project.dir, "ROOT");
    assert.equal(fromBinary, fromSource.replace(/^json: .*\n/gm, ""));
  });
}

Deno.test("every code has a fixture", () => {
  const lacking = Object.entries(CODES).filter(([code]) => !GOLDEN.some((name) => name.includes(`/${code}--`)));
  assert.deepEqual(lacking.map(([code]) => code), []);
});
