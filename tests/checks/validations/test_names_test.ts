// Which reported names are a marked test's, and which only look like it. The results here are not a real runner's.

import assert from "node:assert/strict";
import { Project } from "../../support/project.ts";

const MARK = "// {test}`r`\n";
const ABSENT = /not among/;
const PASSED = /^passed$/;

const one = (classname, name, inner = "") => `<testcase classname="${classname}" name="${name}">${inner}</testcase>`;
const suite = (name, ...cases) => `<testsuite name="${name}">${cases.join("")}</testsuite>`;

/** Each row is what is said, then the text of one file of results, or several by their names. */
function holds(title, files, ...rows) {
  Deno.test(title, () => {
    const project = new Project({ ...files, "spec.md": "{anchor}`r` A rule.\n" });
    rows.forEach(([said, given], row) => {
      for (const [name, text] of Object.entries(typeof given === "string" ? { "r.xml": given } : given)) {
        project.write({ [`out${row}/${name}`]: `<testsuites>${text}</testsuites>` });
      }
      const { findings } = project.check("--test-results", `out${row}`);
      assert.match(findings.find(({ code }) => code.startsWith("test_"))?.message ?? "passed", said, `row ${row}`);
    });
    assert.ok(project.check().notes.some((note) => note.includes("not seen to run")), "no test is marked");
  });
}

const GO = `package util\n${MARK}func TestA(t *testing.T) {}\n`;
holds(
  "a Go package is told by its nearest go.mod",
  {
    "go.mod": "module x.org/m",
    "api/go.mod": 'module "y.org/n" // moved',
    "api/util/a_test.go": GO,
    "util/a_test.go": "",
  },
  [PASSED, one("y.org/n/util", "TestA")],
  [PASSED, suite("y.org/n/util", one("util", "TestA"))],
  [ABSENT, one("x.org/m/api/util", "TestA")],
  [ABSENT, suite("x.org/m/util", one("util", "TestA"))],
  [ABSENT, one("util", "TestA")],
);
holds(
  "a Go module may start above the root",
  { "util/a_test.go": GO, "db/util/a_test.go": "" },
  [PASSED, one("x.org/m/util", "TestA")],
  [ABSENT, one("x.org/m/db/util", "TestA")],
);
holds(
  "a Go subtest of a table is any that is not spelled out",
  {
    "go.mod": "module x.org/nats.go",
    "a_test.go": `package a\nfunc TestA(t *testing.T) {\nfor _, c := range cases {\n${MARK}` +
      `t.Run(c.name, func(t *testing.T) {})\n}\nt.Run("the rest", func(t *testing.T) {})\n}\n`,
  },
  [PASSED, one("x.org/nats.go", "TestA/one")],
  [ABSENT, one("x.org/nats.go", "TestA/the_rest") + one("x.org/nats.go", "TestA")],
);

const jest = (name, inner) => one(name, name, inner);
holds(
  "a test outside `describe(Class.name)` does not stand in for one inside",
  {
    "queue.js": `describe(queue.name, () => {\n${MARK}it("adds", () => expect(add("a")).toBe(1));\n});\n`,
    "b/queue.js": "",
  },
  [PASSED, suite("queue", jest("queue adds"))],
  [ABSENT, suite("queue", jest(" adds"))],
  [ABSENT, suite("queue", jest("Stack adds"))],
  [ABSENT, one("queue.js", "adds")],
  [ABSENT, one("b/queue.js", "queue > adds")],
  [/skipped/, { "a.xml": suite("queue", jest("queue adds", "<skipped/>")), "b.xml": suite("b", jest("queue adds")) }],
);
holds(
  "a computed group needs its file, and is none that is spelled out",
  {
    "a.js":
      `for (const row of rows) {\ndescribe(row.name, () => {\n${MARK}it("adds", () => {});\n});\n}\ndescribe(Stack, () => {});`,
  },
  [PASSED, one("a.js", "first > adds")],
  [ABSENT, one("a.js", "Stack > deep > adds")],
  [ABSENT, jest("first adds")],
);

const rspec = (name) => `<testcase classname="a_spec" name="${name}" file="./a_spec.rb"/>`;
holds(
  "RSpec puts a module before a class, and words an example that has no title",
  {
    "a_spec.rb": "module Jobs\n  describe Queue do\n    # {test}`r`\n    it { is_expected.to be_empty }\n" +
      '    it("adds") { add }\n  end\n  describe Old::Queue do\n  end\nend\n',
  },
  [PASSED, rspec("Jobs::Queue is expected to be empty")],
  [ABSENT, rspec("Jobs::Queue adds")],
  [ABSENT, rspec("Old::Queue is expected to be empty")],
);
holds(
  "a PHP class is of its namespace, and needs each of its tests",
  { "ATest.php": `<?php\nnamespace Jobs;\n${MARK}class ATest {\nfunction testA() {}\nfunction testB() {}\n}\n` },
  [PASSED, one("Jobs.ATest", "testA with data set #0") + one("Jobs.ATest", "testB")],
  [/without testB/, one("Jobs.ATest", "testA")],
  [ABSENT, one("Jobs.Old.ATest", "testA") + one("Jobs.Old.ATest", "testB")],
);
holds(
  "GoogleTest's instance is not its suite",
  { "a.cc": `${MARK}TEST_P(Queue, Adds) {}\n` },
  [PASSED, one("Small/Queue", "Adds/0")],
  [PASSED, jest("Small/Queue.Adds/1")],
  [ABSENT, one("Queue/Stack", "Adds/0")],
  [ABSENT, '<testcase classname="Small/Queue" name="Adds/0" file="b.cc"/>'],
);

const java = (body) => `package jobs;\n@DisplayName("A queue")\nclass QTest {\n${body}\n}\n`;
const cases = (...names) => names.map((name) => one("jobs.QTest", name)).join("");
holds(
  "a Java test is of its package and class, by its name or its display name",
  {
    "QTest.java": java(`${MARK}@Test @DisplayName("adds") void a() {}\n@Test @DisplayName("adds (twice)") void b() {}`),
  },
  [PASSED, cases("adds")],
  [PASSED, suite("jobs.QTest", one("A queue", "a"))],
  [ABSENT, suite("old.QTest", one("A queue", "a"))],
  [ABSENT, cases("adds (twice)", "ab()")],
  [ABSENT, one("old.jobs.QTest", "a") + one("jobs.QTest$Inner", "a") + one("QTest", "a")],
);
holds(
  "parametrised tests that Gradle names alike pass only together",
  { "QTest.java": java(`${MARK}@ParameterizedTest void a(int n) {}\n@ParameterizedTest void b(int n) {}`) },
  [PASSED, cases("[1] 5", "[2] 6", "[1] 7")],
  [PASSED, cases("a(int)[1]")],
  [PASSED, cases("a(int) [1] 5")],
  [ABSENT, cases("b(int)[1]")],
  [/cannot be told from b/, cases("[1] 5", "[2] 6")],
  [/cannot be told from b/, cases("[1] 5") + one("jobs.QTest", "[1] 7", "<failure/>")],
  [/cannot be told from b/, cases("[1] 5") + one("jobs.QTest", "a(int)", "<skipped/>")],
);
holds(
  "a Java class needs each of its tests, in whichever file of results",
  {
    "QTest.java": `package jobs;\n${MARK}class QTest {\n@Test void a() {}\n@Nested class In { @Test void a() {} }\n}\n`,
  },
  [PASSED, { "a.xml": cases("a()"), "b.xml": one("jobs.QTest$In", "a()") }],
  [/skipped/, { "a.xml": cases("a()"), "b.xml": one("jobs.QTest$In", "a()", "<skipped/>") }],
  [ABSENT, cases("a()")],
);
holds(
  "a class that two modules have is told by the folder of its results",
  { "api/src/test/java/jobs/QTest.java": java(`${MARK}@Test void a() {}`), "db/src/test/java/jobs/QTest.java": "" },
  [PASSED, { "api/target/r.xml": cases("a"), "db/target/r.xml": one("jobs.QTest", "a", "<failure/>") }],
  [ABSENT, { "db/target/r.xml": cases("a") }],
);
holds(
  "a Kotlin test may have a sentence for a name",
  { "QTest.kt": `package jobs\n\nclass QTest {\n  ${MARK}  @Test\n  fun \`adds a job (once)\`() {\n  }\n}\n` },
  [PASSED, cases("adds a job (once)()")],
  [ABSENT, one("old.QTest", "adds a job (once)()")],
);
