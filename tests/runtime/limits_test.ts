// Oversized and adversarial input, under a cap on memory and on processor time.

import assert from "node:assert/strict";
import { LIMITS } from "../../lib/runtime/limits.ts";
import { accept, BINARY, Project, testWith } from "../support/project.ts";
import { script, scripted } from "../support/reviewer.ts";
import { ruleFiles } from "../support/rules.ts";

const ISSUE = ".ai/repo/project/issues/I1.yaml";
const test = (name, fn) => testWith(["binary", "prlimit"], name, fn);

function capped(project, ...args) {
  const { code, stderr } = project.exec("prlimit", "--data=1500000000", "--cpu=30", BINARY, ...args);
  assert.ok(code <= 2 && !/internal error/.test(stderr), `exit ${code}: ${stderr.slice(0, 500)}`);
  return `${stderr}exit ${code}`;
}

test("past each limit comes a refusal that names it", () => {
  const bomb = Array.from({ length: 40 }, (_, n) => `k${n}: &k${n} [${n ? `*k${n - 1}, *k${n - 1}` : "x"}]\n`).join("");
  for (
    const [reason, file, text] of [
      [/limit of 4 MiB/, ISSUE, `id: I1\ntitle: ${"x".repeat(LIMITS.yamlBytes)}`],
      [/nested deeper than 64/, ISSUE, `id: ${"[".repeat(1e6)}`],
      [/nested deeper than 64/, "countersign.yaml", `${"- ".repeat(1e6)}x`],
      [/aliases expand/, ISSUE, bomb],
      [/aliases expand/, "countersign.yaml", bomb],
      [/nested deeper than 64/, "validations/a/output.json", "[".repeat(1e6) + "]".repeat(1e6)],
      [/limit of 4 MiB/, "src/a.sql", `-- {anchor}\`a\`\n${"x\n".repeat(LIMITS.sourceBytes / 2)}`],
      [/200/, "spec/a.md", `{anchor}\`${"a".repeat(201)}\` Text.`],
    ]
  ) {
    const output = capped(accept(new Project(ruleFiles("a")), "a").write({ [file]: text }), "check");
    assert.match(output, reason);
    assert.doesNotMatch(output, /exit 0$/);
  }
  const project = accept(new Project({ ...ruleFiles("a"), message: "x\n".repeat(LIMITS.messageBytes) }), "a");
  assert.match(capped(project, "check", "--message", "message"), /limit of 1 MiB[^]*exit 2/);
  assert.match(capped(project, "check", "--message", "/dev/zero"), /limit of 64 MiB[^]*exit 2/);
  project.must("truncate", "-s", "20G", "validations/a/input.json");
  assert.match(capped(project, "check"), /limit of 64 MiB[^]*exit 1/);
  const committed = Project.repo({ message: "x\n".repeat(LIMITS.messageBytes) });
  committed.git("commit", "-q", "--allow-empty", "-F", "message");
  assert.match(capped(committed, "check", "--range", "HEAD"), /limit of 1 MiB[^]*exit 2/);
});

test("only so many findings are printed, and the summary counts them all", () => {
  const project = new Project({
    "a.md": Array.from({ length: 5000 }, (_, n) => `{anchor}\`a${n}\` Text.\n\n`).join(""),
  });
  const output = capped(project, "check");
  assert.equal(output.match(/ error anchor_/g).length, LIMITS.findingsPrinted);
  assert.match(output, /5000 rules have never been reviewed[^]*9000 more findings are not shown[^]*15000 errors/);
});

const UNITS = [
  " ",
  "\t ",
  "a",
  "a.",
  "a: ",
  "a=",
  "`",
  "[",
  "(",
  "{",
  "<",
  "*a ",
  "> ",
  "\\",
  '"',
  "'",
  "#",
  "-",
  "/*",
  "@a",
  '{"',
  "\n",
];
const long = (unit, length = 200_000) => `${unit.repeat(length / unit.length)}x`;

test("no pattern backtracks on a long line of a message, a config or a plan record", () => {
  const project = Project.repo();
  for (const unit of UNITS) {
    const line = long(unit);
    const trailers = ["", "Reviewed-", "Reviewed-a: ", "Co-authored-by: ", "Reviewed-b: token=cs1."].map((start) =>
      start + line
    );
    project.write({
      message: `Subject\n\n${trailers.join("\n")}`,
      allowed: `${line}\nbot ${line}\n`,
      "countersign.yaml": "verdicts: { agent_coauthors: refuse, signers: allowed }",
    });
    capped(project, "check", "--message", "message", "--gate", "a");
    const records = ["title: ", "serves: ", "", "scope:\n  - "].map((
      start,
      n,
    ) => [ISSUE.replace("1", n), `id: I${n}\n${start}${line}\n`]);
    capped(new Project(Object.fromEntries(records)), "check");
    capped(new Project({ "countersign.yaml": `verdicts:\n  gates:\n    - name: a\n      paths: ${line}` }), "check");
  }
  const glob = Project.repo({ "countersign.yaml": `verdicts: { gates: [{ name: a, paths: "${"*a".repeat(40)}b" }] }` });
  glob.commit("Long name", { ["a".repeat(200)]: "" });
  assert.match(capped(glob, "check"), /exit 0/);
});

for (const extension of ["md", "sage", "sql", "ts", "py", "rs", "go", "java", "cs", "cpp", "rb", "php", "sh"]) {
  test(`no pattern backtracks on a long line of a .${extension} file`, () => {
    const leader = { py: "#", rb: "#", sh: "#", php: "<?php\n//" }[extension] ?? "//";
    const files = UNITS.map((unit) => long(unit, 60_000)).map((line, n) => [
      `long${n}.${extension}`,
      /md|sage/.test(extension)
        ? `"""\n\n{anchor}\`b\` ${line}\n\n${line}\n"""`
        : `${leader} {test}\`a\`\n${line}\n${leader} {anchor}\`a\` ${line}\n`,
    ]);
    assert.match(capped(new Project({ ...ruleFiles("a"), ...Object.fromEntries(files) }), "check"), /exit 1$/);
  });
}

test("no pattern backtracks on a reviewer's long answer", () => {
  const project = Project.repo().stage({ a: "1" });
  for (const unit of UNITS) {
    script(project, { "verdict.a": long(unit, 1e6) });
    assert.match(capped(project, "run", "verdicts", "--gate", "a", ...scripted("answers")), /exit 2$/);
  }
});
