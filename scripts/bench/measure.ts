// Times commands side by side.

import { dirname } from "node:path";
import { lossyText } from "../../lib/text/encoding.ts";
import { BINARY } from "../build.ts";
import { GIT_ENV } from "./site.ts";

const ENV = { ...GIT_ENV, PATH: `${dirname(BINARY)}:${Deno.env.get("PATH")}` };

export interface Job {
  readonly dir: string;
  readonly argv: readonly [string, ...string[]];
  /** What it must print to stderr, so that a run that checked nothing is not taken for a fast one. */
  readonly says?: string;
  /** The exit status that it must have. Default: 0. */
  readonly status?: number;
  /** Its time is multiplied by this, where the whole of the work would take too long. */
  readonly standsFor?: number;
  /** Runs before each timing, and is not timed. */
  prepare?(): void;
  restore?(): void;
}

function run(
  { dir, argv: [program, ...args], says = "", status = 0, prepare, restore }: Job,
): { ms: number; stderr: string } {
  prepare?.();
  const start = performance.now();
  const result = new Deno.Command(program, { args, cwd: dir, env: ENV, stdout: "null" }).outputSync();
  const [ms, stderr] = [performance.now() - start, lossyText(result.stderr)];
  restore?.();
  if (result.code !== status || !stderr.includes(says)) {
    throw new Error(`${program} ${args.join(" ")} failed:\n${stderr}`);
  }
  return { ms, stderr };
}

export const median = (samples: readonly number[]): number =>
  samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? NaN;

/** Each job's median in milliseconds. They take turns, so that a busy moment slows them all. */
export function medians(jobs: readonly Job[], rounds: number): number[] {
  jobs.forEach(run);
  const samples = Array.from({ length: rounds }, () => jobs.map((job) => run(job).ms * (job.standsFor ?? 1)));
  return jobs.map((_, index) => median(samples.map((round) => round[index] ?? NaN)));
}

/** The peak resident memory of the largest process, by GNU time. */
export function peakMegabytes(job: Job): number {
  const { stderr } = run({ ...job, argv: ["/usr/bin/time", "-f", "%M", ...job.argv] });
  return Number(stderr.trim().split("\n").at(-1)) * 1024 / 1e6;
}
