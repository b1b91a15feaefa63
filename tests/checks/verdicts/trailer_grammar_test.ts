import assert from "node:assert/strict";
import { editedMessage } from "../../../lib/checks/verdicts/message/edit_message.ts";
import { readGates } from "../../../lib/checks/verdicts/message/readings.ts";
import { pathspecFault, pathspecMatcher } from "../../../lib/git/pathspec.ts";
import { cleanedMessage, parseVerdict, renderVerdict, storedMessage, trailersOf } from "../../../lib/mod.ts";
import { Project, testSlow } from "../../support/project.ts";
import { fc, madeOf, runs } from "../../support/property.ts";

const count = fc.oneof(fc.nat(3), fc.integer({ min: 0, max: 4294967295 }));
const word = fc.string({ unit: "grapheme", minLength: 1 }).filter((text) => !/\s/.test(text));
const verdict = fc.record({ reviewer: word, token: word, major: count, moderate: count, minor: count, resets: count }, {
  noNullPrototype: true,
});

Deno.test("a rendered verdict parses back to itself", async () => {
  await fc.assert(
    fc.property(verdict, (given) => assert.deepEqual(parseVerdict(renderVerdict(given)), given)),
    runs(500),
  );
});

const LINES = [
  "",
  "",
  "",
  " ",
  "\t",
  "Subject",
  "Some prose: with a colon",
  "Key: value",
  "Key : spaced ",
  "Key:",
  "a-b\t: c",
  ": none",
  "Bad_key: x",
  " folded",
  "\tfolded: too ",
  "# comment",
  "#",
  "---",
  "Conflicts:",
  "Signed-off-by: A",
  "(cherry picked from commit 1)",
  "Reviewed-x: major=1",
  "https://example.com",
  "é: x",
  "# ------------------------ >8 ------------------------",
];
const message = madeOf(LINES, 9, "\n").map((text) => `${text}\n`);
const printed = (parsed) => trailersOf(parsed).map(({ key, value }) => `${key}: ${value}\n`).join("");

testSlow("the trailer block is the one git finds", async () => {
  const project = new Project();
  await fc.assert(
    fc.property(message, (text) => {
      const { stdout } = project.write({ m: text }).exec("git", "interpret-trailers", "--parse", "--no-divider", "m");
      assert.equal(printed(storedMessage(text)), stdout);
    }),
    runs(1000),
  );
});

testSlow("a message file is cleaned as git cleans it", async () => {
  const project = new Project();
  await fc.assert(
    fc.property(message, (text) => {
      const script =
        "sed '/^# -* >8 -*$/,$d' m | git stripspace --strip-comments | git interpret-trailers --parse --no-divider";
      assert.equal(printed(cleanedMessage(text)), project.write({ m: text }).sh(script).stdout);
    }),
    runs(200),
  );
});

Deno.test("a verdict put into any message is read back alone, and no other line is lost", async () => {
  const added = { reviewer: "bot", major: 0, moderate: 1, minor: 0, resets: 0, token: "t" };
  await fc.assert(
    fc.property(message, (body) => {
      const text = `Subject\n${body}`;
      const edited = editedMessage(text, { comment: "#", stripsComments: true, cutsAtScissors: true, encoding: null }, {
        verdicts: [{ gate: "y", verdict: added }],
      });
      assert.deepEqual(readGates(cleanedMessage(edited), ["y"])[0].claims.map(({ verdict }) => verdict), [added]);
      const kept = (text) => text.split("\n").filter((line) => line.trim() !== "" && !line.startsWith("Reviewed-y"));
      assert.deepEqual(kept(edited), kept(text));
    }),
    runs(1000),
  );
});

testSlow("pathspecs match what git matches", async () => {
  const files = [
    "a.md",
    "A.MD",
    "b.ts",
    "src/a.md",
    "src/b.ts",
    "src/deep/c.ts",
    "src/deep/er/a.md",
    "srcs/a.ts",
    "docs/a*",
    "xa.md",
  ];
  const project = Project.repo(Object.fromEntries(files.map((file) => [file, ""])));
  const name = fc.constantFrom(
    "src",
    "deep",
    "*",
    "**",
    "*.md",
    "*.ts",
    "a.md",
    "?.md",
    "[a-b].*",
    "[!a]*",
    "s*",
    "a\\*",
    "docs",
    "[[:upper:]]*",
  );
  const magic = fc.constantFrom("", "", ":(glob)", ":(glob)", ":!", ":/", ":(literal)", ":(exclude,glob)");
  const spec = fc.tuple(magic, fc.array(name, { minLength: 1, maxLength: 3 })).map(([prefix, names]) =>
    prefix + names.join("/")
  );
  const specs = fc.array(
    fc.oneof({ arbitrary: spec, weight: 9 }, fc.constantFrom(".", "src/", "./src", ":(icase)*.md")),
    { minLength: 1, maxLength: 2 },
  );
  await fc.assert(
    fc.property(specs, (given) => {
      assert.deepEqual(given.map(pathspecFault).filter(Boolean), []);
      // `git diff` applies exclusions as written; `ls-files` first trims a prefix that they may not share.
      const listed = project.git(
        "diff-index",
        "--cached",
        "--name-only",
        "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
        "--",
        ...given,
      );
      assert.deepEqual(files.filter(pathspecMatcher(given)).sort(), listed.split("\n").filter(Boolean).sort());
    }),
    runs(400),
  );
});
