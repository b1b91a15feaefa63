import assert from "node:assert/strict";
import { testSlow } from "../support/project.ts";
import { fc, runs } from "../support/property.ts";
import { REACH_CASES } from "../support/reach_cases.ts";
import { edited, reviewed, testEdits } from "../support/reviewed.ts";

for (const [name, { files, ...edits }] of Object.entries(REACH_CASES)) testEdits(name, files, edits);

const { python, typescript } = REACH_CASES;

testEdits("with `compare: text`", python.files, {
  settings: "{ compare: text }",
  keeps: [["return 5", "return 6"], ["# SITE", "# {anchor}`other`\n# SITE"]],
  stales: [["pad=(1)", "pad=1"], ["How wide", "How broad"], ["at most\n", "at most "], ["MOST = 80", "MOST=80"]],
});

testEdits("with `reach: 0`", python.files, {
  settings: "{ reach: 0 }",
  keeps: [["MOST = 80", "MOST = 81"]],
  stales: [["pad=(1)", "pad=2"], ["class TestWidth", "class Width"], ["def unrelated", "def width"]],
});

testEdits("in a language that the config names", { "a.inc": "<?php\n// SITE\nfunction f() { return 1; }\n$b = 2;\n" }, {
  settings: '{ languages: { "*.inc": php } }',
  keeps: [["= 2", "= 3"], ["{ return", "{\n  return"]],
  stales: [["return 1", "return 2"]],
});

testEdits("a statement inside a function", {
  "a.js":
    "function f(a) {\n  const most = 5;\n  const spare = 6;\n  if (a.on) {\n    // SITE\n    keep(a, most);\n  }\n}\n",
}, { keeps: [["= 6", "= 7"]], stales: [["= 5", "= 4"], ["a.on", "false"]] });

testEdits("a region in a file with no grammar", { "t.txt": "a\n// TEST_MARK<<\nb\n// >>\nc\n" }, {
  keeps: [["a\n", "aa\n"]],
  stales: [["\nb", "\n b"], { "t.txt": "a\n/*\n// TEST_MARK<<\nb\n// >>\n*/\n" }],
});

const NAMED = {
  "a.py": "LIMIT = 1\ndef push():\n    return LIMIT\ndef spare():\n    return 2\n",
  "test_a.py":
    "class TestA:\n    def test_push(self):\n        assert 3\n    def test_spare(self):\n        assert 4\n",
  "notes.cfg": "one\ntwo\nthree\n",
};
testEdits("what a reviewer named", NAMED, {
  named: [
    { role: "site", file: "a.py", symbol: "push" },
    { role: "test", file: "test_a.py", symbol: "TestA::test_push" },
    { role: "read", file: "notes.cfg", lines: [2, 2] },
  ],
  keeps: [["return 2", "return 3"], ["assert 4", "assert 5"], ["one", "zero\none"], {
    "a.py": null,
    "b.py": NAMED["a.py"],
  }],
  stales: [["= 1", "= 2"], ["assert 3", "pass"], ["class TestA", "@pytest.mark.skip\nclass TestA"], ["two", "2"], {
    "a.py": null,
  }],
});

Deno.test("a stale review shows the path from the rule to the change", async () => {
  const after = await reviewed(python.files);
  assert.equal(
    await after(edited(after.files, ['compile("x")', 'compile("y")'])),
    "the site in src/pkg/core.py (width) calls `unstyle` in src/pkg/text.py, which uses `_ansi_re`, which changed",
  );
  const [site] = after.watch.watched;
  assert.ok(site.reach.unresolved.has("len"));
});

Deno.test("a marker that moves to a copy, while the old code stays and is edited, keeps no review", async () => {
  const after = await reviewed({ "a.py": "# SITE\ndef push():\n    return 1\n" });
  const copied = { "a.py": "def push():\n    return 2\n", "b.py": after.files["a.py"] };
  assert.match(await after(copied), /is now marked in b\.py, and is still in a\.py too/);
});

Deno.test("a helper called `checksum` is no test, and a fixture called `todo` skips nothing", async () => {
  await assert.rejects(
    reviewed({ "a.c": "// TEST_MARK\nint checksum(void) { return 1; }\n" }),
    /does not stand on a test/,
  );
  const { watch } = await reviewed(typescript.files);
  assert.equal(watch.anchor.tests.length, 1);
});

/** Each word, number and operator of the code that a review watches. */
function tokensWatched({ watch, files }) {
  const pieces = watch.watched.flatMap(({ file, parts, reach }) => [
    ...parts.map(({ spot }) => [file.path, spot]),
    ...reach.reached.filter(({ unit }) => !unit?.whole).map(({ module, piece }) => [module.path, piece]),
  ]);
  return pieces.flatMap(([path, { from, to }]) => {
    const text = files[path].replace("SITE", "{anchor}`r`").replace("TEST_MARK", "{test}`r`");
    const code = text.replace(/"""[^]*?"""|(?:\/\/|# ).*/g, (prose) => " ".repeat(prose.length));
    return [...code.slice(from, to).matchAll(/\w+|[<>=!&|+*-]/g)]
      .map(({ 0: token, index }) => ({ path, text, at: from + index, token }));
  });
}

testSlow("a change to any one token of reviewed or reached code stales the review", async () => {
  for (const { files } of Object.values(REACH_CASES)) {
    const after = await reviewed(files);
    const mutations = fc.tuple(fc.constantFrom(...tokensWatched(after)), fc.constantFrom("", "z9", "41", "%"));
    const goesStale = fc.asyncProperty(mutations, async ([{ path, text, at, token }, other]) => {
      assert.notEqual(await after({ [path]: text.slice(0, at) + other + text.slice(at + token.length) }), "");
    });
    await fc.assert(goesStale, runs(40));
  }
});

const FIELDS = Array.from({ length: 13 }, (_, index) => `\tf${index} int\n`).join("");
testEdits("a large type, an annotation and a JSON file", {
  "a.go": `package a\ntype Big struct {\n${FIELDS}}\n// SITE\nfunc f(b *Big) int { return b.f1 }\n`,
  "a.py": "class Box:\n    most = 1\n    def __init__(self):\n        start()\n# SITE\ndef f(box: Box): pass\n",
  "a.js": 'import about from "./a.json";\n// SITE\nconst f = () => about.version;\n',
  "a.json": '{ "name": "n", "version": "v1" }\n',
}, {
  keeps: [["f2 int", "f2 bool\n\tmore int"], ["start()", "begin()"], ['"n"', '"m"']],
  stales: [["f1 int", "f1 uint8"], ["most = 1", "most = 2"], ['"v1"', '"v2"']],
});

testEdits("what other files say about a test", {
  "tests/conftest.py": 'from .fx import always\npytest_plugins = ["tests.plugin"]\n',
  "tests/__init__.py": "FIRST = 1\n",
  "tests/fx.py": "@pytest.fixture(autouse=True)\ndef always():\n    one()\ndef spare():\n    two()\n",
  "tests/plugin.py": "def pytest_runtest_setup(item):\n    three()\n",
  "base.py": "class Base:\n    def setUp(self):\n        four()\n",
  "tests/test_a.py": "from base import Base\nclass TestA(Base):\n    # TEST_MARK\n    def test_a(self): pass\n",
  "test/a.test.ts":
    'import "./setup.js";\nvi.mock("fs", (o) => o<typeof import("fs")>());\n// TEST_MARK\nit("a", () => {});\n' +
    'describe("b", () => {\n  it("c", () => {});\n});\n',
  "test/setup.ts": "beforeEach(() => five());\n",
  "test/BaseTest.java": "class BaseTest { @BeforeEach void prepare() { six(); } }\n",
  "test/ATest.java": "class ATest extends BaseTest {\n  // TEST_MARK\n  @Test void a() {}\n}\n",
  "src/lib.rs": "#[cfg(test)]\nmod tests;\n",
  "src/tests.rs": "// TEST_MARK\n#[test]\nfn a() {}\n",
}, {
  keeps: [["two()", "pass"], ['it("c", () => {})', "it('d', () => {})"], ["mod tests;", "mod tests;\nmod more;"]],
  stales: [
    ...["one", "three", "four", "five", "six"].map((name) => [`${name}()`, "skip()"]),
    ["FIRST = 1", "skip()"],
    ['it("c", ', 'it("c", { only: true }, '],
    ['it("c", ', 'vi.mock("x");\n  it("c", '],
    ["cfg(test)", "cfg(any())"],
    ["mod tests;", "// mod tests;"],
  ],
});

testEdits("names that are reached in a roundabout way", {
  "a.rs": 'const L: i32 = 11;\n// SITE\nfn f() -> String { format!("{L}") }\n',
  "a.kt": 'const val L = 12\n// SITE\nfun f() = "$L"\n',
  "a.js": '// SITE\nfunction f() {\n  const { h } = require("./b.js");\n  return h(0XFF, .50);\n}\n',
  "b.js": "exports.h = () => 13;\n",
  "a.go": "package a\ntype A struct{ b *B }\ntype B struct{}\nfunc (b *B) H() int { return 14 }\n" +
    "// SITE\nfunc (a *A) F() int { return a.b.H() }\n",
  "a.ts":
    "class B { h() { return 15; } }\nclass A {\n  constructor(private b: B) {}\n  // SITE\n  f() { return this.b.h(); }\n}\n",
  "a.py":
    'if os.name == "nt":\n    from b import h\nelse:\n    from c import h\nT = {}\nfor k in (16, 17):\n    T[k] = 1\n' +
    'def add(k):\n    T[k] = 2\nadd(18)\n# SITE\ndef f(x: list[int] | None):\n    return h(T, "a" "b")\n',
}, {
  keeps: [["0XFF, .50", "0xff, 0.5"], ["list[int] | None", "(\n    list[int] | None\n)"], ['"a" "b"', "'ab'"]],
  stales: [
    ...[11, 12, 13, 14, 15, 16, 18].map((number) => [String(number), "0"]),
    ["==", "!="],
    ["// SITE\nfunction f", '"use strict";\n// SITE\nfunction f'],
  ],
});

const javaClass = (folder, body) => `package ${folder};\n${body}\n`;
testEdits("Java's packages", {
  "p/A.java": javaClass("p", "import q.*;\nclass A {\n  // SITE\n  String f() { return Lim.X + r.Far.Y; }\n}"),
  "q/Lim.java": javaClass("q", "public class Lim { public static int X = 1; }"),
  "r/Far.java": javaClass("r", "public class Far { public static int Y = 2; }"),
}, {
  keeps: [
    { "s/String.java": javaClass("s", "class String {}") },
    { "p/s/Far.java": javaClass("p.s", "public class Far { public static int Y = 3; }") },
  ],
  stales: [
    ["X = 1", "X = 4"],
    ["Y = 2", "Y = 4"],
    { "p/Lim.java": javaClass("p", "class Lim { static int X = 5; }") },
    { "p/String.java": javaClass("p", "class String {}") },
  ],
});

testEdits("the entry points that a package of the repository names", {
  "a.ts": 'import { M } from "one";\nimport { N } from "two/n";\n// SITE\nexport function f() {\n  return M + N;\n}\n',
  "one/package.json": '{ "name": "one", "version": "1", "main": "i.ts" }',
  "one/i.ts": "export const M = 10;\n",
  "one/j.ts": "export const M = 20;\n",
  "two/package.json": '{ "name": "two", "exports": { "./n": { "import": "./dist/numbers.js" } } }',
  "two/src/numbers.ts": "export const N = 30;\n",
}, { keeps: [["= 20", "= 21"], ['"1"', '"2"']], stales: [["= 10", "= 11"], ["= 30", "= 31"], ['"i.ts"', '"j.ts"']] });
