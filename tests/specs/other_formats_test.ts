import assert from "node:assert/strict";
import { recordFolder } from "../../lib/checks/validations/records/folder.ts";
import { RULE_FORMATS } from "../../lib/specs/rule_formats.ts";
import { accept, Project } from "../support/project.ts";
import { fc, madeOf, runs } from "../support/property.ts";
import { callsIn, script, scripted } from "../support/reviewer.ts";

const FENCE = "```";

/** Each has rules, an example in a fence, and one line that was meant as a rule and is none. */
const SPECS = {
  tracey: {
    path: "docs/spec.md",
    text:
      `# Jobs\nr[job.most+2]\nAt most 100.\n\nProse on r[job.most].\n\n> r[job.first-out status=draft]\n> Oldest\n>\n> first.\n\n` +
      `${FENCE}\nr[example.one]\nNo.\n${FENCE}\n\nr[job..typo]\nLost.\n`,
    rules: { "job.most": "At most 100.", "job.first-out": "Oldest\n\nfirst." },
  },
  openfasttrace: {
    path: "doc/design.md",
    text: `### Most\n\`dsn~most~2\`\n\nAt most 100.\n\nNeeds: impl\n\n### Old\n\`dsn~old~1\`\nStatus: rejected\n\n` +
      `## More\n\n${FENCE}\ndsn~example~1\n${FENCE}\n\n\`dsn~typo\`\n`,
    rules: { "dsn~most": "Most\n\nAt most 100.\n\nNeeds: impl" },
  },
  openspec: {
    path: "openspec/specs/job-queue/spec.md",
    text: `## Requirements\n### Requirement: It's \`bounded\`\nAt most 100.\n#### Scenario: Full\n- refused\n` +
      `## Notes\n${FENCE}\n### Requirement: Example\n${FENCE}\n#### Requirement: Too deep\n`,
    rules: { "job-queue.it-s-bounded": "At most 100.\n#### Scenario: Full\n- refused" },
  },
  speckit: {
    path: "specs/001-jobs/spec.md",
    text: `- **FR-001**: At most 100,\n  - even now.\n- **FR-002a:** Oldest first.\n\n| a |\n- **SC-001**: Fast.\n\n` +
      `<!--\n- **FR-009**: Example.\n-->\n\n| FR-001 | tested |\n- **FR-001** is tested.\n\n- FR-003 Lost.\n`,
    rules: { "001-jobs.FR-001": "At most 100,\n  - even now.", "001-jobs.FR-002a": "Oldest first.\n\n| a |" },
  },
  kiro: {
    path: ".kiro/specs/jobs/requirements.md",
    text: `### Requirement 1: Bounds\n#### Acceptance Criteria\n1. At most\n   100.\n2. Never less than:\n- 0\n\n` +
      `### 2. Order\n#### Acceptance Criteria\n1. Oldest first.\n${FENCE}\n2. Example.\n${FENCE}\n### 要件3\nNo criterion.\n`,
    rules: {
      "jobs.1.1": "At most\n   100.",
      "jobs.1.2": "Never less than:\n- 0",
      "jobs.2.1": `Oldest first.\n${FENCE}\n2. Example.\n${FENCE}`,
    },
  },
};

for (const format of RULE_FORMATS) {
  const { path, text, rules } = SPECS[format.name];
  Deno.test(`${format.name}: rules are read, examples are not, and a near miss is a flaw`, () => {
    const { anchors, flaws } = format.read(text, path);
    assert.deepEqual(Object.fromEntries(anchors.map(({ name, claim }) => [name, claim])), rules);
    assert.equal(flaws.length, 1);
    const shuffled = madeOf(text.split(/(?<=[\n\]`*])/), 40);
    return fc.assert(
      fc.property(shuffled, (text) => format.read(text, path).anchors.every(({ offset }) => offset < text.length)),
      runs(100),
    );
  });
}

const FILES = Object.fromEntries(Object.values(SPECS).map(({ path, text }) => [path, text]));
const ALL_IDS = Object.values(SPECS).flatMap(({ rules }) => Object.keys(rules)).sort();
const statusOf = (project) => JSON.parse(project.run("review", "status", "--format", "json").stdout);

Deno.test("with no config the formats are named; `init` turns them all on, and reads no proposal or template", () => {
  const project = Project.repo({
    ...Object.fromEntries(
      Object.entries(FILES).map(([path, text]) => [path, `\ufeff${text.replaceAll("\n", "\r\n")}`]),
    ),
    "openspec/changes/more/specs/job-queue/spec.md": SPECS.openspec.text,
    ".specify/templates/spec-template.md": SPECS.speckit.text,
    "tests/fixtures/spec.md": SPECS.tracey.text,
  });
  const { code, stderr } = project.run("check");
  assert.equal(code, 2);
  assert.match(stderr, /2 rules of tracey and .* 3 rules of Kiro.*run `countersign init`/);
  assert.match(project.ok("init"), /9 rules never reviewed: `countersign init --baseline`/);
  assert.deepEqual(statusOf(project).anchors.map(({ id }) => id).sort(), ALL_IDS);
});

Deno.test("another tool's markers count in comments, where its config says, and at their version", () => {
  const project = Project.repo({
    "countersign.yaml": "validations: { formats: [tracey, openfasttrace] }\nlevels: { validation_missing: 'off' }\n",
    ".config/tracey/config.styx":
      "specs (\n  {\n    name q\n    include (docs/*.md)\n    impls (\n      {\n        name main\n" +
      "        include (src/**/*.{js,ts})\n        exclude (src/old/**)\n      }\n    )\n  }\n)\n",
    "docs/spec.md":
      "r[job.most]\nAt most 100.\n\n`req~most~2`\nAt most 100.\n\nNeeds: dsn\n\n`dsn~most~1`\nSo.\n\nCovers:\n* `req~most~1`\n",
    "src/a.js":
      '// Caps it, r[job.most]; r[i], `r[impl quoted.one]`, buf[a.b] [impl->dsn~most~1]\nconst f = "r[impl in.string]";\n' +
      "// @tracey:ignore-next-line\n// r[impl ignored.one]\n\n// r[depends job.typo]\n" +
      'test("t", () => {\n  // r[verify job.most] [utest->dsn~most~1]\n  f();\n});\n',
    "src/old/a.js": "// r[impl job.gone]\n",
  });
  const found = project.check().findings.map(({ code, file, line }) => `${code} ${file}:${line}`);
  assert.deepEqual(found, ["anchor_outdated docs/spec.md:13", "anchor_unknown src/a.js:6"]);
  const counts = statusOf(project).anchors.map(({ id, implementations, tests }) =>
    `${id} ${implementations.length} ${tests.length}`
  );
  assert.deepEqual(counts, ["dsn~most 1 1", "job.most 1 1", "req~most 0 0"]);
});

Deno.test("a baseline leaves only new and edited rules owed, and those are reviewed first", () => {
  const spec = (...claims) => ({
    "specs/q/spec.md": claims.map((claim, index) => `- **FR-${index + 1}**: ${claim}\n`).join(""),
  });
  const project = Project.repo({
    ...spec("One.", "Two.", "Three."),
    "a.py": "def one():\n    return 1\ndef three():\n    return 3\n",
    "test_a.py": "def test_a():\n    assert 1\n",
  });
  project.ok("init", "--baseline");
  const subjects = () => project.check().findings.map(({ subject }) => subject);
  assert.deepEqual(subjects(), []);
  project.write(spec("One.", "Two.", "Three, now."));
  assert.deepEqual(subjects(), ["q.FR-3"]);

  const naming = (symbol) => ({
    reviewer: "scripted",
    report: "Scripted.",
    requested_edits: [],
    sites: [{ file: "a.py", symbol }],
    tests: [{ file: "test_a.py", symbol: "test_a" }],
  });
  const calls = script(project, { "validation.q.FR-3": naming("three"), "validation.q.FR-1": naming("one") });
  const { stderr } = project.run("run", "validations", "--limit", "2", ...scripted("answers"));
  assert.deepEqual(callsIn(calls), ["validation.q.FR-3", "validation.q.FR-1"]);
  assert.match(stderr, /1 of 2 done; under a minute to go\n[^]*1 rule left to review/);
  assert.match(project.ok("review", "status"), /specs\/q\/spec\.md +2 of 3 +66%/);
  project.write({ "a.py": project.read("a.py").replace("1", "2") });
  assert.deepEqual(subjects(), ["q.FR-1"]);
});

Deno.test("any id has a folder that every system can hold, and that no other id shares", () => {
  const ids = [
    "REQ-12",
    "dsn~a",
    "con",
    "aux.rule",
    "要件.1",
    "要求.1",
    "a".repeat(300),
    "a".repeat(301),
    "../x",
    "a.",
  ];
  const folders = ids.map(recordFolder);
  assert.deepEqual(folders.slice(0, 2), ids.slice(0, 2));
  assert.equal(new Set(folders).size, ids.length);
  for (const folder of folders) assert.match(folder, /^(?!(?:con|aux)(?:\.|$))\w[\w.~+-]{0,98}[\w-]$/);

  const project = Project.repo({
    "spec.md": "{anchor}`aux.REQ-12` It holds.\n",
    "a.sh": "# {anchor}`aux.REQ-12` {test}`aux.REQ-12`\nok\n",
  });
  assert.deepEqual(accept(project, "aux.REQ-12").codes(), []);
  assert.ok(project.has(`validations/${recordFolder("aux.REQ-12")}`));
});
