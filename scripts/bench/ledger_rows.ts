// The rows about a ledger of 10,000 squashed requests.

import { join } from "node:path";
import { remove } from "../../lib/runtime/files.ts";
import { lossyText } from "../../lib/text/encoding.ts";
import { BINARY } from "../build.ts";
import { ROOT } from "../programs.ts";
import { generateLedger, generateSignedCommits, KEY_FILE } from "./ledger.ts";
import { type Job, median } from "./measure.ts";
import { afterEmpty, cold, compiled, generated, type Work } from "./row.ts";

const REQUESTS = 10_000;
const SIGNED_COMMITS = 100;
const GIT_LOG = ["git", "log", "--raw", "--no-abbrev", "HEAD"] as const;
const BLAMED = "code/d0/f0.txt";

const ledgerOf = (scale: number, isEmpty = false): Promise<string> =>
  generated(`ledger-${isEmpty ? "empty" : scale}`, (site) => generateLedger(site, REQUESTS * scale, isEmpty));

async function checking(scale: number, range: string, passed: string): Promise<Job> {
  return { dir: await ledgerOf(scale), argv: [BINARY, "check", "--range", range], says: `${passed} passed` };
}

async function requestOnEmpty(): Promise<Job> {
  const argv = [BINARY, "check", "--range", "main..topic"] as const;
  return cold({ dir: await ledgerOf(1, true), argv, says: "verdict_missing", status: 1 });
}

/** Before each timing, the cache is as an audit of all but the last landing left it. */
async function oneMore(scale: number): Promise<Job> {
  const job = await checking(scale, "HEAD", `${REQUESTS * scale} changes`);
  const [cache, saved] = [join(job.dir, ".git/countersign"), join(job.dir, ".git/cache-before")];
  const run = (script: string): void => {
    const { success } = new Deno.Command("sh", { args: ["-ec", script, BINARY, cache, saved], cwd: job.dir })
      .outputSync();
    if (!success) throw new Error(`${script} failed`);
  };
  remove(cache);
  remove(saved);
  run(`ledger=refs/heads/countersign/ledger; tip=$(git rev-parse $ledger); git update-ref $ledger $tip~2
    "$0" check --range HEAD~ || true; git update-ref $ledger $tip; cp -R "$1" "$2"`);
  return { ...job, prepare: () => run('rm -rf "$1"; cp -R "$2" "$1"') };
}

async function gitVerifying(): Promise<Job> {
  const dir = await generated("signed-commits", (site) => generateSignedCommits(site, SIGNED_COMMITS));
  const argv = ["sh", "-c", "git log --format=%G? | grep -c G >&2"] as const;
  return { dir, argv, says: String(SIGNED_COMMITS), standsFor: REQUESTS / SIGNED_COMMITS };
}

/** The medians for both CI jobs: with the ledger, and with an empty one. */
export async function timeCiJobs(rounds: number): Promise<number[]> {
  const driver = ["run", "-A", "--no-check", join(ROOT, "tests/support/timed_jobs.ts")];
  const args = [...driver, KEY_FILE, String(rounds), await ledgerOf(1), await ledgerOf(1, true)];
  const { success, stdout } = await new Deno.Command(Deno.execPath(), { args, stderr: "inherit" }).output();
  if (!success) throw new Error("the CI jobs failed");
  return JSON.parse(lossyText(stdout)).map(median);
}

export const LEDGER_ROWS: Record<string, Work> = {
  audit: {
    title: "`check --range HEAD`, 10,000 squashed requests in a ledger, cold",
    job: async (scale) => cold(await checking(scale, "HEAD", `${REQUESTS * scale} changes`)),
    baselines: [
      ["`git log --raw`", 6, () => GIT_LOG],
      ["`git log --format=%G?`, for as many SSH-signed commits", 1 / 80, gitVerifying],
      ["verifying 10,000 signatures on one core", null, () => compiled("verify")],
    ],
  },
  "audit-warm": {
    title: "the same, warm, after one more landing",
    job: oneMore,
    baselines: [["`git log --raw`", 2, () => GIT_LOG]],
  },
  landings: {
    title: "`check` of the last two of those landings, cold",
    job: async (scale) => cold(await checking(scale, "HEAD~2..HEAD", "2 changes")),
    baselines: [["a request against an empty ledger", 1.5, requestOnEmpty]],
  },
  request: {
    title: "one request against that ledger, cold",
    job: async (scale) => cold(await checking(scale, "main..topic", "1 change")),
    baselines: [["against an empty ledger", 1.5, requestOnEmpty]],
  },
  "blame-ledger": {
    title: "`blame` of a short file there",
    job: async (scale) => ({ dir: await ledgerOf(scale), argv: [BINARY, "blame", BLAMED] }),
    baselines: [["an empty program, then `git blame`", 4, () => afterEmpty(`git blame ${BLAMED}`)]],
  },
};
