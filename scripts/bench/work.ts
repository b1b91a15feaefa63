// What is timed, and beside what.

import { join } from "node:path";
import { remove } from "../../lib/runtime/files.ts";
import { BINARY } from "../build.ts";
import { must, npmProgram } from "../programs.ts";
import { generateHistory, generateStaged } from "./commits.ts";
import { LEDGER_ROWS } from "./ledger_rows.ts";
import type { Job } from "./measure.ts";
import { generatePlan } from "./plan.ts";
import { afterEmpty, cold, commitWork, compiled, generated, HOME, type Work } from "./row.ts";
import { RULE_ROWS } from "./rule_rows.ts";
import { GIT_ENV } from "./site.ts";

async function commitlint(): Promise<Job["argv"]> {
  const config = join(HOME, "commitlint.json");
  Deno.writeTextFileSync(config, JSON.stringify({ rules: { "trailer-exists": [2, "always", "Reviewed-standards:"] } }));
  return [await npmProgram("@commitlint/cli", "21.3.0", "commitlint"), "--config", config, "--edit", ".git/message"];
}

async function planJob(scale: number): Promise<Job> {
  const dir = await generated(`plan-${scale}`, async (site) => {
    await generatePlan(site, 1200 * scale);
    await commitWork(site);
  });
  return { dir, argv: [BINARY, "check"], says: `${50 * scale} intents; no findings` };
}

const historyOf = (scale: number): Promise<string> =>
  generated(`range-${scale}`, (site) => generateHistory(site, 10_000 * scale));

const AS_GIT_COMMITS = `export GIT_INDEX_FILE=.git/index GIT_EDITOR=:
  .git/hooks/pre-commit; .git/hooks/prepare-commit-msg .git/message message; .git/hooks/commit-msg .git/message`;
const GIT_RANGE = "HEAD~2920..HEAD";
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
    baselines: [["an empty program, then `git blame`", 2, () => afterEmpty("git blame diff.c")]],
    grows: false,
  },
  "blame-short": {
    title: "`blame` of a one-line file, among those 10,000 commits",
    job: async (scale) => ({ dir: await historyOf(scale), argv: [BINARY, "blame", "code/d0/f0.txt"] }),
    baselines: [["an empty program, then `git blame`", 4, () => afterEmpty("git blame code/d0/f0.txt")]],
  },
  ...LEDGER_ROWS,
  ...RULE_ROWS,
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
