// Runs the property tests for longer, on a new seed: `deno task fuzz [FACTOR] [SEED]`.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { V8_FLAGS } from "./build.ts";
import { ROOT } from "./programs.ts";

const [factor = "50", seed = String(Math.floor(Math.random() * 2 ** 31))] = Deno.args;
const files = readdirSync(join(ROOT, "tests"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith("_test.ts"))
  .map((name) => join(ROOT, "tests", name))
  .filter((path) => Deno.readTextFileSync(path).includes("support/property.ts"));

console.error(`Running ${factor} times the usual cases, with seed ${seed}`);
const { code } = await new Deno.Command(Deno.execPath(), {
  args: ["test", "-A", "--no-check", "--parallel", V8_FLAGS, ...files],
  env: { FUZZ_FACTOR: factor, FUZZ_SEED: seed },
}).spawn().status;
Deno.exit(code);
