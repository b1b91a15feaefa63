// Times the binary beside each baseline, and prints the table of docs/performance.md. Arguments choose the work by name.
// The repositories are generated into build/bench once; delete that folder to make them again.

import { cpus } from "node:os";
import { join } from "node:path";
import { exists, remove } from "../../lib/runtime/files.ts";
import { BINARY, bundle, compileForHere } from "../build.ts";
import { npmProgram, ROOT } from "../programs.ts";
import { generateAnchors } from "./anchors.ts";
import { generateHistory, generateStaged } from "./commits.ts";
import { generateLedger } from "./ledger.ts";
import { type Job, medians, peakMegabytes } from "./measure.ts";
import { generatePlan } from "./plan.ts";
import { firstScreen, generateAudited } from "./report.ts";
import { newSite, type Site, writeFiller } from "./site.ts";

const HOME = join(ROOT, "build/bench");
const ROUNDS = Number(Deno.env.get("ROUNDS") ?? 15);

async function generated(name: string, generate: (site: Site) => Promise<unknown>): Promise<string> {
  const dir = join(HOME, name);
  if (exists(join(dir, ".git/generated"))) return dir;
  console.error(`Generating ${name}`);
  remove(dir);
  const site = await newSite(dir);
  await generate(site);
  site.write(".git/generated", "");
  return dir;
}

async function compiled(name: string): Promise<[string]> {
  const program = join(HOME, name);
  await compileForHere(await bundle(`scripts/bench/baselines/${name}.ts`, `baseline-${name}`), program);
  return [program];
}

async function commitlint(): Promise<Job["argv"]> {
  const config = join(HOME, "commitlint.json");
  Deno.writeTextFileSync(config, JSON.stringify({ rules: { "trailer-exists": [2, "always", "Reviewed-standards:"] } }));
  return [await npmProgram("@commitlint/cli", "21.3.0", "commitlint"), "--config", config, "--edit", ".git/message"];
}

async function commitWork(site: Site): Promise<void> {
  await site.commitAll();
  await site.git(["commit", "-q", "--allow-empty", "-m", "So that HEAD is of an ordinary size"]);
}

async function anchorsJob(scale: number): Promise<Job> {
  const dir = await generated(`anchors-${scale}`, async (site) => {
    await generateAnchors(site, 250 * scale, 72_000);
    writeFiller(site, (10_000 - 250 * 3 - 75) * scale);
    await commitWork(site);
  });
  return { dir, argv: [BINARY, "check"], says: `${250 * scale} anchors; no findings` };
}

async function planJob(scale: number): Promise<Job> {
  const dir = await generated(`plan-${scale}`, async (site) => {
    await generatePlan(site, 1200 * scale);
    await commitWork(site);
  });
  return { dir, argv: [BINARY, "check"], says: `${50 * scale} intents; no findings` };
}

const cold = (job: Job): Job => ({ ...job, prepare: () => remove(join(job.dir, ".git/countersign")) });

const ledgerOf = (requests: number, isEmpty = false): Promise<string> =>
  generated(`ledger-${isEmpty ? "empty" : requests}`, (site) => generateLedger(site, requests, isEmpty));

const REQUEST = [BINARY, "check", "--range", "main..topic"] as const;

interface Work {
  readonly title: string;
  job(scale: number): Promise<Job>;
  /** Each with the most that our time may be, as a multiple of its own. */
  readonly baselines: readonly (readonly [string, number, () => Promise<Job["argv"] | Job> | Job["argv"]])[];
  /** False for work that has a goal for its memory, and none at ten times the size. */
  readonly grows?: boolean;
}

const WORK: Record<string, Work> = {
  message: {
    title: "`check --message`, 3 bound gates, 10,000 files",
    job: async (scale) => ({
      dir: await generated(`message-${scale}`, (site) => generateStaged(site, 10_000 * scale)),
      argv: [BINARY, "check", "--message", ".git/message"],
      says: "1 commit; no findings",
    }),
    baselines: [["an empty program", 2.5, () => compiled("empty")], ["commitlint", 1 / 8, commitlint]],
  },
  range: {
    title: "`check --range`, 10,000 commits, bound tokens",
    job: async (scale) => ({
      dir: await generated(`range-${scale}`, (site) => generateHistory(site, 10_000 * scale)),
      argv: [BINARY, "check", "--range", "base..HEAD"],
      says: `${10_000 * scale} commits; no findings`,
    }),
    baselines: [["`git log --raw --no-abbrev`", 3, () => ["git", "log", "--raw", "--no-abbrev", "base..HEAD"]]],
  },
  audit: {
    title: "`check --range HEAD`, 10,000 squashed requests in a ledger, cold",
    job: async (scale) =>
      cold({
        dir: await ledgerOf(10_000 * scale),
        argv: [BINARY, "check", "--range", "HEAD"],
        says: `${10_000 * scale} changes passed`,
      }),
    baselines: [["`git log --raw --no-abbrev`", 6, () => ["git", "log", "--raw", "--no-abbrev", "HEAD"]]],
    grows: false,
  },
  request: {
    title: "one request against that ledger, warm",
    job: async (scale) => ({ dir: await ledgerOf(10_000 * scale), argv: REQUEST, says: "1 change passed" }),
    baselines: [[
      "against an empty ledger",
      2,
      async () => ({ dir: await ledgerOf(10_000, true), argv: REQUEST, says: "verdict_missing", status: 1 }),
    ]],
    grows: false,
  },
  warm: {
    title: "250 anchors, 18 MB of records, 10,000 files, warm",
    job: anchorsJob,
    baselines: [["read and parse the JSON", 2.5, () => compiled("json")]],
  },
  cold: {
    title: "the same, cold",
    job: async (scale) => cold(await anchorsJob(scale)),
    baselines: [["read and parse the JSON", 6, () => compiled("json")]],
  },
  plan: {
    title: "1,200 plan records, warm",
    job: planJob,
    baselines: [["read and parse the YAML", 1.5, () => compiled("yaml")]],
  },
  "plan-cold": {
    title: "the same, cold",
    job: async (scale) => cold(await planJob(scale)),
    baselines: [["read and parse the YAML", 1.5, () => compiled("yaml")]],
  },
};

const row = (...cells: string[]): string => `| ${cells.join(" | ")} |`;
const ms = (time: number): string => `${Math.round(time)} ms`;
const times = (ratio: number): string => ratio < 0.5 ? `${(1 / ratio).toFixed(1)}x faster` : `${ratio.toFixed(1)}x`;
const met = (held: boolean): string => held ? "met" : "**missed**";

const chosen = (name: string): boolean => Deno.args.length === 0 || Deno.args.includes(name);

const ratios = [row("Work", "Time", "Baseline", "Its time", "Ratio", "Goal", ""), row(...Array(7).fill("---"))];
const memories: string[] = [];
const growth = [
  row("At ten times the size", "Time", "Ratio", "Memory", "Goal: 11x, 512 MB"),
  row(...Array(5).fill("---")),
];
for (const [name, { title, job, baselines, grows = true }] of Object.entries(WORK)) {
  if (!chosen(name)) continue;
  const [usual, large] = [await job(1), await job(grows ? 10 : 1)];
  const others: Job[] = [];
  for (const [, , make] of baselines) {
    const baseline = await make();
    others.push("dir" in baseline ? baseline : { dir: usual.dir, argv: baseline });
  }
  const [ours = NaN, grown = NaN, ...theirs] = medians([usual, large, ...others], ROUNDS);
  for (const [index, [label, goal]] of baselines.entries()) {
    const [time = NaN] = theirs.slice(index);
    ratios.push(row(title, ms(ours), label, ms(time), times(ours / time), times(goal), met(ours / time <= goal)));
  }
  const memory = peakMegabytes(large);
  if (!grows) memories.push(`${name}: ${Math.round(memory)} MB; the goal of 512 MB is ${met(memory < 512)}`);
  else {growth.push(
      row(name, ms(grown), times(grown / ours), `${Math.round(memory)} MB`, met(grown <= 11 * ours && memory < 512)),
    );}
}
console.log(
  `${cpus().length} cores of ${cpus()[0]?.model}\n\n${ratios.join("\n")}\n\n${growth.join("\n")}\n\n${
    memories.join("\n")
  }`,
);

if (chosen("report")) {
  const [dir, page] = [await generated("report", generateAudited), join(HOME, "audit.html")];
  const [written = NaN] = medians([{ dir, argv: [BINARY, "report", "--range", "HEAD", "--output", page] }], 3);
  const [size, shown] = [(Deno.statSync(page).size / 1e6).toFixed(1), await firstScreen(page, ROUNDS)];
  console.log(`\nThe report: ${size} MB, written in ${ms(written)}; first screen after ${ms(shown)}`);
}
