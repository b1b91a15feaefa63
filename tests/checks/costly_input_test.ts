// Input that is built to be costly: each gives a result or names its limit. The time that it takes is not asserted.

import assert from "node:assert/strict";
import { writeRecord } from "../../lib/runtime/files.ts";
import { markdownChapter } from "../../lib/specs/markdown.ts";
import { parseJson } from "../../lib/text/json.ts";
import { Project, testSlow, testWith } from "../support/project.ts";
import { ruledProject } from "../support/ruled.ts";

Deno.test("Markdown that would take quadratic time still gives its anchors", () => {
  for (const unit of ["[a](", "- ", "> ", "x <!-- ", "![", "<a "]) {
    const { anchors } = markdownChapter(`${unit.repeat(200_000)}x\n\n{anchor}\`a\` Rule.\n`);
    assert.deepEqual(anchors.map(({ name }) => name), ["a"], unit);
  }
});

testSlow("a source that is past a limit is an error that names it, and one too dense to parse is watched whole", () => {
  const marker = "# {anchor}`limit`\n";
  const said = (files) => ruledProject().write(files).check().findings.map(({ message }) => message).join();
  assert.match(said({ "b.py": marker + `# ${"語".repeat(50)}\n`.repeat(30_000) }), /limit of 4 MiB/);
  assert.match(said({ "b.py": marker.repeat(5001) }), /more markers than the limit/);
  assert.match(said({ "b.md": `{spec}\`limit\`\n${"- a\n".repeat(100_000)}` }), /limit of 100000 lines/);
  assert.match(said({ "b.py": `${marker}x = [${"1,2,3,4,5,6,7,8,9,\n".repeat(50_000)}]\n` }), /the whole file/);
  assert.match(said({ "b.py": `${marker}${"# c\n".repeat(20_000)}def late(): pass\n` }), /b\.py/);
});

Deno.test("JSON with more values than any record is refused before it is parsed", () => {
  assert.match(parseJson(`[${"{},".repeat(300_000)}{}]`).fault, /more values than the limit/);
  assert.equal(parseJson(JSON.stringify(Array(300_000).fill("{},"))).value.length, 300_000);
});

Deno.test("an answer past its limit is refused, and no record is written that could not be read", () => {
  const project = ruledProject();
  project.ok("review", "start", "limit");
  const answer = new Project({
    a: JSON.stringify({ reviewer: "r", requested_edits: [], report: "x".repeat(17 << 20) }),
  });
  project.refuses(/limit of 16 MiB/, "review", "record", "limit", answer.path("a"));
  assert.throws(() => writeRecord(project.path("spec.md"), "x".repeat(2 << 20), 1 << 20), /limit of 1 MiB/);
  assert.match(project.read("spec.md"), /Queue/);
});

testWith(
  ["binary", "strace"],
  "a kill in the middle of a write leaves nothing for git to add, and nothing that a check minds",
  () => {
    const project = ruledProject();
    const kill = ["-o", "/dev/null", "-e", "inject=rename,renameat,renameat2:signal=KILL:when=1", "countersign"];
    for (const args of [["init", "--agent", "claude"], ["intent", "new", "x"], ["check", "--write-baseline"]]) {
      project.exec("strace", ...kill, ...args);
    }
    assert.match(project.must("find", ".", "-name", "*.tmp", "-not", "-path", "./.git/*"), /tmp/);
    assert.equal(project.stage().git("status", "--porcelain"), "");
    assert.deepEqual(project.codes(), []);
  },
);
