import assert from "node:assert/strict";
import { sourceFile } from "../../lib/checks/validations/sources.ts";
import { GRAMMARS } from "../../lib/source/languages.ts";
import { NO_CACHE } from "../../lib/tree/cache.ts";
import { LANGUAGES } from "../support/languages.ts";
import { accept, Project } from "../support/project.ts";

const SPEC = { "spec.md": "{anchor}`rule`\nA full queue refuses.\n" };
const outline = (file, text) => sourceFile(file, text, NO_CACHE).outline();

Deno.test("every grammar has a case", () => assert.deepEqual(Object.keys(LANGUAGES).sort(), [...GRAMMARS].sort()));

for (const [name, { file, text, skips, symbol = "LIMIT" }] of Object.entries(LANGUAGES)) {
  Deno.test(`${name}: a harmless edit keeps a review, and a harmful one shows its diff`, () => {
    const project = accept(Project.repo({ ...SPEC, [file]: text }), "rule", [file, "--symbol", symbol]);
    const moved = text.replace("ELSEWHERE", "CHANGED").replace("\n", "\n\n\n");
    assert.deepEqual(project.write({ [file]: moved }).codes(), []);
    for (const [from, to] of [["INSIDE", "WRONG"], ["DECORATED", "WRONG"], ["CHECKED", "WRONG"], ["7", "80"]]) {
      const { findings } = project.write({ [file]: text.replace(from, to) }).check();
      assert.deepEqual(findings.map(({ code }) => code), ["validation_stale"], from);
      assert.match(findings[0].message, new RegExp(`^-.*${from}.*\n\\+.*${to}`, "m"));
    }
  });

  Deno.test(`${name}: a test that would not run does not count`, async () => {
    const idle = async (source) => (await outline(file, source)).marks.find(({ role }) => role === "test").idle;
    assert.equal(await idle(text), null);
    for (const [from, to] of skips) assert.notEqual(await idle(text.replace(from, to)), null, to);
  });
}

/** `«` and `»` enclose what the one marker must capture; without them the file has no marker. */
const CAPTURES = [
  ["a.ts", "a();\n«const x = f( // {anchor}`r`\n  1,\n);»\nb();\n"],
  ["a.ts", "«a();\nb(); if (c) { // {anchor}`r`\n  d();\n}\n»"],
  ["a.ts", "a();\n«function f() {\n  b();\n  // {anchor}`r`\n}»\nc();\n"],
  ["a.ts", "function f() {\n  a();\n«  // {anchor}`r`\n  if (b) {\n    c();\n  } else d();»\n  e();\n}\n"],
  [
    "a.ts",
    "«// {anchor}`r`\nexport function f(a: 1): 1;\nexport function f(a: 2): 2;\nexport function f(a) {\n  return a;\n}»\ng();\n",
  ],
  ["a.ts", "a();\nswitch (x) {\n«  // {anchor}`r`\n  case 1:\n  case 2:\n    b();»\n}\n"],
  ["a.ts", "a();\n«/**\n * Words.\n * {anchor}`r`\n */\nconst f = () => 1;»\nb();\n"],
  ["a.ts", "const o = {\n«  // {anchor}`r`\n  push() {\n    a();\n  },»\n  pop() {},\n};\n"],
  ["a.ts", "«// {anchor}`r`\nimport a from 'a';\nb();\n»"],
  ["a.ts", "«a();\n// {anchor}`r`\n»"],
  ["a.ts", "«a();\n// {anchor}`r`\nfunction f( {\n  b();\n}\nc();\n»"],
  ["a.ts", "const é = '😀';\n«// {anchor}`r`\nf('😀');»\ng();\n"],
  ["a.ts", "a();\n«Deno.test('x', () => {\n  b();\n  // {test}`r`\n  assert(c);\n});»\n"],
  ["a.ts", "const s = `\n// {anchor}\\`r\\`\n`;\n// // {anchor}`r`\n/// ```\n/// {anchor}`r`\n/// ```\n"],
  ["a.ts", "// ```\na();\n«// {anchor}`r`\nb();»\n"],
  ["a.ts", "a();\n«f(1,\n  // {anchor}`r`\n  2);»\nb();\n"],
  ["a.ts", "class A {\n«  // {anchor}`r`\n  f(a: 1): 1;\n  f(a) {}»\n  g() {}\n}\n"],
  ["a.c", "void f() {\n  switch (x) {\n«  // {anchor}`r`\n  case 1: a();\n  case 2: b();»\n  }\n}\n"],
  ["a.c", "int a;\n«#if FAST // {anchor}`r`\nint b;\n#endif»\nint c;\n"],
  ["a.go", "package a\nfunc f() {\n«\t// {anchor}`r`\n\ta()»\n\tb()\n}\n"],
  ["a.tsx", "const a = <p>\n  // {anchor}`r`\n</p>;\n"],
  ["a.py", "«def f():\n    a()\n    # {anchor}`r`\n\ndef g():\n    b()\n»"],
  ["a.py", "def f():\n«    # {anchor}`r`\n    a()»\n    b()\n"],
  ["a.py", "a()\n«def f():  # {anchor}`r`\n    b()»\nc()\n"],
  ["a.py", '"""\n# {anchor}`r`\n"""\n'],
  ["a.go", "package a\n«const (\n\tA = iota\n\t// {anchor}`r`\n\tB\n)»\nvar c = 1\n"],
  ["a.go", "package a\n«func TestA(t *testing.T) {\n\tcases := []int{\n\t\t// {test}`r`\n\t\t1,\n\t}\n}»\n"],
  ["a.rs", "«//! {anchor}`r`\nfn a() {}\nfn b() {}\n»"],
  ["a.rs", "fn a() {}\n«#[test]\n#[sage::test(r)]\n#[should_panic]\nfn b() {}»\n"],
  ["a.rs", "mod todo {\n«    // {anchor}`r`\n    // Needs a transport.»\n\n    fn unrelated() {}\n}\n"],
  ["a.rs", 'const A: &str = r#"\n// {anchor}`r`\n#[sage::test(r)]\n"#;\n'],
  ["a.rb", "«# {anchor}`r`\nQUERY = <<~SQL\n  select 1\nSQL»\nother\n"],
  ["a.c", "«int a;\n#define LIMIT 3 // {anchor}`r`\nint b;\n»"],
  ["a.sh", "cat <<END\n# {anchor}`r`\nEND\n"],
  ["a.sql", "select 1;\n«-- {anchor}`r`<<\nselect 2;\n-- >>»\nselect 3;\n"],
  ["a.yaml", "«a: 1\nb: don't # {anchor}`r`\n»"],
  ["a.html", "«<p>\n<!-- {anchor}`r` -->\n»"],
  ["Makefile", "«all:\n\trun --flag # {anchor}`r`\n»"],
  ["a.lua", "print('-- {anchor}`r`')\n-- -- {anchor}`r`\n"],
  ["a.lua", "return {\n«  -- {anchor}`r`\n  push = function() end,»\n  pop = 1,\n}\n"],
  ["a.lua", "«-- {anchor}`r`\nlocal a = require('a')\nb()\n»"],
  ["a.kt", 'class A : StringSpec({\n«  // {test}`r`\n  "a" { b() }»\n  "c" { d() }\n})\n'],
  ["a.kt", "«enum class A {\n  B,\n  // {anchor}`r`\n  C,\n}»\nval d = 1\n"],
  ["a.swift", "func f() {\n«  // {anchor}`r`\n  a()»\n  b()\n}\n"],
  ["a.swift", "«// {anchor}`r`\n#if DEBUG\nfunc f() {}\n#endif\n»"],
  ["a.scala", 'class A {\n  "a" should {\n«    // {test}`r`\n    "b" in { c() }»\n    "d" in { e() }\n  }\n}\n'],
  ["a.scala", "«object A:\n  def f =\n    a()\n    // {anchor}`r`\n  def g = 1»\n"],
  ["a.dart", "«// {anchor}`r`\nfinal List<int>? a = [\n  1,\n];»\nint b = 2;\n"],
  ["a.dart", "«@a\nint f() { // {anchor}`r`\n  b();\n}»\nint g() => 1;\n"],
  ["a.ex", '«defmodule A do\n  @moduledoc """\n  {anchor}`r`\n  """\n  def f, do: 1\nend»\nb()\n'],
  ["a.ex", '«defmodule A do\n  @moduledoc "{anchor}`r`"\n  def f, do: 1\nend»\nb()\n'],
  ["a.ex", 'defmodule A do\n«  @doc "{anchor}`r`"\n  def f, do: 1»\n  def g, do: 2\nend\n'],
  ["a.ex", 'defmodule A do\n«  @doc ~S"""\n  Words.\n  {anchor}`r`\n  """\n  def f, do: 1»\n  def g, do: 2\nend\n'],
  ["a.ex", 'a = """\n# {anchor}`r`\n"""\n'],
  ["a.zig", "«//! {anchor}`r`\nfn a() void {}\nfn b() void {}\n»"],
  ["a.zig", "«const A = enum {\n    b,\n    // {anchor}`r`\n    c,\n};»\nconst d = 1;\n"],
];

for (const [file, marked] of CAPTURES) {
  Deno.test(`${file}: ${JSON.stringify(marked)}`, async () => {
    const text = marked.replace(/[«»]/g, "");
    const { marks, flaws } = await outline(file, text);
    const expected = marked.match(/«([^]*)»/)?.[1];
    assert.deepEqual([marks.map(({ from, to }) => text.slice(from, to)), flaws], [expected ? [expected] : [], []]);
  });
}

Deno.test("a symbol is named behind its type, and a function's locals are not symbols", async () => {
  const names = async (file, text) => (await outline(file, text)).definitions.map(({ name }) => name);
  assert.deepEqual(await names("a.rs", "impl Drop for Queue { fn drop() { const A: u8 = 1; } }"), [
    "Queue",
    "Queue.drop",
  ]);
  assert.deepEqual(await names("a.cpp", "void Queue::push() {}"), ["Queue.push"]);
  const named = [
    ["a.kt", "class A {\n  companion object {\n    fun `b c`() { val d = 1 }\n  }\n}\n", "A", "A.b c"],
    [
      "a.swift",
      "extension A<B> {\n  var c: Int { let d = 1 }\n  init() {}\n}\nlet e = f, g = 1\n",
      "A",
      "A.c",
      "A.init",
      "e",
      "g",
    ],
    ["a.scala", "package p\nobject A { val b = { val c = 1 }; def d = 1 }\n", "A", "A.b", "A.d"],
    [
      "a.dart",
      "class A { A.b(); int c = 1, d; get e { var f; } }\nvoid g() {}\n",
      "A",
      "A.b",
      "A.c",
      "A.d",
      "A.e",
      "g",
    ],
    ["a.ex", "defmodule A.B do\n@doc false\ndef c(1), do: 1\ndef c(d) when d, do: 2\nend\n", "A.B", "A.B.c"],
    ["a.lua", "local a, b = c, d\nfunction a.e:f() local g end\na.h = 1\n", "a", "b", "a.e.f", "a.h"],
    ["a.zig", "const A = struct { b: u8, fn c() void { const d = 1; } };\n", "A", "A.b", "A.c"],
  ];
  for (const [file, text, ...expected] of named) assert.deepEqual(await names(file, text), expected);
  assert.ok((await names("a.rs", `${"mod a { ".repeat(5000)}${"}".repeat(5000)}`)).length < 100);
});

Deno.test("regions nest", async () => {
  const text = "// {anchor}`a`<<\nf();\n// {anchor}`b`<<\ng();\n// >>\nh();\n// >>\n";
  const { marks } = await outline("a.ts", text);
  assert.deepEqual(marks.map(({ from, to }) => text.slice(from, to).split("\n").length), [7, 3]);
});

Deno.test("reordering sites, or marking them for another anchor, keeps a review; a new condition does not", () => {
  const [a, b] = ["// {anchor}`rule`\nfn a() {}\n", "// {anchor}`rule`\nfn b() {}\n"];
  const test = "mod tests {\n    #[test]\n    #[sage::test(rule)]\n    fn t() {}\n}\n";
  const project = accept(Project.repo({ ...SPEC, "a.rs": a + b + test }), "rule");
  const stale = (text) => project.write({ "a.rs": text }).codes().includes("validation_stale");
  assert.ok(!stale(test + b + a));
  assert.ok(
    !stale(a.replace("\n", "\n// {anchor}`other`\n") + b + test.replace("    fn", "    #[sage::test(other)]\n    fn")),
  );
  assert.ok(stale(a + a + test));
  assert.ok(stale(`${a + b}#[cfg(feature = "slow")]\n${test}`));
  assert.ok(stale(a + b + test.replace("mod tests", "mod todo")));
});

Deno.test("a test that comes to stand under an `if`, or behind a `return`, stales its review", () => {
  const group = 'describe("a", () => {\n  // {test}`rule`\n  it("b", () => {});\n});\n';
  const python = "# {test}`rule`\ndef test_a(): pass\n";
  const files = { ...SPEC, "a.sql": "-- {anchor}`rule`\n", "a.ts": `if (a) {\n${group}}\n`, "a.py": python };
  const project = accept(Project.repo(files), "rule");
  const messages = (edit) => project.write({ ...files, ...edit }).check().findings.map(({ message }) => message).join();
  const inGroup = (code) => ({ "a.ts": files["a.ts"].replace("  //", `  ${code}\n  //`) });
  assert.match(messages({ "a.ts": `if (false) {\n${group}}\n` }), /now stands under if \(false\)/);
  assert.match(messages({ "a.ts": `if (a) {} else {\n${group}}\n` }), /now stands under else of if \(a\)/);
  assert.match(messages(inGroup("return;")), /now stands under if \(a\) return;/);
  assert.match(messages(inGroup("if (process.env.CI) return;")), /now stands under/);
  assert.match(messages({ "a.py": `import sys\nsys.exit(0)\n${python}` }), /now stands under sys.exit/);
  assert.equal(messages(inGroup("function helper() { return 1; }")), "");
  assert.equal(messages({ "a.py": `${python}if __name__ == "__main__":\n    exit(main())\n` }), "");
});
