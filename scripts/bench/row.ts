// What a row of the benchmark is made of. The repositories are generated into build/bench once.

import { join } from "node:path";
import { exists, remove } from "../../lib/runtime/files.ts";
import { memoized } from "../../lib/runtime/memoized.ts";
import { bundle, compileForHere } from "../build.ts";
import { ROOT } from "../programs.ts";
import type { Job } from "./measure.ts";
import { newSite, type Site } from "./site.ts";

export const HOME = join(ROOT, "build/bench");

export async function generated(name: string, generate: (site: Site) => Promise<unknown>): Promise<string> {
  const dir = join(HOME, name);
  if (exists(join(dir, ".git/generated"))) return dir;
  console.error(`Generating ${name}`);
  remove(dir);
  const site = await newSite(dir);
  await generate(site);
  site.write(".git/generated", "");
  return dir;
}

export const compiled = memoized(async (name: string): Promise<[string]> => {
  const program = join(HOME, name);
  await compileForHere(await bundle(`scripts/bench/baselines/${name}.ts`, `baseline-${name}`), program);
  return [program];
});

export async function commitWork(site: Site): Promise<void> {
  await site.commitAll();
  await site.git(["commit", "-q", "--allow-empty", "-m", "So that HEAD is of an ordinary size"]);
}

export const cold = (job: Job): Job => ({ ...job, prepare: () => remove(join(job.dir, ".git/countersign")) });

export interface Work {
  readonly title: string;
  job(scale: number): Promise<Job>;
  /** Each with the most that our time may be, as a multiple of its own. One without is a floor. */
  readonly baselines: readonly (readonly [string, number | null, () => Promise<Job["argv"] | Job> | Job["argv"]])[];
  /** False for work that has a goal for its memory, and none at ten times the size. */
  readonly grows?: boolean;
  /** The variable that names a repository which is not generated. */
  readonly needs?: string;
}

/** The empty program, and then a command: all that any program must spend to learn what that command tells. */
export async function afterEmpty(command: string): Promise<Job["argv"]> {
  return ["sh", "-c", `"$0"; ${command}`, ...await compiled("empty")];
}
