import assert from "node:assert/strict";
import Ajv from "ajv/dist/2020.js";
import { parseArguments } from "../../lib/cli/arguments.ts";
import { COMMANDS, SCHEMA_KINDS } from "../../lib/cli/command_table.ts";
import { check, CODES, Refusal } from "../../lib/mod.ts";
import { wordsOf } from "../../lib/text/words.ts";
import { accept, BINARY, Project, testBinary, testWith } from "../support/project.ts";
import { ruleFiles } from "../support/rules.ts";

Deno.test("every command has help, and every example in it parses", () => {
  const project = new Project();
  for (const command of COMMANDS) {
    const words = command.name.split(" ");
    assert.match(
      (project.run(...words, "--help")).stdout,
      new RegExp(`Examples:\n  countersign ${command.name}`),
    );
    for (const example of command.examples) parseArguments(command, wordsOf(example).slice(words.length));
  }
  assert.match(project.ok("--version"), /^countersign \d+\.\d+\.\d+ \(Deno \d/);
});

Deno.test("the general help starts with a few commands, and names every other", () => {
  const [first, rest] = new Project().ok("--help").split("Other commands:");
  const leading = COMMANDS.filter(({ name }) => first.includes(`\n  ${name} `));
  assert.equal(leading.length, 6);
  for (const { name } of COMMANDS.filter((command) => !leading.includes(command))) {
    assert.match(rest, new RegExp(` ${name.replace(" ", " (?:\\w+\\|)*")}\\b`));
  }
  assert.match(new Project().ok("ledger", "--help"), /\n {2}ledger rotate +Replace/);
});

Deno.test("explain says what, why and how to mend, for every code", () => {
  const project = new Project();
  const listing = project.ok("explain");
  for (const code of Object.keys(CODES)) {
    assert.ok(listing.includes(` ${code} `));
    assert.match((project.run("explain", code)).stdout, /What: +\S.*\nWhy: +\S.*\nTo mend: +\S/);
  }
  assert.match(project.ok("explain", "verdict_blocked"), /pull request, the author pushes a fix/);
  project.refuses(/did you mean 'gap_stale'/, "explain", "gap_stail");
});

Deno.test("each JSON Schema takes what the program writes, and refuses what it refuses", () => {
  const project = accept(new Project(ruleFiles("a", "b")), "a");
  project.ok("check", "--write-baseline");
  const stored = (name) => JSON.parse(project.read(name));
  const good = {
    config: { verdicts: { gates: [{ name: "standards", paths: ["src"] }] } },
    intent: { id: "x", satisfaction: [{ id: "a", criterion: "Text" }], owner: "another tool's field" },
    milestone: { id: "m" },
    issue: { id: "i", serves: ["x#a"] },
    gap: { intent: "x", conditions: [{ criterion: "a", state: "unknown" }] },
    critique: {
      intent: "x",
      findings: [{ id: "f", class: "regression_risk", blocking: true, resolution: { state: "open" } }],
    },
    verdict: { findings: [{ severity: "minor", message: "Text" }] },
    baseline: stored(".countersign/baseline.json"),
    ...Object.fromEntries(["summary", "input", "output"].map((name) => [name, stored(`validations/a/${name}.json`)])),
  };
  for (const kind of SCHEMA_KINDS) {
    const fits = new Ajv().compile(JSON.parse(project.ok("schema", kind)));
    assert.deepEqual([kind, fits(good[kind]), fits.errors], [kind, true, null]);
    assert.equal(fits({ verdict: {} }), false, kind);
  }
});

const OFFERS = [["rev", "review"], ["review st", "start status"], ["check --format j", "json junit"], [
  "check --stag",
  "--staged",
], ["explain gap_st", "gap_stale"]];
const COMPLETE = {
  bash: (line) =>
    `source <(countersign completions bash); COMP_WORDS=(countersign ${line}); COMP_CWORD=${
      line.split(" ").length
    }; _countersign; echo "\${COMPREPLY[@]}"`,
  // Outside its line editor, zsh has no compadd; this one keeps the words that start with what was typed.
  zsh: (line) =>
    `autoload -U compinit; compinit -D -u; source <(countersign completions zsh); words=(countersign ${line}); CURRENT=$#words; compadd() { shift; print -- \${(M)@:#$words[-1]*}; }; $_comps[countersign]`,
  fish: (line) =>
    `countersign completions fish | source; complete -C 'countersign ${line}' | cut -f1 | string match -- '${
      line.split(" ").at(-1)
    }*' | string join ' '; true`,
};
for (const [shell, script] of Object.entries(COMPLETE)) {
  testWith([shell], `${shell} completes commands, flags and their values`, () => {
    const project = new Project();
    project.env.HOME = project.dir;
    for (const [line, offered] of OFFERS) assert.equal(project.must(shell, "-c", script(line)), offered);
  });
}

Deno.test("the library gives the command's findings, and a Refusal where that exits 2", async () => {
  const project = new Project(ruleFiles("a"));
  assert.deepEqual((await check({ dir: project.dir })).findings.map(({ code }) => code), project.codes());
  await assert.rejects(check({ dir: project.path("absent") }), Refusal);
});

testBinary(
  "a closed pipe ends quietly with the result's status; a full disk and an unwritable --output are exit 2",
  () => {
    const project = new Project({
      "a.md": Array.from({ length: 300 }, (_, index) => `{anchor}\`a${index}\` Text.\n\n`).join(""),
    });
    assert.deepEqual(project.sh("(countersign check --format json; echo $? >&2) | head -c1"), {
      code: 0,
      stdout: "{",
      stderr: "1\n",
    });
    assert.equal(project.sh("(countersign check 2>&1; echo $? >status) | true; cat status").stdout, "1\n");
    assert.match(
      project.sh("countersign check --format json >/dev/full; echo $? >&2").stderr,
      /^countersign: cannot write.*\n2\n$/,
    );
    for (const output of ["absent/out", ".", "a.md/out"]) project.refuses(/cannot write/, "check", "--output", output);
  },
);

testBinary("the binary needs git and nothing else, and says so without it", () => {
  const project = accept(Project.repo({ ...ruleFiles("a"), "a.py": "# {anchor}`a`\nx = 1\n" }), "a");
  const bin = new Project();
  const bare = () => project.exec("env", "-i", `PATH=${bin.dir}`, BINARY, "check", "--no-cache");
  assert.match(`${bare().code} ${bare().stderr}`, /^2 countersign: cannot run git: it is not on PATH/);
  bin.sh('ln -s "$(command -v git)" git');
  assert.equal(bare().code, 0);
});

testWith(["binary", "setpriv"], "an unreadable file is a finding, and the other records are still judged", () => {
  const project = accept(accept(new Project(ruleFiles("a", "b", "c")), "a"), "b");
  project.ok("intent", "new", "x");
  project.must("cp", BINARY, "program");
  project.must("chmod", "000", "validations/a/input.json", "src/b.sql", ".ai/repo/project/issues/x-1.yaml");
  const user = Deno.uid() === 0 ? "setpriv --reuid=65534 --regid=65534 --clear-groups" : "";
  const { findings } = JSON.parse(project.sh(`${user} ./program check --format json`).stdout);
  const denied = findings.filter(({ message }) => /permission denied/i.test(message)).map(({ code }) => code);
  assert.deepEqual(new Set(denied), new Set(["record_malformed", "source_unreadable", "validation_invalid"]));
  assert.ok(findings.some(({ code, subject }) => code === "validation_missing" && subject === "c"));
});
