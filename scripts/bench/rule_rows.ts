// The rows about rules.

import { join } from "node:path";
import { remove } from "../../lib/runtime/files.ts";
import { BINARY } from "../build.ts";
import { must } from "../programs.ts";
import { generateAnchors, writeModules } from "./anchors.ts";
import { EDITED, editOf } from "./editor.ts";
import type { Job } from "./measure.ts";
import { afterEmpty, cold, commitWork, compiled, generated, type Work } from "./row.ts";
import { GIT_ENV, writeFiller } from "./site.ts";

async function anchorsJob(scale: number): Promise<Job> {
  const dir = await generated(`anchors-${scale}`, async (site) => {
    await generateAnchors(site, 250 * scale, 72_000);
    writeFiller(site, (10_000 - 250 * 3 - 75) * scale);
    await commitWork(site);
  });
  return { dir, argv: [BINARY, "check"], says: `${250 * scale} anchors; no findings` };
}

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

const afterStatus = () => afterEmpty("git status --porcelain");

/** One rule with one function: all that it costs is loading the grammar. */
export async function firstParse(): Promise<Job> {
  const dir = await generated("one-parse", async (site) => {
    site.write("spec.md", "{anchor}`a` A rule.\n");
    site.write("a.ts", "// {anchor}`a`\nfunction a() {}\n");
    await commitWork(site);
  });
  return { dir, argv: [BINARY, "check", "--only", "validations", "--no-cache"], says: "1 anchor", status: 1 };
}

/** A project that uses OpenFastTrace, with every rule reviewed. */
async function realJob(): Promise<Job> {
  const dir = await generated("real-rules", async (site) => {
    await site.git(["pull", "-q", Deno.env.get("ANKAIOS_CLONE") ?? "", "HEAD"]);
    site.write("countersign.yaml", "validations: { formats: [openfasttrace] }\n");
    await site.commitAll();
    // Its own faults keep the run from ending with 0.
    await must("sh", ["-c", 'cd "$0" && "$@" 2>/dev/null; [ $? = 1 ]', site.dir, BINARY, ...REVIEW], GIT_ENV);
    await commitWork(site);
  });
  return { dir, argv: [BINARY, "check"], says: "anchors; ", status: 1 };
}

/** Ten times this is 57 MB. */
async function resultsJob(scale: number): Promise<Job> {
  const dir = await generated(`results-${scale}`, async (site) => {
    const numbers = (count: number): number[] => [...Array(count).keys()];
    site.write("spec.md", numbers(250 * scale).map((n) => `{anchor}\`r.n${n}\` A rule.\n\n`).join(""));
    site.write(
      "test_a.py",
      numbers(250 * scale).map((n) => `# {test}\`r.n${n}\`\ndef test_f${n}():\n    assert 1\n`).join(""),
    );
    await commitWork(site);
    const cases = numbers(84_000 * scale).map((n) =>
      `<testcase classname="test_a" name="test_f${n}" time="0.001000000"/>\n`
    );
    site.write(".git/results.xml", `<testsuite name="pytest">${cases.join("")}</testsuite>`);
  });
  // Each rule lacks a site and a review, and has no finding about its test.
  return {
    dir,
    argv: [BINARY, "check", "--test-results", ".git/results.xml"],
    says: `; ${500 * scale} errors`,
    status: 1,
  };
}

export const RULE_ROWS: Record<string, Work> = {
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
    baselines: [["read and parse the 18 MB of JSON", 10, jsonBaseline]],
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
    baselines: [["a check of one TypeScript function", 1.2, firstParse]],
  },
  run: {
    title: "`run validations`, 300 anchors",
    job: () => unreviewed(300),
    baselines: [["30 anchors", 11, () => unreviewed(30)]],
    grows: false,
  },
  real: {
    title: "eclipse-ankaios/ankaios with every rule reviewed, warm",
    needs: "ANKAIOS_CLONE",
    job: realJob,
    baselines: [["an empty program, then `git status`", 6, afterStatus]],
    grows: false,
  },
  results: {
    title: "`--test-results` with 5.7 MB, for 250 tests",
    job: resultsJob,
    baselines: [["an empty program", null, () => compiled("empty")]],
  },
};
