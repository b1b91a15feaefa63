// Breaks each condition in turn, and lists the breaks that no test notices. Arguments choose the source by the start of
// its path, and those that start with `tests/` choose the tests. It works in a copy, with the tests that need no build.

import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fieldsOf, git } from "../../lib/git/run.ts";
import { remove, writeAtomically } from "../../lib/runtime/files.ts";
import { V8_FLAGS } from "../build.ts";
import { must, ROOT } from "../programs.ts";
import { instrumented, type Mutant, PRELOAD } from "./instrument.ts";
import { batchesFor, type Reaching, testsIn } from "./reaching.ts";

const COPY = join(ROOT, "build/mutate");
const CHECKS = ["lib/project/", "lib/recording/", "lib/checks/", "lib/source/", "lib/specs/"];

const isTest = (path: string): boolean => path.startsWith("tests/");
const startsOr = (given: string[], usual: string[]) => (path: string): boolean =>
  (given.length > 0 ? given : usual).some((start) => path.startsWith(start));

/** A break that makes a test hang is noticed too. */
async function passes(file: string, env: Record<string, string>, milliseconds: number): Promise<boolean> {
  const { success } = await new Deno.Command(Deno.execPath(), {
    args: ["test", "-A", "--no-check", V8_FLAGS, "--fail-fast", "--preload", "./preload.js", file],
    env: { NO_BUILDS: "1", ...env },
    cwd: COPY,
    stdout: "null",
    stderr: "null",
    signal: AbortSignal.timeout(milliseconds),
  }).spawn().status;
  return success;
}

async function inParallel<T>(items: readonly T[], work: (item: T, lane: number) => Promise<void>): Promise<void> {
  const queue = items.values();
  await Promise.all(Array.from({ length: availableParallelism() }, async (_, lane) => {
    for (const item of queue) await work(item, lane);
  }));
}

const files = fieldsOf(
  await git({ cwd: ROOT, env: Deno.env }, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]),
);
const sources = files.filter((path) => path.endsWith(".ts"))
  .filter(startsOr(Deno.args.filter((start) => !isTest(start)), CHECKS));
const testFiles = files.filter((path) => path.endsWith("_test.ts"))
  .filter(startsOr(Deno.args.filter(isTest), ["tests/"]));

remove(COPY);
Deno.mkdirSync(join(COPY, "build"), { recursive: true });
Deno.symlinkSync(join(ROOT, "build/tools"), join(COPY, "build/tools"));
await must("cp", ["-RP", ...new Set(files.map((path) => path.replace(/\/.*/, ""))), COPY]);
const mutants: Mutant[] = [];
for (const path of sources) {
  const rewritten = await instrumented(path, Deno.readTextFileSync(join(ROOT, path)));
  writeAtomically(join(COPY, path), rewritten.text);
  mutants.push(...rewritten.mutants);
}
writeAtomically(join(COPY, "preload.js"), PRELOAD);

console.error(`Finding the tests that reach each of ${mutants.length} conditions`);
const tests: Reaching[] = [];
await inParallel(testFiles, async (file) => {
  const log = join(COPY, `${file}.log`);
  Deno.writeTextFileSync(log, "");
  if (await passes(file, { MUTANT_LOG: log }, 1_200_000)) {
    tests.push(...testsIn(file, Deno.readTextFileSync(log)));
    return;
  }
  console.log(`${file} fails with nothing broken, and is left out`);
  Deno.exitCode = 1;
});

let unnoticed = 0;
await inParallel(mutants, async ({ id, condition }, lane) => {
  const chosen = join(COPY, `chosen-${lane}`);
  const reaching = tests.filter(({ conditions }) => conditions.has(id));
  const batches = batchesFor(reaching);
  for (const { file, names, milliseconds } of batches) {
    Deno.writeTextFileSync(chosen, names.join("\n"));
    if (!await passes(file, { MUTANT: id, MUTANT_TESTS: chosen }, 30_000 + 5 * milliseconds)) return;
  }
  unnoticed++;
  const tried = batches.flatMap(({ names }) => names).length;
  const result = reaching.length > 0 ? `unnoticed by ${tried} of ${reaching.length} tests` : "never holds";
  console.log(`${id}: ${result}: ${condition}`);
});
console.log(`The tests notice ${mutants.length - unnoticed} of ${mutants.length} breaks.`);
