// Files as people and their editors really save them.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { GOLDEN, openFixture } from "../support/fixture.ts";
import { testSlow } from "../support/project.ts";

const crlf = (text) => text.replace(/\r?\n/g, "\r\n");
const wide = (text) => Buffer.from(`\ufeff${crlf(text)}`, "utf16le");
const ANY_FILE = {
  CRLF: crlf,
  "a BOM": (text) => `\ufeff${text}`,
  "UTF-16": wide,
  "big-endian UTF-16": (text) => wide(text).swap16(),
};
/** In source and prose these would be edits. */
const RECORDS_ONLY = {
  // To git, a scissors line with blanks after it is an ordinary comment.
  "trailing blanks": (text) => text.replace(/(?<!>8 -+)\n/g, " \t\n"),
  "blank lines around": (text) => `\n\n${text}\n\n`,
  "no final newline": (text) => text.trimEnd(),
};
const CASES = GOLDEN.filter((name) =>
  /\/(?:clean|validation_stale|executing_\w+|verdict_blocked|verdict_misplaced|anchor_untested)--/.test(name)
);

function outcome(project, args) {
  const { code, stdout, stderr } = project.run(...args, "--format", "json");
  const { checked, findings } = JSON.parse(stdout || "{}");
  return { code, stderr, checked, findings: findings?.map(({ code, subject }) => `${code} ${subject}`) };
}

for (const [form, save] of Object.entries({ ...ANY_FILE, ...RECORDS_ONLY })) {
  testSlow(`saved with ${form}, every file gives the clean file's result`, () => {
    for (const name of CASES) {
      const { project, args } = openFixture(name);
      const clean = outcome(project, args);
      const files = project.sh("find . -type f -not -path './.git/*' -not -name '.*' | xargs -d '\\n' grep -Il .")
        .stdout.split("\n")
        .filter((file) => form in ANY_FILE ? file : /\.(?:json|ya?ml)$|message/i.test(file));
      project.write(Object.fromEntries(files.map((file) => [file, save(project.read(file).replace(/^\ufeff/, ""))])));
      assert.deepEqual(outcome(project, args), clean, name);
    }
  });
}
