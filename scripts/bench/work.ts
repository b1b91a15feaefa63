// What is timed, and beside what. The repositories are generated into build/bench once.

import { join } from "node:path";
import { exists, remove } from "../../lib/runtime/files.ts";
import { BINARY, bundle, compileForHere } from "../build.ts";
import { must, npmProgram, ROOT } from "../programs.ts";
import { generateAnchors, writeModules } from "./anchors.ts";
import { generateHistory, generateStaged } from "./commits.ts";
import { EDITED, editOf } from "./editor.ts";
import { generateLedger } from "./ledger.ts";
import type { Job } from "./measure.ts";
import { generatePlan } from "./plan.ts";
import { GIT_ENV, newSite, type Site, writeFiller } from "./site.ts";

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

const historyOf = (scale: number): Promise<string> =>
  generated(`range-${scale}`, (site) => generateHistory(site, 10_000 * scale));

const ANSWER = JSON.stringify({ reviewer: "generated", report: "Generated text.", requested_edits: [] });
const REVIEW = [
  "run",
  "validations",
  "--jobs",
  "4",
  "--reviewer-command",
  JSON.stringify(["sh", "-c", `cat >/dev/null; echo '${ANSWER}'`]),
];

export async function reachJob(scale: number): Promise<Job> {
  const dir = await generated(`reach-${scale}`, async (site) => {
    writeModules(site, 250 * scale, true);
    writeFiller(site, (10_000 - 250 * 3 - 75) * scale);
    await site.commitAll();
    await must("sh", ["-c", 'cd "$0" && "$@"', site.dir, BINARY, ...REVIEW], GIT_ENV);
    await commitWork(site);
  });
  return { dir, argv: [BINARY, "check"], says: `${250 * scale} anchors; no findings` };
}

const jsonBaseline = async (): Promise<Job> => ({ dir: (await anchorsJob(1)).dir, argv: await compiled("json") });

async function unreviewed(anchors: number): Promise<Job> {
  const dir = await generated(`run-${anchors}`, async (site) => {
    writeModules(site, anchors);
    await commitWork(site);
  });
  return { dir, argv: [BINARY, ...REVIEW], prepare: () => remove(join(dir, "validations")) };
}

const afterStatus = async (): Promise<
  Job["argv"]
> => ["sh", "-c", '"$0"; git status --porcelain', ...await compiled("empty")];

/** One rule with one function: all that it costs is loading the grammar. */
async function firstParse(): Promise<Job> {
  const dir = await generated("one-parse", async (site) => {
    site.write("spec.md", "{anchor}`a` A rule.\n");
    site.write("a.ts", "// {anchor}`a`\nfunction a() {}\n");
    await commitWork(site);
  });
  return { dir, argv: [BINARY, "check", "--only", "validations", "--no-cache"], says: "1 anchor", status: 1 };
}

const AS_GIT_COMMITS = `export GIT_INDEX_FILE=.git/index GIT_EDITOR=:
  .git/hooks/pre-commit; .git/hooks/prepare-commit-msg .git/message message; .git/hooks/commit-msg .git/message`;
const GIT_RANGE = "HEAD~2920..HEAD";
const REQUEST = [BINARY, "check", "--range", "main..topic"] as const;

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

export const WORK: Record<string, Work> = {
  hooks: {
    title: "all hooks for one commit, gates only, 10,000 files",
    job: async (scale) => {
      const dir = await generated(`hooks-${scale}`, (site) => generateStaged(site, 10_000 * scale));
      remove(join(dir, ".git/hooks"));
      await must("sh", ["-c", 'cd "$0" && "$1" init --hooks', dir, BINARY], GIT_ENV);
      return { dir, argv: ["sh", "-ec", AS_GIT_COMMITS], says: "1 commit; no findings" };
    },
    baselines: [["an empty program", 4, () => compiled("empty")]],
  },
  message: {
    title: "`check --message`, 3 bound gates, 10,000 files",
    job: async (scale) => ({
      dir: await generated(`message-${scale}`, (site) => generateStaged(site, 10_000 * scale)),
      argv: [BINARY, "check", "--message", ".git/message"],
      says: "1 commit; no findings",
    }),
    baselines: [["an empty program", 2, () => compiled("empty")], ["commitlint", 1 / 9, commitlint], [
      "`--version`",
      null,
      () => [BINARY, "--version"],
    ]],
  },
  range: {
    title: "`check --range`, 10,000 commits, bound tokens",
    job: async (scale) => ({
      dir: await historyOf(scale),
      argv: [BINARY, "check", "--range", "base..HEAD"],
      says: `${10_000 * scale} commits; no findings`,
    }),
    baselines: [["`git log --raw --no-abbrev`", 2.5, () => ["git", "log", "--raw", "--no-abbrev", "base..HEAD"]]],
  },
  merges: {
    title: "12,000 commits of git/git, with its merges",
    needs: "GIT_CLONE",
    job: () => {
      const argv = [BINARY, "check", "--only", "verdicts", "--gate", "standards", "--range", GIT_RANGE] as const;
      return Promise.resolve({ dir: Deno.env.get("GIT_CLONE") ?? "", argv, says: "verdict_missing", status: 1 });
    },
    baselines: [["`git log --remerge-diff --raw`", 1.5, () => ["git", "log", "--remerge-diff", "--raw", GIT_RANGE]]],
    grows: false,
  },
  blame: {
    title: "`blame` of git/git's diff.c",
    needs: "GIT_CLONE",
    job: () => Promise.resolve({ dir: Deno.env.get("GIT_CLONE") ?? "", argv: [BINARY, "blame", "diff.c"] }),
    baselines: [["`git blame`", 2, () => ["git", "blame", "diff.c"]]],
    grows: false,
  },
  "blame-short": {
    title: "`blame` of a one-line file, among those 10,000 commits",
    job: async () => ({ dir: await historyOf(1), argv: [BINARY, "blame", "code/d0/f0.txt"] }),
    baselines: [["`git blame`", 2, () => ["git", "blame", "code/d0/f0.txt"]]],
    grows: false,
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
    baselines: [["read and parse the JSON", 2, () => compiled("json")], [
      "an empty program, then `git status`",
      null,
      afterStatus,
    ]],
  },
  cold: {
    title: "the same, cold",
    job: async (scale) => cold(await anchorsJob(scale)),
    baselines: [["read and parse the JSON", 6, () => compiled("json")], [
      "a check of one TypeScript function",
      null,
      firstParse,
    ]],
  },
  reach: {
    title: "250 anchors in today's record format, with reach, warm",
    job: reachJob,
    baselines: [["read and parse the 18 MB of JSON", 2, jsonBaseline]],
  },
  "reach-cold": {
    title: "the same, cold",
    job: async (scale) => cold(await reachJob(scale)),
    baselines: [["read and parse the 18 MB of JSON", 6, jsonBaseline]],
  },
  edit: {
    title: "an agent's hook after an edit to a reviewed function there",
    job: async (scale) => {
      const { dir } = await reachJob(scale);
      const path = join(dir, EDITED);
      const text = Deno.readTextFileSync(path);
      const call = JSON.stringify({ hook_event_name: "PostToolUse", tool_input: { file_path: EDITED } });
      return {
        dir,
        argv: ["sh", "-c", 'echo "$0" | countersign hook claude >&2', call],
        says: "touched 1 reviewed rule",
        prepare: () => Deno.writeTextFileSync(path, editOf(text, Date.now())),
        restore: () => Deno.writeTextFileSync(path, text),
      };
    },
    baselines: [["an empty program", 4, () => compiled("empty")]],
    grows: false,
  },
  run: {
    title: "`run validations`, 300 anchors",
    job: () => unreviewed(300),
    baselines: [["30 anchors", 11, () => unreviewed(30)]],
    grows: false,
  },
  plan: {
    title: "1,200 plan records, warm",
    job: planJob,
    baselines: [["read and parse the YAML", 1, () => compiled("yaml")]],
  },
  "plan-cold": {
    title: "the same, cold",
    job: async (scale) => cold(await planJob(scale)),
    baselines: [["read and parse the YAML", 2, () => compiled("yaml")]],
  },
};
