// Every parser we wrote, on damaged copies of the fixtures: a finding or a refusal, never a crash or an escape code.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { GOLDEN, openFixture } from "./support/fixture.ts";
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
          assert.doesNotMatch(stdout + stderr, /internal error|\[object |\bNaN\b|(?![\n\t])\p{Cc}/u, file);
        }
      }),
      runs(150),
    );
  });
}
