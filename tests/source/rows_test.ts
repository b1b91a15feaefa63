// A marker on a row captures that row. In each sample 111 is its own, and 222 a neighbour's.

import { testEdits } from "../support/reviewed.ts";

const SAMPLES = {
  "arm.rs":
    'fn a() -> u8 { 111 }\nfn b() -> u8 { 222 }\nfn f(n: &str) -> u8 {\n let x = match n {\n "b" => b(),\n // SITE\n "a" => a(),\n _ => 0,\n };\n x\n}\n',
  "in_arm.rs": "fn f(n: E) {\n match n {\n E::B => go(222),\n E::A => {\n // SITE\n go(111);\n }\n }\n}\n",
  "chain.rs": "fn b() -> u8 { 222 }\nfn f() -> T {\n T::new()\n .add(b)\n // SITE\n .add(\n 111,\n )\n .add(b)\n}\n",
  "field.rs": "fn f() -> T {\n T {\n b: 222,\n // SITE\n a: 111,\n }\n}\n",
  "macro.rs": 'fn f() -> V {\n vec![\n ("b", 222),\n // SITE\n ("a",\n 111),\n ]\n}\n',
  "case.go":
    "package p\nfunc F(n int) int {\n switch n {\n // SITE\n case 1:\n return 111\n case 2:\n return 222\n }\n return 0\n}\n",
  "through.go":
    "package p\nfunc F(n int) {\n switch n {\n // SITE\n case 1:\n fallthrough\n case 2:\n g(111)\n case 3:\n g(222)\n }\n}\n",
  "row.go": 'package p\nvar rows = []R{\n {"b", 222},\n // SITE\n {"a", 111},\n}\n',
  "chain.go": "package p\nfunc F() {\n New().\n Add(222).\n // SITE\n Add(111).\n Add(222)\n}\n",
  "case.ts":
    "function f(n) {\n switch (n) {\n // SITE\n case 1:\n case 2: { g(111); break; }\n case 3: g(222);\n }\n}\n",
  "in_case.ts": "function f(n) {\n switch (n) {\n case 2: return 222;\n case 1:\n // SITE\n return 111;\n }\n}\n",
  "chain.js": "app\n .get('/b', () => { go(222); })\n // SITE\n .get('/a', () => { go(111); });\n",
  "row.js": "export const rows = [\n ['a', 111], // SITE\n ['b', 222],\n];\n",
  "field.js": "const b = () => 222;\nexport const rows = {\n b,\n // SITE\n a: 111,\n};\n",
  "later.js": "function f(n) {\n if (n) {\n // SITE\n g(111);\n } else if (n > 222) g();\n}\n",
  "row.py": "ROWS = {\n 'b': 222,\n # SITE\n 'a': 111,\n}\n",
  "chain.py": "q = (\n Q()\n # SITE\n .where(111)\n .where(222)\n)\n",
  "Case.java":
    "class C { int f(int n) {\n switch (n) {\n // SITE\n case 1: return 111;\n case 2: return 222;\n }\n return 0; } }\n",
  "Rule.java": "class C { int f(int n) { return switch (n) {\n // SITE\n case 1 -> 111;\n default -> 222;\n }; } }\n",
  "Row.java": "class C { List<R> rows = List.of(\n // SITE\n new R(111),\n new R(222)); }\n",
  "case.c":
    "int f(int n) {\n switch (n) {\n // SITE\n case 1: g();\n case 2: return 111;\n case 3: return 222;\n }\n}\n",
  "field.c": "struct s x = {\n // SITE\n .a = 111,\n .b = 222,\n};\n",
  "Case.cs":
    "class C { int F(int n) {\n switch (n) {\n // SITE\n case 1: return 111;\n case 2: return 222;\n }\n return 0; } }\n",
  "Arm.cs": "class C { int F(int n) => n switch {\n // SITE\n 1 => 111,\n _ => 222,\n }; }\n",
  "case.php": "<?php\nfunction f($n) {\n switch ($n) {\n // SITE\n case 1: return 111;\n case 2: return 222;\n }\n}\n",
  "chain.php": "<?php\n$r\n ->add(222)\n // SITE\n ->add(111);\n",
  "when.rb": "def f(n)\n case n\n when 2 then 222\n # SITE\n when 1\n 111\n end\nend\n",
  "row.rb": "ROWS = {\n # SITE\n a: 111,\n b: 222,\n}\n",
  "case.sh": "case $1 in\n # SITE\n a) go 111 ;;\n b) go 222 ;;\nesac\n",
  "when.kt": "fun f(n: Int) = when (n) {\n // SITE\n 1 -> 111\n else -> 222\n}\n",
  "case.scala": "def f(n: Int) = n match {\n // SITE\n case 1 => 111\n case _ => 222\n}\n",
  "case.swift": "func f(n: Int) -> Int {\n switch n {\n // SITE\n case 1: return 111\n default: return 222\n }\n}\n",
  "case.dart": "int f(int n) {\n switch (n) {\n // SITE\n case 1: return 111;\n default: return 222;\n }\n}\n",
  "chain.dart": "void f() {\n t()\n // SITE\n .add(111)\n .add(222);\n}\n",
  "case.ex": "defmodule M do\n def f(n) do\n case n do\n # SITE\n 1 -> 111\n _ -> 222\n end\n end\nend\n",
  "pipe.ex": "defmodule M do\n def f(n) do\n n\n # SITE\n |> g(111)\n |> g(222)\n end\nend\n",
  "row.lua": "local rows = {\n -- SITE\n { 111 },\n { 222 },\n}\n",
  "arm.zig": "fn f(n: u8) u8 {\n return switch (n) {\n // SITE\n 1 => 111,\n else => 222,\n };\n}\n",
};

for (const [file, text] of Object.entries(SAMPLES)) {
  testEdits(`a row in ${file}`, { [file]: text }, { keeps: [["222", "223"]], stales: [["111", "112"]] });
}

testEdits("the arms beside a marked one", { "a.rs": SAMPLES["arm.rs"] }, {
  keeps: [['"b" =>', '"c" => 3,\n "b" =>'], ["_ =>", '"c" => { 3 }\n _ =>']],
  stales: [['"b" =>', '"a" | "b" =>'], ['"b" =>', '_ => 3,\n "b" =>'], ["match n", "match trim(n)"]],
});

testEdits("the calls beside a marked one", {
  "a.js":
    "app\n .use(auth)\n .get('/c', () => { c(); })\n // SITE\n .get('/a', a)\n .post('/a', p)\n .hasRole('admin');\n",
}, {
  keeps: [["c();", "d();"], [".post(", ".get('/d', d)\n .put("]],
  stales: [[".use(auth)", ""], ["admin", "guest"], ["'/c'", "'/a'"]],
});

testEdits("the rows beside a marked one", { "a.js": "export const o = {\n // SITE\n a: 1,\n b: 2,\n};\n" }, {
  keeps: [["b: 2,", "b: 2, c: 3"], ["= {", "= { z: 0,"]],
  stales: [["b: 2", "'a': 2"], ["b: 2", "...more"]],
});

testEdits("a constant, and a case that runs on into a marked one", {
  "a.js":
    "const A = 1;\nfunction f(n) {\n switch (n) {\n case A: return 0;\n case 3:\n // SITE\n case 2: return 2;\n }\n}\n",
}, { keeps: [["return 0", "return 9"]], stales: [["A = 1", "A = 2"], ["case 3:", ""]] });

testEdits("the last use of a marked class", {
  "a.py": "# SITE\nclass Guard:\n    pass\n",
  "b.py": "from a import Guard\nGuard().go()\n",
}, { stales: [["Guard().go()", "pass"]] });

testEdits("a default case", {
  "a.go": "package p\nfunc F(n int) {\n switch n {\n // SITE\n default:\n g()\n case 1:\n h(2)\n }\n}\n",
}, {
  keeps: [["h(2)", "h(3)"]],
  stales: [["case 1", "case 1, 2"]],
});

for (const file of ["arm.rs", "case.go", "chain.js"]) {
  testEdits(`a record that is not narrow, in ${file}`, { [file]: SAMPLES[file] }, {
    isWide: true,
    keeps: [["\n", "\n\n"]],
    stales: [["222", "223"]],
  });
}

testEdits("a field of its own struct", {
  "a.rs": "struct S { most: u8, other: u8 }\nimpl S {\n // SITE\n fn f(&self) -> bool { self.most > 1 }\n}\n",
}, { keeps: [["other: u8", "other: u16"]], stales: [["most: u8", "most: i8"]] });

testEdits("a new sibling test", {
  "a.rs":
    "// SITE\nfn f() {}\n#[cfg(test)]\nmod tests {\n use super::*;\n // TEST_MARK\n #[test]\n fn one() { f(); }\n}\n",
  "a_test.go": "package p\n// TEST_MARK\nfunc TestOne(t *testing.T) {}\n",
  "ATest.java": "class ATest {\n // TEST_MARK\n @Test void one() {}\n}\n",
}, {
  keeps: [
    ["f(); }\n", "f(); }\n #[tokio::test]\n async fn setup_after_two() {}\n"],
    ["f(); }\n", "f(); }\n #[test]\n fn two_after_initialize() {}\n"],
    ["T) {}\n", "T) {}\nfunc TestTwo(t *testing.T) {}\n"],
    ["one() {}\n", 'one() {}\n @ParameterizedTest @MethodSource("x") void two(int n) {}\n'],
  ],
});

testEdits("a site that is its whole file, with tests in it", {
  "a.rs": "// SITE\nuse x::y;\nfn f() { 1 }\n#[cfg(test)]\nmod tests {\n}\n",
}, { keeps: [["tests {", "tests { #[test] fn new() {}"]], stales: [["1", "2"], ["#[cfg(test)]", ""]] });

const CALLED = {
  "jobs.py": "# SITE\ndef push(n):\n    return n and push(n - 1)\n",
  "app.py": "from jobs import push\ndef main():\n    push(1)\n",
  "test_jobs.py": "from jobs import push\ndef test_push():\n    push(2)\n",
};
testEdits("the last call to a site", CALLED, {
  keeps: [
    ["push(1)", "push(5)"],
    { "app.py": null, "sub/cli.py": "import jobs\njobs.push(1)\n" },
    { "app.py": "from jobs import push as add\nadd(1)\n" },
  ],
  stales: [["push(1)", "pass"], ["push(1)", "pass # push(1)"], { "app.py": null }],
});

testEdits("the last call, where tests stand beside it", {
  "a.rs":
    "fn push() {\n // SITE\n go();\n}\nfn main() { push(); }\n#[cfg(test)]\nmod tests { fn t() { super::push(); } }\n",
}, { stales: [["{ push(); }", "{}"]] });

testEdits("a site that nothing called", { "jobs.py": CALLED["jobs.py"] }, { keeps: [{ "app.py": CALLED["app.py"] }] });
