// The encoding of docs/tokens.md. Tokens in existing commits depend on every detail of it.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { exactDigest, patchDigest } from "../../../lib/signing/change_digests.ts";
import { hunksOf } from "../../../lib/signing/hunks.ts";
import { numbered, Project, ROOT } from "../../support/project.ts";
import { fc, runs } from "../../support/property.ts";

const VERDICT = { reviewer: "bot", major: 0, moderate: 1, minor: 2, resets: 0 };
const [OLD, NEW] = ["422c2b7ab3b3c668038da977e4e93a5fc623169c", "0f7bc766052a5a0ee28a393d51d2370f96d8ceb8"];
const FILE = { path: "a.txt", oldMode: "100644", oldId: OLD, newMode: "100644", newId: NEW };
const BY_IDS = ["100644", OLD, "100644", NEW];

function documented(kind, ...file) {
  const fields = [`countersign.cs1.${kind}`, "standards", "bot", 0, 1, 2, 0, "", "a.txt", ...file];
  return createHash("sha256").update(`${fields.join("\0")}\0`).digest("base64url").slice(0, 32);
}

/** Null stands for a blob past the size limit. */
function patchOf(before, after, file = FILE) {
  const bytes = (text) => text === null ? null : new TextEncoder().encode(text);
  const read = (id) => Promise.resolve(bytes(id === OLD ? before : after));
  return patchDigest("Standards", VERDICT, { merged: [], files: [{ ...file }] }, read);
}

Deno.test("the manual's test vector is what the code and the documented encoding give", async () => {
  const exact = documented("exact", ...BY_IDS);
  const patch = documented("patch", "100644", "", "100644", "", 1, 5, " \n^", " a\n", "-b\n", "+c\n", " \n$");
  assert.equal(exactDigest("Standards", VERDICT, { merged: [], files: [FILE] }), exact);
  assert.equal(await patchOf("a\nb\n", "a\nc\n"), patch);
  assert.ok(new Project({}, ROOT).read("docs/tokens.md").includes(`cs1.${exact}.${patch}`));
});

Deno.test("a change of mode alone has no hunks, even in a binary file", async () => {
  const file = { ...FILE, newMode: "100755", newId: OLD };
  assert.equal(await patchOf("\0", "\0", file), documented("patch", "100644", "", "100755", "", 0));
});

Deno.test("an edit that cannot carry over is encoded by its ids", async () => {
  const repeated = "a\nb\n".repeat(20);
  const far = numbered(10);
  for (
    const [before, after] of [
      ["a\0", "a"],
      ["a", "a\0"],
      [null, "a"],
      ["a", null],
      ["a", "a".repeat(4 * 1024 * 1024 + 1)],
      [numbered(501, "old"), numbered(501, "new")],
      [far + repeated, `${far}${repeated.slice(0, 40)}c\n${repeated.slice(40)}`],
    ]
  ) assert.equal(await patchOf(before, after), documented("patch", ...BY_IDS));
});

Deno.test("edits up to six lines apart share a hunk", () => {
  const text = numbered(30);
  const sizes = (...lines) =>
    hunksOf(text, lines.reduce((edited, line) => edited.replace(`line ${line}\n`, "edited\n"), text))
      .map((hunk) => hunk.length);
  assert.deepEqual([sizes(10, 17), sizes(10, 18)], [[16], [8, 8]]);
});

Deno.test("a later hunk that fits in two places does not carry over either", () => {
  const twice = numbered(8, "same");
  const text = numbered(20) + twice + numbered(10, "between") + twice + numbered(10, "end");
  assert.equal(hunksOf(text, text.replace("line 5\n", "").replace("same 4\n", "edited\n")), null);
});

Deno.test("two different edits of one file never have the same hunks", async () => {
  const lines = fc.array(fc.constantFrom("a\n", "b\n", "c\n", "c \n", "\n", "d"), { maxLength: 24, size: "max" });
  const edit = fc.tuple(fc.nat(24), fc.nat(2), fc.constantFrom("", "a\n", "x\n"));
  await fc.assert(
    fc.property(lines, fc.tuple(edit, edit), (old, edits) => {
      const [first, second] = edits.map(([at, gone, added]) => old.toSpliced(at, gone, added).join(""));
      const hunks = hunksOf(old.join(""), first);
      if (hunks && first !== second) assert.notDeepEqual(hunksOf(old.join(""), second), hunks);
    }),
    runs(3000),
  );
});
