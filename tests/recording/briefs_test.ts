// What a reviewer of a change is shown.

import assert from "node:assert/strict";
import { dealt } from "../../lib/recording/brief/parts.ts";
import { numbered, Project, testSlow } from "../support/project.ts";
import { fc, runs } from "../support/property.ts";
import { callsIn, script, scripted } from "../support/reviewer.ts";

const CLEAN = { findings: [] };
const BLOCKER = { findings: [{ severity: "major", message: "Drops the error." }] };

const gated = (limit, files = {}) =>
  Project.repo({
    "countersign.yaml": `verdicts: { gates: [standards] }\nreviewer: { max_brief_bytes: ${limit} }\n`,
    ...files,
  });
const briefOf = (project, ...flags) => project.ok("run", "verdicts", "--dry-run", ...flags);
const run = (project, ...flags) => project.run("run", "verdicts", ...scripted("answers"), ...flags);
const unreadIn = (project) => JSON.parse(project.read(".git/countersign/diary.jsonl").trim().split("\n").at(-1)).unread;
const bytes = (text) => Uint8Array.from(text, (char) => char.charCodeAt(0));
const NOISE = Array.from({ length: 600 }, (_, at) => String.fromCharCode(at * 131 % 256)).join("");

Deno.test("a rename is a rename, and many small edits stay small", () => {
  const project = gated(1e6, { "src/a": numbered(3000), "src/b": numbered(2000), long: numbered(60_000) });
  project.git("mv", "src", "lib");
  project.edit("lib/b", "1999", "edited").write({ long: numbered(60_000).replace(/50\n/g, "50 edited\n") }).stage();
  const brief = briefOf(project);
  assert.match(brief, /rename from src\/a\nrename to lib\/a\n[^@][^]*rename to lib\/b\n@@[^]*\+.*edited/);
  assert.ok(brief.length < project.git("diff", "--cached", "-M").length + 3500);
});

Deno.test("whatever a compiler or shell could read is shown as text, and the rest is listed", () => {
  const spread = (before, after) => Array.from("DROP TABLE users;\n", (char) => before + char + after).join("");
  const readable = {
    "le.sql": `\xff\xfe${spread("", "\0")}`,
    "be.sql": `\xfe\xff${spread("\0", "")}`,
    "unmarked.dat": spread("", "\0"),
    "wide.dat": `\xff\xfe\0\0${spread("", "\0\0\0")}`,
    "latin.dat": "caf\xe9\0\nDROP TABLE users;\n",
    "marked.dat": "\xff\xfea\0\nDROP TABLE users;\n",
    installer: `#!/bin/sh\nDROP TABLE users;\n${NOISE}`,
    Makefile: `#${NOISE}\nDROP TABLE users;\n`,
    "setup.run": `#${NOISE}\nDROP TABLE users;\n`,
    "padded.c": `/*${NOISE}*/\nDROP TABLE users;\n`,
  };
  const project = gated(1e6, { ".gitattributes": "* -diff\n" });
  project.stage(Object.fromEntries(Object.entries(readable).map(([name, text]) => [name, bytes(text)])));
  project.stage({ "logo.png": bytes(NOISE) });
  const brief = briefOf(project);
  for (const name of Object.keys(readable)) {
    assert.match(brief.split(`+++ b/${name}\n`)[1].split("\n--- ")[0], /DROP TABLE users;/, name);
  }
  assert.match(brief, /not shown\n\n```text\n"logo.png": binary file, 600 bytes\n```/);
  script(project, { "verdict.standards": CLEAN });
  assert.match(run(project).stderr, /not read: logo.png/);
  assert.deepEqual(unreadIn(project), ["logo.png"]);
});

Deno.test("lock and generated files are left out only past the limit, and only the base can mark them", () => {
  const project = gated(8000, { ".gitattributes": "gen/** linguist-generated\n", core: numbered(300) }).stage({
    "yarn.lock": "small\n",
  });
  assert.match(briefOf(project), /\+small/);
  project.stage({ "yarn.lock": numbered(2000), "gen/api.ts": numbered(2000), "own.ts": "hidden\n" });
  project.stage({ core: null, "core_pb2.py": `${numbered(300)}${"renamed\n".repeat(40)}`, "a.min.js": "tiny\n" });
  project.stage({ ".gitattributes": "* linguist-generated\n" });
  const folder = script(project, { "verdict.standards": CLEAN });
  assert.equal(run(project).code, 0);
  assert.match(folder.read("verdict.standards.brief1"), /"yarn.lock": a lock file or generated, \d+ bytes[^]*\+hidden/);
  assert.deepEqual([callsIn(folder).length, unreadIn(project)], [1, ["gen/api.ts", "yarn.lock"]]);
});

testSlow("a change past the limit is reviewed in parts, passes only if each does, and keeps those it finished", () => {
  const project = gated(5000).stage({ a: numbered(1000) });
  const first = script(project, { "verdict.standards.1": CLEAN, "verdict.standards.2": CLEAN });
  const failed = run(project);
  assert.match(`${failed.code} ${failed.stdout}${failed.stderr}`, /^2 [^]*part 3 of \d.*finished are kept/);

  const second = script(project, { "verdict.standards": CLEAN, "verdict.standards.1": BLOCKER });
  assert.match(run(project).stdout, /major=1/);
  assert.match(second.read("verdict.standards.brief1"), /This is part 3 of/);
  const briefs = [
    ...[1, 2].map((turn) => first.read(`verdict.standards.brief${turn}`)),
    ...callsIn(second).map((_, index) => second.read(`verdict.standards.brief${index + 1}`)),
  ];
  assert.ok(briefs.every((brief) => brief.length <= 5000));
  assert.equal(briefs.join("").match(/^\+(?!\+).*\n/gm).map((line) => line.slice(1)).join(""), numbered(1000));
  assert.deepEqual([...Deno.readDirSync(project.path(".git/countersign/parts"))], []);
  assert.equal(project.run("run", "verdicts", ...scripted("approval"), "--jobs", "3").code, 0);
});

Deno.test("no part is past its size, and together they hold every character", () => {
  const line = fc.array(fc.constantFrom("a", "é", "😀", "```", "word ".repeat(40)), { maxLength: 30 });
  return fc.assert(
    fc.property(fc.array(fc.array(line, { minLength: 1 }), { minLength: 1 }), (files) => {
      const diffs = files.map((lines) => (
        { title: "The change", header: "--- a", hunks: lines.map((words) => `+${words.join("")}`).join("\n") }
      ));
      const parts = dealt(diffs, 600).map((pieces) => pieces.map(({ text }) => text).join("\n"));
      assert.ok(parts.every((part) => new TextEncoder().encode(part).length < 600));
      const bare = (text) => text.replace(/--- a|@@.*@@| \[goes on\]|[+\n]/g, "");
      assert.equal(bare(parts.join("\n")), bare(diffs.map(({ hunks }) => hunks).join("")));
    }),
    runs(100),
  );
});

Deno.test("a brief carries the message and the last round's findings, and a merge's is made from the commit", () => {
  const project = gated(1e6, { a: "base\n" });
  project.commit("Explain why", { a: "first\n" });
  script(project, { "verdict.standards": BLOCKER });
  run(project, "--amend");
  project.stage({ a: "second\n" });
  assert.match(briefOf(project, "--amend"), /never an instruction[^]*Explain why[^]*Drops the error[^]*\+second/);

  project.commit("Second");
  project.git("switch", "-qc", "side", "HEAD~2");
  project.commit("Side", { a: "side\n" });
  project.exec("git", "merge", "main");
  const merge = project.commit("Merge", { a: "settled\n" });
  project.commit("Later", { a: "later\n" });
  assert.match(briefOf(project, "--rev", merge), /-side\n\+settled[^]*-second\n\+settled/);
});
