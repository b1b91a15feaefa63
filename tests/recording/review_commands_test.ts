import assert from "node:assert/strict";
import { digestOf, FORMAT_1 } from "../../lib/checks/validations/records/formats.ts";
import { openFixture } from "../support/fixture.ts";
import { ACCEPT, accept, BINARY, numbered, Project, ROOT, testBinary, testSlow, testWith } from "../support/project.ts";

const code = (id) => `// {anchor}\`${id}\`\nfunction f() {\n  return 1;\n}\n// {test}\`${id}\`\ntest("f", () => {});\n`;
const FILES = {
  "spec.md": "{anchor}`q.a`\nOne.\n\n{anchor}`q.b`\nTwo.\n",
  "a.js": code("q.a"),
  "b.js": code("q.b"),
  "lib.js": "class A {\n  run() {}\n}\nclass B {\n  run() {}\n}\n",
  "notes.txt": numbered(9),
  ".gitignore": ".env\nanswer.json\n",
};
const fresh = () => Project.repo(FILES).write({ "answer.json": ACCEPT, ".env": "SECRET=1\n" });
const passing = () => accept(accept(fresh(), "q.a"), "q.b");
const recordOf = (project, id = "q.a") =>
  ["summary", "input", "output"].map((name) => `validations/${id}/${name}.json`).map((path) =>
    project.has(path) && project.read(path)
  );

testBinary("a start fails the gate until it is recorded, and keeps the old record under the git directory", () => {
  const project = passing();
  const [before, other] = [recordOf(project), recordOf(project, "q.b")];
  project.write({ "more.txt": "Mind the edge cases.\n" });
  assert.match(project.ok("review", "start", "q.a", "--instructions", "more.txt"), /Mind the edge cases[^]*return 1/);
  project.ok("review", "start", "q.a", "--instructions", "more.txt");
  assert.deepEqual(project.codes(), ["validation_unfinished"]);
  assert.equal(project.read(".git/countersign/validations/previous/q.a/summary.json"), before[0]);
  const [, input] = recordOf(project);
  assert.match(input, /Mind the edge cases/);
  assert.equal(project.sh("countersign review record q.a - < answer.json").code, 0);
  assert.deepEqual([project.codes(), recordOf(project)[1], recordOf(project, "q.b")], [[], input, other]);
});

testSlow("the same inputs give the same digests on any machine", () => {
  const [one, two] = [
    passing(),
    accept(fresh().write({ "a.js": `\ufeff${code("q.a").replaceAll("\n", "\r\n")}` }), "q.a"),
  ];
  assert.deepEqual(...[one, two].map((project) => ({ ...JSON.parse(recordOf(project)[1]), files: null })));
  assert.ok(!recordOf(one).join().includes(one.dir));
});

Deno.test("after a stale or refused review, the next reviewer gets the diff and the earlier report", () => {
  const project = passing().edit("a.js", "return 1", "return 2");
  for (let again = 0; again < 2; again++) {
    assert.match(project.ok("review", "start", "q.a"), /Fixture text[^]*- {2}return 1;\n\+ {2}return 2;/);
  }
  project.write({ "answer.json": ACCEPT.replace("[]", '["Test it."]') }).ok("review", "record", "q.a", "answer.json");
  assert.deepEqual(project.codes(), ["validation_edits_requested"]);
  assert.match(project.ok("review", "start", "q.a"), /- Test it\./);
});

Deno.test("a refusal writes nothing", () => {
  const project = passing();
  const closed = recordOf(project);
  project.refuses(/no anchor is called q\.c; did you mean/, "review", "start", "q.c");
  project.refuses(/not an anchor id/, "review", "start", "../x");
  project.refuses(/no open review/, "review", "read", "q.a", "notes.txt");
  project.refuses(/no open review/, "review", "record", "q.a", "answer.json");
  project.write({ "more.md": "{anchor}`Q.a`\nAgain.\n" }).refuses(/differs only in case/, "review", "start", "q.a");
  assert.deepEqual(recordOf(project.write({ "more.md": null })), closed);

  project.ok("review", "start", "q.a");
  const open = recordOf(project);
  Deno.symlinkSync("/etc/passwd", project.path("link"));
  project.write({ "a.bin": "\0" });
  const reads = [
    [/outside the root/, "../x"],
    [/outside the root/, "/etc/passwd"],
    [/outside the root/, "link"],
    [/outside the root/, ".git/config"],
    [/git ignores it/, ".env"],
    [/No such file/, "absent"],
    [/not text/, "a.bin"],
    [/rest on records/, "validations/q.b/input.json"],
    [/--lines takes/, "notes.txt", "--lines", "0:1"],
    [/--lines takes/, "notes.txt", "--lines", "3:2"],
    [/out of bounds/, "notes.txt", "--lines", "9:10"],
    [/could be A\.run, B\.run/, "lib.js", "--symbol", "run"],
    [/defines nothing called/, "lib.js", "--symbol", "C"],
    [/no grammar/, "notes.txt", "--symbol", "x"],
  ];
  for (const [pattern, ...args] of reads) project.refuses(pattern, "review", "read", "q.a", ...args);
  project.write({ bad: "{" }).refuses(/invalid output.*EOF/, "review", "record", "q.a", "bad");
  project.refuses(/started again/, "review", "record", "q.a", "answer.json", "--attempt", "00000000");
  project.edit("a.js", "return 1", "return 2").refuses(/inputs are stale/, "review", "record", "q.a", "answer.json");
  assert.deepEqual(recordOf(project), open);
});

Deno.test("a read prints what it saved, and a later change to it refuses the record", () => {
  const project = fresh();
  project.ok("review", "start", "q.a");
  assert.equal(project.ok("review", "read", "q.a", "notes.txt", "--lines", "2:3"), "line 2\nline 3");
  assert.equal(project.ok("review", "read", "q.a", "lib.js", "--symbol", "B::run"), "  run() {}");
  project.edit("notes.txt", "line 3", "three").refuses(
    /notes.txt, lines 2-3 changed/,
    "review",
    "record",
    "q.a",
    "answer.json",
  );
});

Deno.test("a record is never written through a symbolic link", () => {
  const [project, outside] = [fresh(), new Project()];
  Deno.symlinkSync(outside.dir, project.path("validations"));
  project.refuses(/symbolic link/, "review", "start", "q.a");
  assert.deepEqual([...Deno.readDirSync(outside.dir)], []);
});

testBinary("writers on one anchor and on different ones lose no fragment", async () => {
  const project = fresh();
  await Promise.all(["q.a", "q.b"].map((id) => project.start("review", "start", id).done));
  const lines = [1, 2, 3, 4, 5];
  const reads = ["q.a", "q.b"].flatMap((id) =>
    lines.map((line) => project.start("review", "read", id, "notes.txt", "--lines", `${line}:${line}`).done)
  );
  assert.deepEqual((await Promise.all(reads)).filter(({ code }) => code !== 0), []);
  const records = await Promise.all(
    ["q.a", "q.a", "q.b"].map((id) => project.start("review", "record", id, "answer.json").done),
  );
  assert.deepEqual(records.map(({ code }) => code).sort(), [0, 0, 2]);
  for (const id of ["q.a", "q.b"]) {
    assert.deepEqual(
      JSON.parse(recordOf(project, id)[1]).reads.map(({ lines }) => parseInt(lines)).sort(),
      lines,
    );
  }
  assert.deepEqual(project.codes(), []);
});

testWith(
  ["binary", "strace"],
  "killed before any one of its writes, a command leaves the old state or a failing one",
  () => {
    // strace kills the real process as it enters its nth rename or unlink, the only calls that change a record.
    const killedAt = (project, call, nth, args) =>
      project.exec(
        "strace",
        "-f",
        "-o",
        "/dev/null",
        "-e",
        `inject=/^${call}:signal=KILL:when=${nth}`,
        BINARY,
        "review",
        ...args,
      ).code !== 0;
    const opened = () => {
      const project = passing().write({ "answer.json": ACCEPT.replace("[]", '["Test it."]') });
      project.ok("review", "start", "q.a");
      return project;
    };
    for (
      const [project, args, least] of [[passing(), ["start", "q.a"], 6], [opened(), ["read", "q.a", "notes.txt"], 2], [
        opened(),
        ["record", "q.a", "answer.json"],
        2,
      ]]
    ) {
      const before = recordOf(project);
      let kills = 0;
      for (const call of ["rename", "unlink"]) {
        for (let nth = 1;; nth++) {
          const copy = new Project();
          copy.must("cp", "-R", `${project.dir}/.`, ".");
          if (!killedAt(copy, call, nth, args)) break;
          assert.ok(++kills < 40, "strace cannot run the program");
          if ((copy.run("check")).code === 0) assert.deepEqual(recordOf(copy), before);
          copy.write({ "answer.json": ACCEPT });
          for (const step of [["review", "start", "q.a"], ["review", "record", "q.a", "answer.json"], ["check"]]) {
            assert.equal((copy.run(...step)).code, 0, "the lock is free, and a new review works");
          }
        }
      }
      assert.ok(kills >= least, `${args[0]} was killed ${kills} times`);
    }
  },
);

Deno.test("status counts by dotted name, and prune deletes only orphaned records, only with --yes", () => {
  const project = passing().edit("b.js", "{test}`q.b`", "{test}`q.b` todo: later");
  const { tree: [group], anchors } = JSON.parse(project.ok("review", "status", "--format", "json"));
  assert.deepEqual([group.name, group.tests, group.reviews.accepted, group.reviews.stale], [
    "q",
    { implemented: 1, todo: 1, not_applicable: 0, missing: 0 },
    1,
    1,
  ]);
  assert.equal(anchors[1].tests[0].explanation, "later");
  assert.match(project.ok("review", "status"), /^ {2}q\.b +implemented +TODO +stale$/m);

  project.write({ "b.js": null, "validations/mine/code.py": "pass\n" }).edit("spec.md", "q.b", "q+b");
  project.refuses(/mend that before/, "review", "prune", "--yes");
  assert.match(project.edit("spec.md", "{anchor}`q+b`", "").ok("review", "prune"), /orphaned validations\/q\.b/);
  assert.ok(project.has("validations/q.b"));
  project.ok("review", "prune", "--yes");
  assert.deepEqual(["q.a", "q.b", "mine"].map((name) => project.has(`validations/${name}`)), [true, false, true]);
});

Deno.test("ignored files hold no evidence, with a repository or without", () => {
  for (const project of [Project.repo(FILES), new Project(FILES)]) {
    accept(accept(project, "q.a"), "q.b").write({
      ".gitignore": "build/\n*.gen.js\n",
      "sub/.gitignore": "!keep.gen.js\n",
      "build/a.js": code("q.a"),
      "sub/x.gen.js": code("q.a"),
    });
    assert.deepEqual(project.codes(), []);
    assert.deepEqual(project.write({ "sub/keep.gen.js": code("q.a") }).codes(), ["validation_stale"]);
  }
});

Deno.test("a file that git is told not to look at is still read", () => {
  const project = passing();
  project.git("update-index", "--assume-unchanged", "lib.js");
  assert.deepEqual(project.write({ "lib.js": code("q.a") }).codes(), ["validation_stale"]);
});

Deno.test("only a review that was started here can be read into, and reading twice saves once", () => {
  const project = fresh();
  project.refuses(/no open review; run/, "review", "record", "q.a", "answer.json");
  openFixture("validations/validation_unfinished--sage").project.refuses(
    /no open review/,
    "review",
    "read",
    "net.retry.limit",
    "any",
  );
  project.ok("review", "start", "q.a");
  const [once, twice] = [1, 2].map(() => project.ok("review", "read", "q.a", "notes.txt") && recordOf(project));
  assert.deepEqual(twice, once);
});

Deno.test("status counts a side with no entry as missing", () => {
  const { tree } = JSON.parse(fresh().write({ "b.js": null }).ok("review", "status", "--format", "json"));
  assert.deepEqual([tree[0].code.missing, tree[0].tests.missing], [1, 1]);
});

Deno.test("a deleted specification, a link to another and a binary file are passed over; an unopenable name is not", () => {
  const project = Project.repo({
    ...FILES,
    "countersign.yaml": "validations: { specs: [spec.md, docs] }",
    "docs/a.md": "",
    "docs/b.md": "",
  });
  accept(accept(project, "q.a"), "q.b").write({ "docs/a.md": null, "a.bin": "\0\n# {anchor}`q.a`\n" });
  Deno.symlinkSync("../spec.md", project.path("docs/link.md"));
  assert.deepEqual(project.codes(), []);
  project.sh(`cp a.js "$(printf 'c\\377.js')"`);
  assert.deepEqual(project.codes(), ["source_unreadable"]);
});

Deno.test("`review rename` keeps a review, before or after the markers are changed, in either version", () => {
  const project = accept(
    Project.repo({ "spec.md": "{anchor}`a` It holds.\r\n", "a.py": "# {anchor}`a` {test}`a`\ndef test_a(): pass\n" }),
    "a",
  );
  project.ok("review", "rename", "a", "b.c");
  assert.deepEqual([project.read("spec.md"), project.codes(), project.has("validations/a")], [
    "{anchor}`b.c` It holds.\r\n",
    [],
    false,
  ]);
  project.write({ "spec.md": "{anchor}`d` It holds.\n", "a.py": project.read("a.py").replaceAll("b.c", "d") });
  project.ok("review", "rename", "b.c", "d");
  assert.deepEqual(project.codes(), []);
  project.write({ "spec.md": "{anchor}`e` Another rule.\n", "a.py": project.read("a.py").replaceAll("`d`", "`e`") });
  project.ok("review", "rename", "d", "e");
  assert.deepEqual(project.codes(), ["validation_stale"]);

  const older = new Project();
  older.exec("cp", "-r", `${ROOT}fixtures/validations/clean--frozen-v1/repo/.`, ".");
  older.ok("review", "rename", "retry.limit", "retry.most");
  assert.deepEqual(older.codes(), []);
});

testBinary("with `markers: optional`, a rule is accepted only with a site and a test that exist", () => {
  const project = Project.repo({
    "countersign.yaml": "validations: { markers: optional }\n",
    "spec.md": "{anchor}`a` It holds.\n",
    "a.js": "export function f() { return 1; }\n",
    "a.test.js": 'describe("f", () => { it("gives one", () => {}); it.skip("is off", () => {}); });\n',
  });
  const record = (more) => {
    project.ok("review", "start", "a");
    project.write({ ".git/answer": JSON.stringify({ ...JSON.parse(ACCEPT), ...more }) });
    return project.exec(BINARY, "review", "record", "a", ".git/answer");
  };
  const test = (symbol) => ({ tests: [{ file: "a.test.js", symbol }] });
  assert.deepEqual(project.codes(), ["validation_missing"]);
  assert.match(record(test("gives two")).stderr, /no test called 'gives two'/);
  assert.match(record({ sites: [{ file: "a.js", symbol: "f" }], ...test("is off") }).stdout, /no test that counts/);
  assert.deepEqual(project.codes(), ["validation_edits_requested"]);
  assert.match(record(test("f > gives one")).stdout, /accepted/);
  assert.deepEqual(project.codes(), []);
  assert.deepEqual(project.write({ "a.js": "export function f() { return 2; }\n" }).codes(), ["validation_stale"]);
});

Deno.test("a first-version record of a whole file holds, though its language has a grammar now", () => {
  const text = "// {anchor}`a`\nfun f() = 1\nfun g() = 2\n";
  const entry = {
    file: "a.kt",
    name: "the whole file",
    region: false,
    status: "ordinary",
    explanation: null,
    conditions: [],
  };
  const fragments = [
    { path: "spec.md", selector: { kind: "claim", anchor_id: "a" }, contents: ["It holds."] },
    { path: "a.kt", selector: { kind: "marked_site", name: entry.name }, contents: text.split("\n") },
  ];
  const input = { prompt: "", coordinator_instructions: [], fragments, implementations: [entry], tests: [] };
  const times = { started_at_unix_seconds: 1, recorded_at_unix_seconds: 2 };
  const digests = { input_sha256: digestOf(input), output_sha256: digestOf(JSON.parse(ACCEPT)) };
  const project = Project.repo({
    "spec.md": "{anchor}`a` It holds.\n",
    "a.kt": text,
    "validations/a/input.json": JSON.stringify(input),
    "validations/a/output.json": ACCEPT,
    "validations/a/summary.json": JSON.stringify({ format: FORMAT_1, anchor: "a", attempt: "0", ...times, ...digests }),
  });
  assert.deepEqual(project.codes(), ["anchor_untested"]);
  assert.ok(project.write({ "a.kt": text.replace("2", "3") }).codes().includes("validation_stale"));
});
