// The laws of docs/coverage.md, and a naive reading of its rules, held against seeded histories.

import assert from "node:assert/strict";
import { testSlow } from "../support/project.ts";
import { runs } from "../support/property.ts";
import { replay } from "./model/replay.ts";
import { play } from "./model/story.ts";

function seeds(count) {
  const { seed, numRuns } = runs(count);
  return Array.from({ length: numRuns }, (_, index) => seed + index);
}

Deno.test("two thousand histories keep the laws, and get the reference's results", () => {
  const kinds = new Set();
  const results = new Set();
  for (const seed of seeds(2000)) {
    const world = play(seed);
    for (const { entry } of world.entries) kinds.add(entry.kind);
    results.add(Object.values(world.audit("main")).some((red) => red.length > 0));
  }
  assert.deepEqual([...kinds].sort(), ["overruling", "policy", "undoing", "verdict", "waiver", "withdrawal"]);
  assert.equal(results.size, 2);
});

testSlow("so do longer ones", () => {
  for (const seed of seeds(500)) play(seed, { events: 40 });
});

testSlow("real git and the commands give the same entries and results", async () => {
  for (const seed of seeds(24)) await replay(play(seed));
});
