// Breaks each condition of the checks in turn, and lists the breaks that no test notices. Arguments choose the source
// by the start of its path. It works in a copy, with the tests of `quick`.

import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fieldsOf, git } from "../../lib/git/run.ts";
import { remove, writeAtomically } from "../../lib/runtime/files.ts";
import { V8_FLAGS } from "../build.ts";
import { must, ROOT } from "../programs.ts";
import { instrumented, type Mutant, PRELOAD } from "./instrument.ts";

const COPY = join(ROOT, "build/mutate");
const SOURCE = Deno.args.length
  ? Deno.args
  : ["lib/project/", "lib/recording/", "lib/checks/", "lib/source/", "lib/specs/"];

function deno(args: string[], env: Record<string, string> = {}): Promise<boolean> {
  const options = { args, env, cwd: COPY, stdout: "null", stderr: "null" } as const;
  // A break that makes a test hang is noticed too.
  return new Deno.Command(Deno.execPath(), { ...options, signal: AbortSignal.timeout(600_000) }).spawn().status
    .then(({ success }) => success);
}

const passes = (file: string, env: Record<string, string>): Promise<boolean> =>
  deno(["test", "-A", "--no-check", V8_FLAGS, "--fail-fast", "--preload", "./preload.js", file], {
    QUICK: "1",
    ...env,
  });

async function inParallel<T>(items: readonly T[], work: (item: T, lane: number) => Promise<void>): Promise<void> {
  const queue = items.values();
  await Promise.all(Array.from({ length: availableParallelism() }, async (_, lane) => {
    for (const item of queue) await work(item, lane);
  }));
}

const files = fieldsOf(
  await git({ cwd: ROOT, env: Deno.env }, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]),
);
const mutants: Mutant[] = [];
remove(COPY);
Deno.mkdirSync(COPY, { recursive: true });
await must("cp", ["-RP", ...new Set(files.map((path) => path.replace(/\/.*/, ""))), COPY]);
for (const path of files.filter((path) => path.endsWith(".ts") && SOURCE.some((start) => path.startsWith(start)))) {
  const rewritten = await instrumented(path, Deno.readTextFileSync(join(ROOT, path)));
  writeAtomically(join(COPY, path), rewritten.text);
  mutants.push(...rewritten.mutants);
}
writeAtomically(join(COPY, "preload.js"), PRELOAD);

console.error(`Finding the tests that reach each of ${mutants.length} conditions`);
const reach: { file: string; tests: Map<string, string[]> }[] = [];
const testFiles = files.filter((path) => /^tests\/.*_test\.ts$/.test(path));
await inParallel(testFiles, async (file) => {
  const log = join(COPY, `${file}.log`);
  Deno.writeTextFileSync(log, "");
  if (!await passes(file, { MUTANT_LOG: log })) {
    console.log(`${file} fails with nothing broken, and is left out`);
    Deno.exitCode = 1;
    return;
  }
  const tests = new Map<string, string[]>();
  for (const line of new Set(Deno.readTextFileSync(log).split("\n"))) {
    const [id = "", test = ""] = line.split("\t");
    tests.getOrInsert(id, []).push(test);
  }
  // The golden cases are the quickest, and notice the most.
  reach[file.includes("golden") ? "unshift" : "push"]({ file, tests });
});

let unnoticed = 0;
await inParallel(mutants, async ({ id, condition }, lane) => {
  const [chosen, reaching] = [join(COPY, `chosen-${lane}`), reach.filter(({ tests }) => tests.has(id))];
  for (const { file, tests } of reaching) {
    Deno.writeTextFileSync(chosen, tests.get(id)?.join("\n") ?? "");
    if (!await passes(file, { MUTANT: id, MUTANT_TESTS: chosen })) return;
  }
  unnoticed++;
  console.log(`${id}: ${reaching.length ? "unnoticed" : "never holds"}: ${condition}`);
});
console.log(`The tests notice ${mutants.length - unnoticed} of ${mutants.length} breaks.`);
