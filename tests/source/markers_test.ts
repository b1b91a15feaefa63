// Where a marker or an anchor counts, and that one which does not is never dropped in silence.

import assert from "node:assert/strict";
import { sourceFile } from "../../lib/checks/validations/sources.ts";
import { NO_CACHE } from "../../lib/tree/cache.ts";
import { ACCEPT, accept, Project } from "../support/project.ts";
import { ruleFiles } from "../support/rules.ts";

const M = "{anchor}`r`";
const fileOf = (name, text) => sourceFile(name, text, NO_CACHE);
const codesOf = ({ flaws }) => flaws.map(({ code }) => code);

Deno.test("a marker counts where it opens a line of any comment", async () => {
  const forms = {
    puml: `' ${M}`,
    xml: `<a>\n<!--\n  ${M}\n-->`,
    svg: `<a><b/><!-- ${M} --></a>`,
    kt: `/*\n  ${M}\n*/`,
    c: `int cap; ///< ${M}`,
    h: `int cap; /**< ${M} */`,
    cs: `/// <summary>${M}</summary>\nclass A {}`,
    hs: `-- | ${M}`,
    lua: `--[[ ${M} ]]`,
    ps1: `<#\n${M}\n#>`,
    j2: `{# ${M} #}`,
    f90: `! ${M}`,
    bat: `REM ${M}`,
    py: `#: ${M}\nA = 1`,
    ts: `// - ${M}\nf();`,
    erb: `<%# ${M} %>`,
    hbs: `{{!-- ${M} --}}`,
  };
  for (const [ending, text] of Object.entries(forms)) {
    const outline = await fileOf(`a.${ending}`, `${text}\n`).outline();
    assert.deepEqual([outline.marks.map(({ id }) => id), codesOf(outline)], [["r"], []], ending);
  }
});

Deno.test("a docstring's markers, several to a line, capture what it documents", async () => {
  const item = `def f():\n    """Words.\n\n    ${M}, {anchor}\`s\`\n    """\n    a()\n    b()`;
  const text = `x = """\n${M}\n"""\n${item}\nc()\n`;
  const { marks } = await fileOf("a.py", text).outline();
  assert.deepEqual(marks.map(({ id, from, to }) => [id, text.slice(from, to)]), [["r", item], ["s", item]]);
});

Deno.test("a marker in mid-sentence is a warning; one that is quoted or commented out is not", async () => {
  const found = async (name, text) => {
    const outline = await fileOf(name, text).outline();
    return [outline.marks.length, ...codesOf(outline)];
  };
  assert.deepEqual(await found("a.ts", `// Implements ${M}.\nf();\n`), [0, "marker_ignored"]);
  assert.deepEqual(await found("a.ts", `// Write \`\` ${M} \`\` here.\nf();\n`), [0]);
  assert.deepEqual(await found("a.kt", `/*\n// ${M}\nfun f() = 1\n*/\n`), [0]);
  assert.deepEqual(await found("a.txt", `/*\n# ${M}\n`), [1]);
});

Deno.test("an anchor counts in a cell, a task and bold text, and after front matter", async () => {
  const read = async (text) => {
    const chapter = await fileOf("a.md", text).chapter();
    return [...chapter.anchors.map(({ claim }) => claim), ...codesOf(chapter)];
  };
  assert.deepEqual(await read(`| a | b |\n|---|---|\n| Holds. | ${M} |\n| x | y |\n`), [`| Holds. | ${M} |`]);
  for (const text of [`- [ ] ${M} Holds.`, `**${M}** Holds.`, `---\na: |\n  \`\`\`\n---\n\n${M} Holds.`]) {
    assert.deepEqual(await read(text), ["Holds."], text);
  }
  for (const text of [`Rule 1: ${M} Holds.`, `<Note>\n${M} Holds.\n</Note>`]) {
    assert.deepEqual(await read(text), ["marker_ignored"], text);
  }
  assert.deepEqual(await read(`\`\`\`\n${M}\n\`\`\`\n\nWrite \`\` ${M} \`\`.`), []);
});

Deno.test("an editor's backup holds no marker", () => {
  const files = ruleFiles("a");
  const project = accept(Project.repo(files), "a");
  assert.deepEqual(
    project.write({ "src/a.sql~": files["src/a.sql"], "src/a.sql.bak": files["src/a.sql"] }).codes(),
    [],
  );
});

Deno.test("a review goes on watching what the last one read, wherever it has moved", () => {
  const project = Project.repo({ ...ruleFiles("a"), "limits.txt": "cap 100\nother\n", "gone.txt": "x\n" });
  accept(project, "a", ["limits.txt", "--lines", "1:1"], ["gone.txt"]);
  accept(project.write({ "limits.txt": "new\ncap 100\nother\n", "gone.txt": null }), "a");
  assert.deepEqual(project.edit("limits.txt", "new", "newer").codes(), []);
  assert.deepEqual(project.edit("limits.txt", "100", "5").codes(), ["validation_stale"]);
});

Deno.test("a file that git stores through a filter cannot be read for a review", () => {
  const project = Project.repo({ ...ruleFiles("a"), ".gitattributes": "*.dat filter=z\n", "f.dat": "x\n" });
  project.ok("review", "start", "a");
  project.refuses(/through a filter/, "review", "read", "a", "f.dat");
});

Deno.test("in SAGE's layout a README takes its folder's name, and a new cfg over a test stales its record", () => {
  const site = "// {anchor}`pantry.full`\nconst BEANS: u8 = 9;\n";
  const test = (cfg) => `${cfg}\nmod jars {\n#[test]\n#[sage::test(pantry.full)]\nfn nine() {}\n}\n`;
  const claim = { kind: "claim", anchor_id: "pantry.full" };
  const record = {
    summary: {
      anchor: "pantry.full",
      started_at_unix_seconds: 1,
      recorded_at_unix_seconds: 2,
      schema_version: 4,
      policy_version: 4,
    },
    output: { reviewer: "fixture-reviewer", report: "Fixture text.", requested_edits: [] },
    input: {
      prompt: "",
      coordinator_instructions: [],
      fragments: [{ path: "md/design/pantry/README.md", selector: claim, contents: ["Nine."] }],
      implementations: [{ file: "a.rs", excerpt: site.split("\n"), region: false, status: "ordinary", cfg: [] }],
      tests: [{ file: "t.rs", rust_path: "c::jars::nine", status: "ordinary", cfg: ['feature = "jars"'] }],
    },
  };
  const project = Project.repo({ "md/design/pantry/README.md": "{anchor}`full` Nine.\n", "a.rs": site });
  for (const [name, value] of Object.entries(record)) {
    project.write({ [`validations/pantry.full/${name}.json`]: JSON.stringify(value) });
  }
  assert.deepEqual(project.write({ "t.rs": test('#[cfg(feature="jars")]') }).codes(), []);
  assert.deepEqual(project.write({ "t.rs": test('#[cfg(feature = "never")]') }).codes(), ["validation_stale"]);
});

Deno.test("what an answer names as read is watched, and one that does not exist refuses the answer", () => {
  const project = Project.repo({ ...ruleFiles("a"), "limits.py": "CAP = 100\nOTHER = 1\n" });
  const answer = (symbol) =>
    new Project({ a: JSON.stringify({ ...JSON.parse(ACCEPT), reads: [{ file: "limits.py", symbol }] }) }).path("a");
  project.ok("review", "start", "a");
  project.refuses(/defines nothing called 'GONE'/, "review", "record", "a", answer("GONE"));
  project.ok("review", "record", "a", answer("CAP"));
  assert.deepEqual(project.edit("limits.py", "OTHER = 1", "OTHER = 2").codes(), []);
  assert.deepEqual(project.edit("limits.py", "100", "5").codes(), ["validation_stale"]);
});

Deno.test("our own output, saved in the repository, marks nothing", async () => {
  const project = Project.repo({ "spec.md": "{anchor}`r` It holds.\n", "a.cfg": "# {anchor}`r`\n# {anchor}`typo`\n" });
  const saved = { "brief.txt": project.run("review", "start", "r").stdout };
  for (const format of ["text", "github", "junit", "sarif", "gitlab", "json"]) {
    const { stdout, stderr } = project.run("check", "--format", format);
    saved[`${format}.out`] = stdout || stderr;
  }
  project.run("report", "--output", "report.html");
  const status = () => project.run("review", "status", "--format", "json").stdout;
  const before = [await status(), project.codes()];
  project.write(saved);
  assert.deepEqual([await status(), project.codes()], before);
  assert.equal(JSON.parse(before[0]).anchors[0].implementations.length, 1);
});
