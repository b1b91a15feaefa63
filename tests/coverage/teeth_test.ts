// Each of these faults was once released. Put back, the model must find it.

import assert from "node:assert/strict";
import { join } from "node:path";
import { Project, ROOT, testSlow } from "../support/project.ts";
import { replay } from "./model/replay.ts";
import { play } from "./model/story.ts";
import { hasEvil } from "./model/world.ts";

/** A copy of the program, with each `[file, text, replacement]` made. */
function withFault(...edits) {
  const copy = new Project();
  copy.must("cp", "-R", ...["lib", "main.ts", "deno.json", "deno.lock"].map((name) => join(ROOT, name)), ".");
  for (const [file, from, to] of edits) copy.edit(`lib/${file}`, from, to);
  return copy;
}

const IN_THE_DECISION = {
  "a waiver for one branch passes the change on another": [
    ["coverage/cover.ts", 'const isPortable = entry.kind === "verdict" &&', "const isPortable ="],
  ],
  "an entry whose base a merge brings in is taken for spent": [
    [
      "coverage/cover.ts",
      "if (hasLanded(",
      "if ((context.holds(span.head, signed.entry.base) && !context.holds(span.base, signed.entry.base)) || hasLanded(",
    ],
  ],
  "a block on a later request turns old history red": [
    ["coverage/cover.ts", "(isAfterwards(context", "(open.length === 0 && isAfterwards(context"],
  ],
  "a request inherits another's block on the same files": [
    ["coverage/request.ts", "return isOwn &&", "return (isOwn || signed.entry.major > 0) &&"],
  ],
  "a new key counts on the default branch alone": [
    ["coverage/decide.ts", "isOnDefaultLine ? before : defaultBranch.policy", "before"],
    [
      "coverage/people.ts",
      "const admitting = context.accepted",
      "const admitting = (context.facts.branch.isDefault ? context.accepted : [])",
    ],
  ],
};

for (const [name, edits] of Object.entries(IN_THE_DECISION)) {
  testSlow(`the model finds that ${name}`, async () => {
    const { decide } = await import(withFault(...edits).path("lib/coverage/decide.ts"));
    assert.throws(() => {
      for (let seed = 1; seed <= 2000; seed++) play(seed, { decide });
    }, /history \d+: (law \d|the reference differs)/);
  });
}

testSlow("the model finds, in real git, that a request's target picks its reviewer", async () => {
  const copy = withFault(["recording/signed/judge.ts", " || await within.isRequest() ||", " ||"], [
    "recording/signed/judge.ts",
    " && line.includes(base)",
    "",
  ]);
  const run = (project, args) =>
    args[0] === "run"
      ? project.exec(Deno.execPath(), "run", "-A", "--no-check", copy.path("main.ts"), ...args)
      : project.run(...args);
  const isBlockedForOwnTarget = ({ git, entries }) =>
    entries.some(({ entry, change }) =>
      entry.target?.startsWith("own-") && entry.major > 0 && git.holds(git.tip("main"), entry.head) && hasEvil(change)
    );
  let seed = 1;
  while (!isBlockedForOwnTarget(play(seed))) seed++;
  await replay(play(seed));
  await assert.rejects(replay(play(seed), run), /other entries were added/);
});
