// Times the binary beside each baseline, and prints the tables of docs/performance.md. Arguments choose rows by name;
// with `growth` among them, each is also timed at ten times the size.

import { cpus } from "node:os";
import { join } from "node:path";
import { BINARY } from "../build.ts";
import { typeInto } from "./editor.ts";
import { timeCiJobs } from "./ledger_rows.ts";
import { type Job, medians, peakMegabytes } from "./measure.ts";
import { firstScreen, generateAudited } from "./report.ts";
import { generated, HOME, type Work } from "./row.ts";
import { firstParse, reachJob } from "./rule_rows.ts";
import { WORK } from "./work.ts";

const ROUNDS = Number(Deno.env.get("ROUNDS") ?? 5);
const NAMES = [...Object.keys(WORK), "ci", "editor", "report"];

const row = (...cells: string[]): string => `| ${cells.join(" | ")} |`;
const ms = (time: number): string => `${Math.round(time)} ms`;
const times = (ratio: number): string => ratio < 0.2 ? `${(1 / ratio).toFixed(1)}x faster` : `${ratio.toFixed(1)}x`;
const met = (held: boolean): string => held ? "met" : "**missed**";

const named = Deno.args.filter((name) => name !== "growth");
const unknown = named.find((name) => !NAMES.includes(name));
if (unknown) throw new Error(`no row is called ${unknown}; there are ${NAMES.join(", ")}`);
const chosen = (name: string): boolean => named.length === 0 || named.includes(name);

function printRatio(
  name: string,
  title: string,
  ours: number,
  label: string,
  theirs: number,
  goal: number | null,
): void {
  const verdict = goal === null ? ["a floor", ""] : [times(goal), met(ours / theirs <= goal)];
  console.log(
    row(name, title, ms(ours), label, ms(theirs), times(ours / theirs), ...verdict),
  );
}

/** Prints its rows, and returns a line on its memory and its growth. */
async function measure(name: string, { title, job, baselines, grows = true }: Work): Promise<string> {
  const usual = await job(1);
  const large = grows && Deno.args.includes("growth") ? [await job(10)] : [];
  const others: Job[] = [];
  for (const [, , make] of baselines) {
    const baseline = await make();
    others.push("dir" in baseline ? baseline : { dir: usual.dir, argv: baseline });
  }
  const [ours = NaN, ...theirs] = medians([usual, ...others, ...large], ROUNDS);
  for (const [index, [label, goal]] of baselines.entries()) {
    printRatio(name, title, ours, label, theirs[index] ?? NaN, goal);
  }
  const grown = large.map((one) =>
    `; at ten times the size, ${times((theirs.at(-1) ?? NaN) / ours)} and ${Math.round(peakMegabytes(one))} MB`
  );
  return `${name}: ${Math.round(peakMegabytes(usual))} MB${grown.join("")}`;
}

console.log(`${cpus().length} cores of ${cpus()[0]?.model}\n`);
console.log(row("Row", "Work", "Time", "Baseline", "Its time", "Ratio", "Goal", ""));
console.log(row(...Array(8).fill("---")));
const remarks: string[] = [];
for (const [name, work] of Object.entries(WORK).filter(([name]) => chosen(name))) {
  if (work.needs && !Deno.env.get(work.needs)) remarks.push(`${name}: skipped, since ${work.needs} is not set`);
  else remarks.push(await measure(name, work));
}
if (chosen("ci")) {
  const [full = NaN, empty = NaN] = await timeCiJobs(Math.min(ROUNDS, 3));
  printRatio(
    "ci",
    "`ci review` and `ci sign` for one request, with that ledger, cold",
    full,
    "an empty ledger",
    empty,
    1.5,
  );
}
if (chosen("editor")) {
  const job = await reachJob(1);
  const [check = NaN] = medians([await firstParse()], ROUNDS);
  const { time, memory } = await typeInto(job.dir);
  printRatio("editor", "from an edit to its diagnostics there", time, "a check of one TypeScript function", check, 0.3);
  remarks.push(`editor: ${memory.join(", ")} MB after each fifth of the edits`);
}
if (chosen("report")) {
  const [dir, page] = [await generated("report", generateAudited), join(HOME, "audit.html")];
  const [written = NaN] = medians([{ dir, argv: [BINARY, "report", "--range", "HEAD", "--output", page] }], 3);
  const [size, shown] = [(Deno.statSync(page).size / 1e6).toFixed(1), await firstScreen(page, ROUNDS)];
  remarks.push(`report: ${size} MB, written in ${ms(written)}; first screen after ${ms(shown)}`);
}
console.log(`\n${remarks.join("\n")}`);
