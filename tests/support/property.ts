// Property tests are seeded and quick. `deno task fuzz` sets these variables to run them long, on other seeds.

import * as fc from "fast-check";

export { fc };

export const runs = (count) => ({
  seed: Number(Deno.env.get("FUZZ_SEED") ?? 20260302),
  numRuns: count * Number(Deno.env.get("FUZZ_FACTOR") ?? 1),
});

/** Text made of the given pieces, which reaches a parser's corners far sooner than random characters. */
export const madeOf = (pieces, maxLength = 30, separator = "") =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: "max" }).map((parts) => parts.join(separator));
