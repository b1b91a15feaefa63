// `--test-results`, on what real runners wrote for the files in fixtures/test_results. An anchor is named for its fate.

import assert from "node:assert/strict";
import { join } from "node:path";
import { FIXTURES } from "../../support/fixture.ts";
import { Project } from "../../support/project.ts";

const FATES = {
  passes: null,
  fails: "test_failed",
  cases_pass: null,
  case_fails: "test_failed",
  skipped: "test_not_run",
};

function sample(runner) {
  const project = new Project();
  project.must("cp", "-R", `${join(FIXTURES, "test_results", runner)}/.`, ".");
  const marked = project.must("grep", "-rh", "{test}", ".");
  const ids = Object.keys(FATES).filter((id) => marked.includes(`\`${id}\``));
  return { ids, project: project.write({ "spec.md": ids.map((id) => `{anchor}\`${id}\` A rule.\n\n`).join("") }) };
}

const resultsIn = (project, ...files) =>
  project.check("--test-results", ...files).findings.filter(({ code }) => code.startsWith("test_"));
const fatesIn = (project, ...files) =>
  Object.fromEntries(resultsIn(project, ...files).map(({ subject, code }) => [subject, code]));

for (const runner of ["pytest", "vitest", "jest", "node", "deno", "go", "nextest"]) {
  Deno.test(`${runner}: each marked test is matched with its own cases`, () => {
    const { project, ids } = sample(runner);
    const expected = ids.filter((id) => FATES[id]).map((id) => [id, FATES[id]]);
    assert.deepEqual(fatesIn(project, "results.xml"), Object.fromEntries(expected));
    project.write({ "none.xml": "<testsuites/>" });
    assert.deepEqual(fatesIn(project, "none.xml"), Object.fromEntries(ids.map((id) => [id, "test_not_run"])));
  });
}

const NAMED_APART = {
  go_packages: "results.xml",
  jest_class: "results.xml",
  vitest_class: "results.xml",
  rspec: "results.xml",
  phpunit: "results.xml",
  googletest: "results.xml",
  gradle: "results",
  maven: "results",
};

for (const [runner, results] of Object.entries(NAMED_APART)) {
  Deno.test(`${runner}: each marked test is told from its namesakes`, () => {
    const { project, ids } = sample(runner);
    const expected = ids.filter((id) => FATES[id]).map((id) => [id, FATES[id]]);
    assert.deepEqual(fatesIn(project, results), Object.fromEntries(expected));
    const marks = project.must("grep", "-rh", "--exclude=*.xml", "{test}", ".").trim().split("\n");
    assert.equal(resultsIn(project.write({ "none.xml": "<testsuites/>" }), "none.xml").length, marks.length);
  });
}

Deno.test("a folder is searched at any depth, past files that are no results", () => {
  const { project } = sample("maven");
  const expected = fatesIn(project, "results");
  project.write({
    "results/failsafe-summary.xml": '<?xml version="1.0"?>\n<!-- <testsuite> -->\n<failsafe-summary/>',
    "node_modules/other/cut.xml": "<testsuite>",
  });
  assert.deepEqual(fatesIn(project, "."), expected);
  project.refuses(/src holds no JUnit XML/, "check", "--test-results", "src");
  for (const text of ["", "<testsuite><testcase"]) {
    project.write({ "results/TEST-cut.xml": text });
    project.refuses(/TEST-cut.xml is not JUnit XML/, "check", "--test-results", "results");
  }
});

Deno.test("a long file is read whole, whatever falls on the edge of a piece", () => {
  const { project } = sample("vitest");
  const expected = fatesIn(project, "results.xml");
  const output = `<system-out>${"é€\x1b&#27;<![CDATA[<a>]]]>&amp;".repeat(80_000)}</system-out>`;
  project.write({ "long.xml": project.read("results.xml").replace("<testcase", `${output}<testcase`) });
  assert.deepEqual(fatesIn(project, "long.xml"), expected);
});

Deno.test("another run can pass what one skipped, and cannot clear a failure", () => {
  const { project } = sample("vitest");
  project.write({ "other.xml": project.read("results.xml").replace(/<skipped\/>|<failure[^]*?<\/failure>/g, "") });
  assert.deepEqual(fatesIn(project, "results.xml", "other.xml"), { fails: "test_failed", case_fails: "test_failed" });
});

Deno.test("a name that could be two tests is reported, and a test in another file stands in for nothing", () => {
  const { project } = sample("vitest");
  const said = (...files) => {
    const cases = files.map((file) => `<testcase classname="${file}" name="is full"/>`).join("");
    const found = resultsIn(project.write({ "r.xml": `<testsuite>${cases}</testsuite>` }), "r.xml");
    return found.find(({ subject }) => subject === "passes")?.message;
  };
  assert.equal(said("app/queue.test.js", "other.test.js"), undefined);
  assert.match(said("a/queue.test.js", "b/queue.test.js"), /could be any/);
  assert.match(said("other.test.js"), /not among the results/);
});

Deno.test("results that are cut short, of another kind or absent are refused", () => {
  const { project } = sample("deno");
  project.write({ "cut.xml": project.read("results.xml").slice(0, 400), "page.xml": "<html/>" });
  for (const name of ["cut.xml", "page.xml"]) project.refuses(/is not JUnit XML/, "check", "--test-results", name);
  project.refuses(/absent.xml/, "check", "--test-results", "absent.xml");
  project.refuses(/leave out/, "check", "--only", "intents", "--test-results", "results.xml");
});

Deno.test("nothing stands in for a test that did not run: no namesake, sibling or subtest", () => {
  const MARK = "{test}`r`";
  const passed = (classname, name) => `<testcase classname="${classname}" name="${name}"/>`;
  for (
    const [files, cases, reason] of [
      [
        { "old/t/test_a.py": `# ${MARK}\ndef test_n(): pass\n`, "t/test_a.py": "" },
        passed("t.test_a", "test_n"),
        /not among/,
      ],
      [{ "test_a.py": `# ${MARK}\ndef test_n(): pass\ndef test_n(): pass\n` }, passed("test_a", "test_n"), /twice/],
      [
        { "test_a.py": `# ${MARK}\nclass TestC:\n  def test_a(s): pass\n  def test_b(s): pass\n` },
        passed("test_a.TestC", "test_a"),
        /without test_b/,
      ],
      [
        { "a.js": `// ${MARK}\ntest.each([])("adds %s", () => {});\ntest("adds none", () => {});\n` },
        passed("a.js", "adds none"),
        /not among/,
      ],
      [
        { "a.js": `// ${MARK}\ntest("outer", () => {});\n` },
        `<testsuite name="outer">${passed("test", "in")}</testsuite><!-- fail 1 -->`,
        /may have failed/,
      ],
    ]
  ) {
    const project = new Project({
      ...files,
      "spec.md": "{anchor}`r` A rule.\n",
      "r.xml": `<testsuites>${cases}</testsuites>`,
    });
    assert.match(resultsIn(project, "r.xml")[0]?.message ?? "passed", reason);
  }
});
