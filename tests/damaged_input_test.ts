// Every parser we wrote, on damaged copies of the fixtures: a finding or a refusal, never a crash or an escape code.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { FIXTURES, GOLDEN, openFixture } from "./support/fixture.ts";
import { Project } from "./support/project.ts";
import { fc, runs } from "./support/property.ts";

const PIECES = [
  ..."\n\r\t\0\x1b\x9b\xff \"'`#:-,.[]{}()<>*&!|?@%\\/=",
  ...["\r\n", "\n\n", "\n  ", "- ", ": ", "---\n", "&a ", "*a", "<<: ", "!!", "null", "~", "1e999", "-1", "../", '"""'],
  ...["__proto__", "constructor", "\\ud800", "\\u001b", "\\e", "\xef\xbb\xbf", "\xf0\x9f\x98\x80", "\xe2\x80\xa8"],
  ...["{anchor}`a`", "{test}`a`", "{spec}`a`", "<<", "// >>", " todo: ", "```", "<!-- end anchor -->", "/*", "*/"],
  ...["Reviewed-a: ", "token=cs1.", "major=", "Co-authored-by: "],
];
const VALUES = ["null", "[]", "{}", '""', "[[]]", "[null]", "0", "true", '"__proto__"', '"constructor"', '"../x"'];

const place = fc.noBias(fc.nat(100_000));
const damage = fc.array(
  fc.tuple(fc.nat(5), place, place, fc.constantFrom(...PIECES), fc.constantFrom(...VALUES)),
  { minLength: 1, maxLength: 4 },
);

function damaged(text, edits) {
  return edits.reduce((text, [how, first, second, piece, value]) => {
    const [at, lines] = [first % (text.length + 1), text.split("\n")];
    const [line, other] = [first % lines.length, second % lines.length];
    return [
      () => text.slice(0, at) + piece + text.slice(at),
      () => text.slice(0, at) + piece + text.slice(at + second % 20),
      () => text.slice(0, at),
      () => lines.toSpliced(line, 1).join("\n"),
      () => lines.toSpliced(line, 0, lines[other]).join("\n"),
      () => lines.with(line, lines[line].replace(/(?<=: |- ).*?(?=,?$)/, value)).join("\n"),
    ][how]();
  }, text);
}

const SIGNS_OF_A_CRASH = /internal error|\[object |\bNaN\b|(?![\n\t])\p{Cc}/u;
const COMMANDS = { validations: ["review", "status"], intents: ["intent", "status"], verdicts: ["check"] };

for (const [group, command] of Object.entries(COMMANDS)) {
  Deno.test(`a damaged file among the ${group} never crashes a command`, async () => {
    const names = GOLDEN.filter((name) => name.startsWith(group));
    const opened = new Map();
    function open(name) {
      const { project, args } = openFixture(name, undefined, { withCommits: false });
      return { project, args, files: project.sh("find . -type f | sort").stdout.split("\n").filter(Boolean) };
    }
    await fc.assert(
      fc.asyncProperty(fc.noBias(fc.constantFrom(...names)), place, damage, async (name, choice, edits) => {
        const { project, args, files } = opened.getOrInsertComputed(name, open);
        fc.pre(files.length > 0);
        const file = files[choice % files.length];
        const bytes = Deno.readFileSync(project.path(file));
        project.write({ [file]: Buffer.from(damaged(Buffer.from(bytes).toString("latin1"), edits), "latin1") });
        const results = [await project.runSource(...args), await project.runSource(...command)];
        project.write({ [file]: bytes });
        for (const { stdout, stderr } of results) {
          assert.doesNotMatch(stdout + stderr, SIGNS_OF_A_CRASH, file);
        }
      }),
      runs(150),
    );
  });
}

Deno.test("a damaged message of a commit never crashes the check of its range", async () => {
  const names = GOLDEN.filter((name) =>
    name.startsWith("verdicts") && new Project({}, FIXTURES).has(`${name}/commits`)
  );
  const opened = new Map();
  await fc.assert(
    fc.asyncProperty(fc.noBias(fc.constantFrom(...names)), damage, async (name, edits) => {
      const { project, args } = opened.getOrInsertComputed(name, (name) => openFixture(name));
      const head = project.git("rev-parse", "HEAD");
      const commit = Buffer.from(project.command("git", ["cat-file", "commit", head]).outputSync().stdout).toString(
        "latin1",
      );
      const start = commit.indexOf("\n\n") + 2;
      project.write({
        ".git/damaged": Buffer.from(commit.slice(0, start) + damaged(commit.slice(start), edits), "latin1"),
      });
      const id = project.git("hash-object", "-w", "--literally", "-t", "commit", ".git/damaged");
      project.git("update-ref", "HEAD", id);
      const { stdout, stderr } = await project.runSource(...args);
      project.git("update-ref", "HEAD", head);
      assert.doesNotMatch(stdout + stderr, SIGNS_OF_A_CRASH);
      assert.match(stderr, /^(?:ok|failed): checked \d+ commit/m);
    }),
    runs(100),
  );
});
