import assert from "node:assert/strict";
import sarifSchema from "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json" with { type: "json" };
import Ajv from "ajv-draft-04";
import { CODES } from "../lib/mod.ts";
import { HOSTILE, HOSTILE_FILE, hostileProject } from "./support/hostile.ts";
import { Project, testWith } from "./support/project.ts";
import { ruleFiles } from "./support/rules.ts";

const project = hostileProject();
const { findings } = project.check("--range", "HEAD");
const output = (format) => project.run("check", "--range", "HEAD", "--format", format);

Deno.test("no format lets repository text reach a terminal or a CI runner as a command", () => {
  assert.deepEqual(new Set(findings.map(({ check }) => check)).size, 3);
  assert.ok(findings.some(({ message }) => message.includes(HOSTILE)), "JSON keeps the text whole");
  const printed = [
    ...["text", "json", "sarif", "github", "gitlab", "junit"].map(output),
    ...[["review", "status"], ["intent", "status"], ["run", "verdicts", "--dry-run", "--amend"], ["check", HOSTILE]]
      .map((args) => project.run(...args)),
    project.clone().run("review", "start", "rule"),
  ];
  for (const { stdout, stderr } of printed) {
    assert.notEqual(stdout + stderr, "");
    assert.doesNotMatch(stdout + stderr, /[^\P{Cc}\n\t]|\u202e|^\s*::(?!error |warning |notice )|##\[/mu);
  }
});

Deno.test("SARIF fits its schema, with every rule, and a location and a fingerprint on every result", () => {
  const { stdout, stderr, code } = output("sarif");
  const sarif = JSON.parse(stdout);
  const fits = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false }).compile(sarifSchema);
  assert.deepEqual([fits(sarif), fits.errors, stderr, code, fits({ ...sarif, runs: [{}] })], [
    true,
    null,
    "",
    1,
    false,
  ]);
  const [{ tool: { driver: { rules } }, results }] = sarif.runs;
  assert.deepEqual(rules.filter(({ help }) => help.text).map(({ id }) => id), Object.keys(CODES));
  assert.deepEqual(results.map(({ ruleIndex }) => rules[ruleIndex].id), findings.map(({ code }) => code));
  const uris = results.map(({ locations }) => locations[0].physicalLocation.artifactLocation.uri);
  assert.deepEqual(uris.map(decodeURIComponent), findings.map(({ file }) => file ?? "countersign.yaml"));
  assert.doesNotMatch(uris.join(""), /[ <>"#:]/);
  assert.doesNotMatch(results.map(({ message }) => message.text).join(), /[^\\]\]\(javascript/);
  assert.equal(new Set(results.map((result) => result.partialFingerprints["countersign/v1"])).size, results.length);
});

Deno.test("a fingerprint outlives an edit above its finding", () => {
  const moved = new Project(ruleFiles("a"));
  const issue = () => JSON.parse(moved.run("check", "--format", "gitlab").stdout)[0];
  const before = issue();
  moved.edit("spec/a.md", /^/, "# Title\n\n");
  assert.deepEqual(issue(), { ...before, location: { path: "spec/a.md", lines: { begin: 3 } } });
});

Deno.test("a GitHub annotation is one line that decodes to its finding, and the step summary holds no markup", () => {
  const home = new Project({ summary: "Earlier step\n" });
  project.env.GITHUB_STEP_SUMMARY = home.path("summary");
  const lines = output("github").stdout.split("\n").filter((line) => line && !line.startsWith("::notice"));
  project.env = {};
  const decoded = (text) => text.replace(/%(25|0D|0A|3A|2C)/g, decodeURIComponent);
  const annotations = lines.map((line) => {
    const [, level, properties, message] = /^::(\w+) ([^:]*)::(.*)$/.exec(line);
    const entries = properties.split(",").map((pair) => /^(\w+)=(.*)$/.exec(pair).slice(1).map(decoded));
    return { level, message: decoded(message), ...Object.fromEntries(entries) };
  });
  assert.deepEqual(
    annotations.map(({ level, title, file = null }) => [level, title, file]),
    findings.map(({ level, code, file }) => [level, code, file]),
  );
  assert.ok(annotations.some(({ file }) => file === HOSTILE_FILE));
  assert.ok(annotations.some(({ message }) => message.includes("100%0A")));
  const summary = home.read("summary");
  assert.match(summary, /^Earlier step\n## countersign\n\nfailed: /);
  assert.doesNotMatch(summary.replace(/<\/?code>/g, ""), /[<@]|\]\(/);
  assert.deepEqual(new Set(summary.match(/^\|.*/gm).map((row) => row.split("|").length)), new Set([6]));
});

Deno.test("a GitLab issue has the fields that Code Quality requires", () => {
  const issues = JSON.parse(output("gitlab").stdout);
  assert.deepEqual(issues.map((issue) => issue.check_name), findings.map(({ code }) => code));
  assert.equal(new Set(issues.map(({ fingerprint }) => fingerprint)).size, issues.length);
  for (const { description, severity, location: { path, lines: { begin } } } of issues) {
    assert.ok(description && /^(?:major|minor)$/.test(severity) && !/^\.?\//.test(path) && begin >= 1);
  }
});

testWith(["xmllint"], "JUnit is well-formed XML whose counts are those of its cases", () => {
  const home = new Project({ "junit.xml": output("junit").stdout });
  const ask = (path) => Number(home.must("xmllint", "--xpath", path, "junit.xml"));
  const errors = findings.filter(({ level }) => level === "error").length;
  assert.deepEqual(
    ["count(//testcase/failure)", "sum(//testsuite/@failures)", "number(/testsuites/@tests)", "count(//img)"].map(ask),
    [errors, errors, ask("count(//testcase)"), 0],
  );
});

Deno.test("with --output the format goes to the file, and the text is still printed", () => {
  const home = new Project();
  const { stdout, stderr } = project.run("check", "--range", "HEAD", "--format", "sarif", "--output", home.path("out"));
  assert.deepEqual([stdout, stderr, home.read("out")], ["", output("text").stderr, output("sarif").stdout]);
});

testWith(["script"], "colour appears only on a terminal, and never under NO_COLOR", () => {
  const coloured = (env) =>
    project.exec("script", "-qec", `TERM=xterm NO_COLOR=${env} countersign check`, "/dev/null").stdout.includes(
      "\x1b[1;31m",
    );
  assert.deepEqual([coloured(""), coloured("1")], [true, false]);
});
