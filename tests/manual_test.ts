// The manual, held to the program.

import assert from "node:assert/strict";
import { basename, dirname, join } from "node:path";
import { configSchema, readConfig } from "../lib/config/schema.ts";
import { CODE_GROUPS } from "../lib/findings/codes.ts";
import { CODES } from "../lib/project/rules.ts";
import { jsonSchemaOf } from "../lib/text/json_schema.ts";
import { openFixture } from "./support/fixture.ts";
import { Project, ROOT, testBinary } from "./support/project.ts";

const root = new Project({}, ROOT);
const PAGES = ["README.md", "CONTRIBUTING.md", ...root.must("find", "docs", "-name", "*.md").split("\n")];
const asPattern = (line) => ` *${RegExp.escape(line.trim()).replaceAll("…", ".*")}`;

for (const page of ["hooks", "rules", "plans"]) {
  testBinary(`the walk-through of ${page} gives the output it shows`, () => {
    const section = root.read(`docs/guides/${page}.md`).split("\n## ").find((text) => text.startsWith("Walk-through"));
    const steps = [...section.matchAll(/```sh\n([^]*?)```(?:\n\n```text\n([^]*?)\n```)?/g)];
    assert.ok(steps.length >= 3);
    const project = new Project();
    for (const [, script, shown = ""] of steps) {
      const { code, stdout } = project.sh(`set -e; exec 2>&1\n${script}`);
      assert.equal(code, shown.includes("failed:") ? 1 : 0, stdout);
      if (shown) assert.match(stdout, new RegExp(`^${shown.split("\n").map(asPattern).join("$[^]*^")}$`, "m"));
    }
  });
}

Deno.test("the README shows what the example prints", () => {
  const { project } = openFixture("example");
  const [, shown] = /```text\n(\$ [^]*?)```/.exec(root.read("README.md"));
  const commands = shown.match(/(?<=^\$ countersign ).*/gm);
  const printed = commands.map((command) => {
    const { stdout, stderr } = project.run(...command.split(" "));
    return `$ countersign ${command}\n${stdout}${stderr}`;
  });
  assert.equal(shown, printed.join(""));
  for (const command of commands) assert.ok(root.read("scripts/example").includes(`/countersign" ${command}`));
});

Deno.test("the glossary has at most twenty entries, and the index lists every reference page", () => {
  assert.ok(root.read("docs/glossary.md").match(/^\| [a-z]/gm).length <= 20);
  const pages = PAGES.filter((page) => dirname(page) === "docs" && page !== "docs/README.md");
  assert.deepEqual(pages.filter((page) => !root.read("docs/README.md").includes(`](${basename(page)})`)), []);
});

Deno.test("every config that a guide shows can be read", () => {
  const guides = PAGES.filter((page) => dirname(page) === "docs/guides");
  const configs = guides.flatMap((page) => [...root.read(page).matchAll(/```yaml\n([^]*?)```/g)]);
  assert.ok(configs.length >= 5);
  for (const [, text] of configs) {
    // Each is a part of the file that `init --ledger` writes.
    const whole = /^ledger:/m.test(text) ? text : `${text}ledger: {}\n`;
    assert.equal(readConfig(whole, "countersign.yaml").fault, undefined);
  }
});

Deno.test("the table of codes is the registry's", () => {
  const rowsOf = (check) =>
    CODE_GROUPS[check]
      .map((code) => `| \`${code}\` | ${CODES[code].level} | ${CODES[code].what.replaceAll("|", "\\|")} |\n`).join("");
  const page = "<!-- deno-fmt-ignore-file -->\n<!-- Written by `scripts/deno task golden`. -->\n\n# Finding codes\n\n" +
    "`countersign explain CODE` says why a finding matters, and how to mend it.\n" +
    Object.keys(CODE_GROUPS).map((check) =>
      `\n## ${check[0].toUpperCase()}${check.slice(1)}\n\n| Code | Level | Finds |\n| --- | --- | --- |\n${
        rowsOf(check)
      }`
    ).join("");
  if (Deno.env.get("UPDATE_GOLDEN")) root.write({ "docs/codes.md": page });
  assert.equal(root.read("docs/codes.md"), page, "run `scripts/deno task golden`");
});

Deno.test("the reference lists exactly the config's keys", () => {
  const keysOf = ({ properties, items }, path) =>
    properties && !path.endsWith("[].reviewer")
      ? Object.entries(properties).flatMap(([key, schema]) => keysOf(schema, path ? `${path}.${key}` : key))
      : [path, ...items?.properties ? keysOf(items, `${path}[]`) : []];
  const section = root.read("docs/reference.md").split("\n## ").find((text) => text.startsWith("Config"));
  assert.deepEqual(
    [...section.matchAll(/^\| `(.*?)`/gm)].map(([, key]) => key),
    keysOf(jsonSchemaOf(configSchema), ""),
  );
});

Deno.test("every link in the manual leads somewhere", () => {
  for (const page of PAGES) {
    for (const [, file, heading] of root.read(page).matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      assert.ok(root.has(target), `${page}: ${target}`);
      if (!heading) continue;
      const slugs = root.read(target).match(/(?<=^#+ ).*/gm).map((text) => text.toLowerCase().replace(/\W+/g, "-"));
      assert.ok(slugs.includes(heading), `${page}: ${target}#${heading}`);
    }
  }
});

Deno.test("the manual's rehearsal of a pull request ends green, and red without its review", () => {
  const [, script] = /## Rehearse it[^]*?```sh\n([^]*?)```/.exec(root.read("docs/guides/administrator.md"));
  assert.match(new Project().exec("sh", "-ec", script).stderr, /1 change passed, by ci-reviewer[^]*\nok: /);
  const unreviewed = script.replace(/^countersign run .*\n.*\n/m, "");
  assert.match(new Project().exec("sh", "-ec", unreviewed).stderr, /verdict_missing[^]*\nfailed: /);
});
