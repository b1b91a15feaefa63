// Runs the property tests for longer, on a new seed: `deno task fuzz [FACTOR] [SEED]`.

import { join } from "node:path";
import { ROOT } from "./programs.ts";

const [factor = "50", seed = String(Math.floor(Math.random() * 2 ** 31))] = Deno.args;
const files = [...Deno.readDirSync(join(ROOT, "tests"))].filter(({ isFile }) => isFile)
  .map(({ name }) => join(ROOT, "tests", name))
  .filter((path) => Deno.readTextFileSync(path).includes("support/property.ts"));

console.error(`Running ${factor} times the usual cases, with seed ${seed}`);
const { code } = await new Deno.Command(Deno.execPath(), {
  args: ["test", "-A", "--no-check", "--parallel", ...files],
  env: { FUZZ_FACTOR: factor, FUZZ_SEED: seed },
}).spawn().status;
Deno.exit(code);
