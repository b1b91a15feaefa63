// Which tests to run against a broken condition, and in what order.

import { grouped } from "../../lib/runtime/grouped.ts";

export interface Reaching {
  readonly file: string;
  readonly name: string;
  readonly milliseconds: number;
  /** Those that hold at some point of the test. */
  readonly conditions: ReadonlySet<string>;
}

export interface Batch {
  readonly file: string;
  readonly names: readonly string[];
  readonly milliseconds: number;
}

/** For one condition. Some hold in every test, and a break that none notices would otherwise cost the whole suite. */
const BUDGET_MILLISECONDS = 1000 * Number(Deno.env.get("SECONDS_EACH") ?? 60);
const START_MILLISECONDS = 1500;

/** Each line of the log is a test's name, a tab, and then a condition that held or the time that the test took. */
export function testsIn(file: string, log: string): Reaching[] {
  const lines = log.split("\n").filter((line) => line !== "").map((line) => line.split("\t"));
  return [...grouped(lines, ([name = ""]) => [name])].map(([name, own]) => {
    const values = own.map(([, value = ""]) => value);
    const milliseconds = Number(values.find((value) => /^\d+$/.test(value)) ?? 0);
    return { file, name, milliseconds, conditions: new Set(values) };
  });
}

/** The quickest tests, as many as the budget allows, in one run for each file. */
export function batchesFor(reaching: readonly Reaching[]): Batch[] {
  const chosen: Reaching[] = [];
  let spent = 0;
  for (const test of reaching.toSorted((a, b) => a.milliseconds - b.milliseconds)) {
    if (spent > BUDGET_MILLISECONDS) break;
    spent += test.milliseconds + (chosen.some(({ file }) => file === test.file) ? 0 : START_MILLISECONDS);
    chosen.push(test);
  }
  const batches = [...grouped(chosen, ({ file }) => [file])].map(([file, tests]) => ({
    file,
    names: tests.map(({ name }) => name),
    milliseconds: tests.reduce((sum, { milliseconds }) => sum + milliseconds, START_MILLISECONDS),
  }));
  return batches.sort((a, b) => a.milliseconds / a.names.length - b.milliseconds / b.names.length);
}
