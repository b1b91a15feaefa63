import assert from "node:assert/strict";
import sarifSchema from "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json" with { type: "json" };
import Ajv from "ajv-draft-04";
import { CODES } from "../../lib/mod.ts";
import { LIMITS } from "../../lib/runtime/limits.ts";
import { openFixture } from "../support/fixture.ts";
import { HOSTILE, HOSTILE_FILE, hostileProject } from "../support/hostile.ts";
import { Project, testWith } from "../support/project.ts";
import { ruleFiles } from "../support/rules.ts";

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

Deno.test("SARIF has what GitHub reads: its fingerprint, whole regions, and no brace that is a placeholder", () => {
  const { results, tool } = JSON.parse(output("sarif").stdout).runs[0];
  const hashes = results.map((result) => result.partialFingerprints.primaryLocationLineHash);
  assert.equal(new Set(hashes.filter(Boolean)).size, results.length);
  for (const { physicalLocation } of results.flatMap((one) => [...one.locations, ...one.relatedLocations ?? []])) {
    const { startLine, startColumn, endLine, endColumn } = physicalLocation.region;
    assert.ok(endLine > startLine ? endColumn >= 1 : endLine === startLine && endColumn >= startColumn);
  }
  const messages = tool.driver.rules.flatMap((rule) => [rule.shortDescription, rule.fullDescription, rule.help]);
  const texts = [...messages, ...results.map(({ message }) => message)].map(({ text }) => text).join("\n");
  assert.match(texts, /\{\{anchor\}\}/);
  assert.doesNotMatch(texts.replace(/\{\{|\}\}/g, ""), /[{}]/);
});

Deno.test("a forge gets paths from the top of the repository, and fingerprints that tell its folders apart", () => {
  const twice = { "a.md": "{anchor}`a.b` A rule.\n", "b.md": "{anchor}`a.b` Again.\n" };
  const inFolder = (folder) => Object.entries(twice).map(([name, text]) => [`${folder}/${name}`, text]);
  const packages = Project.repo(Object.fromEntries([...inFolder("pkg/one"), ...inFolder("pkg/two")]));
  const printed = (folder, format) => packages.run("check", folder, "--format", format).stdout;
  const places = {
    github: /(?<=file=)[^,]*/g,
    sarif: /(?<="uri": ")[^"]*/g,
    gitlab: /(?<="path": ")[^"]*/g,
    junit: /(?<=file=")[^"]*/g,
  };
  for (const [format, place] of Object.entries(places)) {
    assert.deepEqual(
      new Set(printed("pkg/one", format).match(place)),
      new Set(["pkg/one/a.md", "pkg/one/b.md"]),
      format,
    );
  }
  assert.equal(packages.check("pkg/one").findings[0].file, "a.md");
  const issues = ["pkg/one", "pkg/two"].flatMap((folder) => JSON.parse(printed(folder, "gitlab")));
  assert.equal(new Set(issues.map(({ fingerprint }) => fingerprint)).size, issues.length);
});

Deno.test("GitHub's log, which shows no properties, has the place of every finding", () => {
  const count = LIMITS.findingsPrinted + 3;
  const many = new Project({
    "spec.md": Array.from({ length: count }, (_, at) => `{anchor}\`a.r${at}\` A rule.\n\n`).join(""),
  });
  const log = many.run("check", "--format", "github").stdout.replace(/^::\w+ [^:]*::/gm, "");
  assert.equal(new Set(log.match(/spec\.md:\d+:\d+: validation_missing/g)).size, count);
});

Deno.test("findings with one code and subject have JUnit names of their own", () => {
  const { project: plan } = openFixture("intents/record_unknown_key--near-miss");
  const alike = plan.check().findings.map(({ code, subject }) => `${code} ${subject}`);
  assert.ok(new Set(alike).size < alike.length);
  const names = plan.run("check", "--format", "junit").stdout.match(/<testcase classname="[^"]*" name="[^"]*"/g);
  assert.equal(new Set(names).size, alike.length);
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

testWith(["binary", "script"], "colour appears only on a terminal, and never under NO_COLOR", () => {
  const coloured = (env) =>
    project.exec("script", "-qec", `TERM=xterm NO_COLOR=${env} countersign check`, "/dev/null").stdout.includes(
      "\x1b[1;31m",
    );
  assert.deepEqual([coloured(""), coloured("1")], [true, false]);
});
