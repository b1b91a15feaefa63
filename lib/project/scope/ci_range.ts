// `--range auto`: the commits that a GitHub Actions or GitLab CI run is about.

import * as z from "zod/mini";
import { FETCH_THE_REST } from "../../git/range.ts";
import type { Repository } from "../../git/repository.ts";
import { tryGit } from "../../git/run.ts";
import { causeOf, Refusal } from "../../runtime/refusal.ts";
import { parseJson } from "../../text/json.ts";
import { parseShape } from "../../text/shape.ts";
import { shortId } from "../../text/wording.ts";

type Environment = Readonly<Record<string, string | undefined>>;

interface Found {
  readonly base: string | null;
  readonly tip: string;
  readonly why: string;
}

const text = z.nullish(z.string());
const end = z.object({ sha: z.string(), ref: text });
const eventSchema = z.object({
  pull_request: z.nullish(z.object({ base: end, head: z.optional(end) })),
  merge_group: z.nullish(z.object({ base_sha: z.string(), head_sha: z.string() })),
  before: text,
  after: text,
  ref: text,
  repository: z.nullish(z.object({ default_branch: text })),
});

const ASK = "pass the range, as in --range origin/main..HEAD";

async function fetched(repository: Repository, name: string): Promise<string> {
  const commit = await repository.commitOf(name);
  if (commit) return commit;
  throw new Refusal(`--range auto needs the commit ${name}, which is not in this clone; ${FETCH_THE_REST}`);
}

async function branchTip(repository: Repository, name: string | null | undefined): Promise<string | null> {
  if (!name) return null;
  return await repository.commitOf(`refs/remotes/origin/${name}`) ?? await repository.commitOf(`refs/heads/${name}`);
}

const isAncestor = async (repository: Repository, older: string, newer: string): Promise<boolean> =>
  (await tryGit(repository.top, ["merge-base", "--is-ancestor", older, newer])).code === 0;

async function ofPush(
  repository: Repository,
  before: string,
  after: string,
  branch: string | undefined,
  main: string | undefined,
): Promise<Found> {
  const tip = await fetched(repository, after);
  const previous = await repository.commitOf(before);
  if (previous && await isAncestor(repository, previous, tip)) return { base: previous, tip, why: "the push" };
  const why = /^0*$/.test(before) ? "a new branch" : "a force push";
  // The default branch already is this commit; against itself, nothing would be judged.
  if (branch !== undefined && branch === main) return { base: null, tip, why: `${why} of the default branch` };
  const base = await branchTip(repository, main);
  if (base) return { base, tip, why: `${why}, against ${main}` };
  throw new Refusal(
    `--range auto judges ${why} against the default branch, which is not in this clone; ${FETCH_THE_REST}, or ${ASK}`,
  );
}

async function eventIn(path: string): Promise<z.output<typeof eventSchema>> {
  const json = await Deno.readTextFile(path).then(parseJson, (error) => ({ fault: causeOf(error) }));
  const event = "fault" in json ? json : parseShape(eventSchema, json.value);
  if ("value" in event) return event.value;
  throw new Refusal(`--range auto cannot read the event in GITHUB_EVENT_PATH (${event.fault}); ${ASK}`);
}

async function ofGitHub(repository: Repository, env: Environment): Promise<Found> {
  const event = await eventIn(env.GITHUB_EVENT_PATH ?? "");
  const { pull_request: pull, merge_group: queue, before, after } = event;
  if (queue) {
    return {
      base: await fetched(repository, queue.base_sha),
      tip: await fetched(repository, queue.head_sha),
      why: "the merge queue",
    };
  }
  if (pull) {
    const [recorded, tip] = [
      await fetched(repository, pull.base.sha),
      await fetched(repository, pull.head?.sha ?? "HEAD"),
    ];
    // The event can be older than the branch, and the newest rules apply.
    const latest = await branchTip(repository, pull.base.ref);
    const moved = latest && await isAncestor(repository, recorded, latest) &&
      !await isAncestor(repository, tip, latest);
    return { base: moved ? latest : recorded, tip, why: "the pull request" };
  }
  if (!before || !after) throw new Refusal(`--range auto finds no range in a ${env.GITHUB_EVENT_NAME} event; ${ASK}`);
  if (/^0+$/.test(after)) {
    return { base: await fetched(repository, "HEAD"), tip: await fetched(repository, "HEAD"), why: "a deleted branch" };
  }
  const branch = (event.ref ?? env.GITHUB_REF)?.replace("refs/heads/", "");
  return ofPush(repository, before, after, branch, event.repository?.default_branch ?? undefined);
}

async function ofGitLab(repository: Repository, env: Environment): Promise<Found> {
  const { CI_MERGE_REQUEST_TARGET_BRANCH_NAME: target, CI_MERGE_REQUEST_DIFF_BASE_SHA: forkPoint } = env;
  const after = env.CI_COMMIT_SHA || "HEAD";
  if (!target && !forkPoint) {
    return ofPush(
      repository,
      env.CI_COMMIT_BEFORE_SHA ?? "",
      after,
      env.CI_COMMIT_BRANCH ?? env.CI_COMMIT_REF_NAME,
      env.CI_DEFAULT_BRANCH,
    );
  }
  const tip = await fetched(repository, env.CI_MERGE_REQUEST_SOURCE_BRANCH_SHA || after);
  const base = await repository.commitOf(env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA ?? "") ??
    await branchTip(repository, target);
  if (base) return { base, tip, why: "the merge request" };
  // The rules at the fork point may be older than the target's, which would let a branch start from before a gate.
  if (target) {
    throw new Refusal(`--range auto needs the target branch for its rules; run \`git fetch origin ${target}\` first`);
  }
  return { base: await fetched(repository, forkPoint ?? ""), tip, why: "the merge request, from where it forked" };
}

export async function ciRange(repository: Repository, env: Environment): Promise<{ range: string; note: string }> {
  const source = env.GITHUB_ACTIONS || env.GITHUB_EVENT_PATH ? ofGitHub : env.GITLAB_CI ? ofGitLab : null;
  if (!source) throw new Refusal(`--range auto works in GitHub Actions and GitLab CI; here, ${ASK}`);
  const { base, tip, why } = await source(repository, env);
  const shown = base ? `${shortId(base)}..${shortId(tip)}` : `all history of ${shortId(tip)}`;
  return { range: base ? `${base}..${tip}` : tip, note: `the range is ${shown} (${why})` };
}
