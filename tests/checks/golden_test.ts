import assert from "node:assert/strict";
import { join } from "node:path";
import { CODES } from "../../lib/project/rules.ts";
import { once } from "../../lib/runtime/memoized.ts";
import { FIXTURES, GOLDEN, openFixture } from "../support/fixture.ts";
import { testBuilds } from "../support/project.ts";

/** One run gives both: the JSON on stdout, and the text on stderr. */
function resultOf({ project, args }, run = "run") {
  const flags = args.includes("--format") ? [] : ["--format", "json", "--output", "-"];
  const { code, stdout, stderr } = project[run](...args, ...flags);
  const [json, text] = [stdout, stderr].map((printed) => printed.replaceAll(project.dir, "ROOT"));
  return { code, json: code === 2 ? json : JSON.parse(json), text };
}

function transcript({ code, json, text }) {
  const subjects = json.findings?.map(({ code, subject }) => `json: ${code} ${subject}\n`) ?? [json];
  return `${text}${subjects.join("")}exit ${code}\n`;
}

for (const name of GOLDEN) {
  const opened = once(() => openFixture(name));
  const file = join(FIXTURES, name, "expected.txt");
  const fromSource = once(() => resultOf(opened(), "runSource"));

  Deno.test(`${name} gives its expected output`, () => {
    const printed = transcript(fromSource());
    if (Deno.env.get("UPDATE_GOLDEN")) Deno.writeTextFileSync(file, printed);
    assert.equal(printed, Deno.readTextFileSync(file));

    const [group, code] = name.split(/\/|--/);
    if (group === "refusals") assert.match(printed, /^countersign: (?!internal).*\nexit 2\n$/);
    else if (code === "clean") assert.match(printed, /; no findings\nexit 0\n$/);
    else assert.ok(printed.includes(`json: ${code} `), `the fixture does not show ${code}`);
  });

  testBuilds(`${name} gives the source's text and JSON`, () => {
    const expected = fromSource();
    const { project } = opened();
    // The two builds would believe one another's cache.
    if (project.has(".git/countersign")) project.write({ ".git/countersign": null });
    assert.deepEqual(resultOf(opened()), expected);
  });
}

Deno.test("every code has a fixture", () => {
  const lacking = Object.entries(CODES).filter(([code]) => !GOLDEN.some((name) => name.includes(`/${code}--`)));
  assert.deepEqual(lacking.map(([code]) => code), []);
});
