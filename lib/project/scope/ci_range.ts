// `--range auto`: the commits that a GitHub Actions or GitLab CI run is about.

import * as z from "zod/mini";
import type { RequestFacts } from "../../checks/check.ts";
import { nameOfAccount } from "../../coverage/people.ts";
import { isAncestor } from "../../git/history/ancestry.ts";
import { commitOfRef } from "../../git/refs.ts";
import { FETCH_THE_BRANCHES, FETCH_THE_REST } from "../../git/remedies.ts";
import type { Repository } from "../../git/repository.ts";
import { causeOf, Refusal } from "../../runtime/refusal.ts";
import type { Environment } from "../../runtime/shell.ts";
import { parseJson } from "../../text/json.ts";
import { parseShape } from "../../text/shape.ts";
import { shortId } from "../../text/wording.ts";
import { HeadIsGone } from "./head_is_gone.ts";

interface Found {
  readonly base: string | null;
  readonly tip: string;
  /** A commit whose ancestors are left out as well. */
  readonly landed?: string | null;
  readonly why: string;
  /** The one that it is on, or a request's target. */
  readonly branch?: string;
  readonly request?: RequestFacts;
}

const text = z.nullish(z.string());
const end = z.object({ sha: z.string(), ref: text });
const account = z.catch(z.nullish(z.object({ login: z.string(), id: z.int() })), null);
const eventSchema = z.object({
  action: text,
  sender: account,
  pull_request: z.nullish(
    z.object({
      number: z.optional(z.int()),
      state: text,
      title: text,
      body: text,
      user: account,
      base: end,
      head: z.optional(end),
    }),
  ),
  merge_group: z.nullish(z.object({ base_sha: z.string(), head_sha: z.string(), base_ref: text })),
  before: text,
  after: text,
  ref: text,
  repository: z.nullish(z.object({ default_branch: text })),
});

const ASK = "pass the range, as in --range origin/main..HEAD";

async function fetched(repository: Repository, name: string): Promise<string> {
  const commit = await repository.commitOf(name);
  if (commit) return commit;
  const fetch = repository.shallow ? FETCH_THE_REST : `fetch it with \`git fetch origin ${name}\``;
  throw new Refusal(`--range auto needs the commit ${name}, which is not in this clone; ${fetch}`);
}

async function branchTip(repository: Repository, name: string | null | undefined): Promise<string | null> {
  return name ? await commitOfRef(repository, `refs/remotes/origin/${name}`, `refs/heads/${name}`) : null;
}

interface Pushed {
  readonly name: string | undefined;
  readonly main: string | undefined;
}

/** A branch as a whole: all history for the default one, and else what it has that the default one lacks. */
async function ofBranch(repository: Repository, tip: string, { name, main }: Pushed, why: string): Promise<Found> {
  if (name !== undefined && name === main) {
    return { base: null, tip, branch: name, why: `${why} of the default branch` };
  }
  const base = await branchTip(repository, main);
  if (base) return { base, tip, branch: name, why: `${why}, against ${main}` };
  const remedy = repository.shallow ? FETCH_THE_REST : FETCH_THE_BRANCHES;
  throw new Refusal(
    `--range auto judges ${why} against the default branch, which is not in this clone; ${remedy}, or ${ASK}`,
  );
}

async function ofPush(repository: Repository, before: string, after: string, branch: Pushed): Promise<Found> {
  const tip = await fetched(repository, after);
  const previous = await repository.commitOf(before);
  if (!previous || !await isAncestor(repository, previous, tip)) {
    return ofBranch(repository, tip, branch, /^0*$/.test(before) ? "a new branch" : "a force push");
  }
  // What a branch merged from the default one was judged when it landed there.
  const landed = branch.name === undefined || branch.name === branch.main
    ? null
    : await branchTip(repository, branch.main);
  return { base: previous, tip, landed, branch: branch.name, why: "the push" };
}

async function eventIn(path: string): Promise<z.output<typeof eventSchema>> {
  const json = await Deno.readTextFile(path).then(parseJson, (error) => ({ fault: causeOf(error) }));
  const event = "fault" in json ? json : parseShape(eventSchema, json.value);
  if ("value" in event) return event.value;
  throw new Refusal(`--range auto cannot read the event in GITHUB_EVENT_PATH (${event.fault}); ${ASK}`);
}

async function ofGitHub(repository: Repository, env: Environment): Promise<Found> {
  const event = await eventIn(env.get("GITHUB_EVENT_PATH") ?? "");
  const { pull_request: pull, merge_group: queue, before, after } = event;
  if (queue) {
    return {
      base: await fetched(repository, queue.base_sha),
      tip: await fetched(repository, queue.head_sha),
      branch: queue.base_ref?.replace("refs/heads/", ""),
      why: "the merge queue",
    };
  }
  if (pull) {
    const recorded = await fetched(repository, pull.base.sha);
    const hasPushed = event.action === "opened" || event.action === "synchronize";
    const [author, pusher] = [pull.user, hasPushed ? event.sender : null].map((one) =>
      one ? nameOfAccount(one) : undefined
    );
    const request = {
      id: pull.number?.toString() ?? null,
      title: pull.title ?? null,
      description: pull.body,
      isClosed: pull.state === "closed",
      author,
      pusher,
    };
    const branch = pull.base.ref ?? undefined;
    const tip = await repository.commitOf(pull.head?.sha ?? "HEAD");
    if (tip === null) {
      const fetch = `git fetch origin ${pull.number === undefined ? pull.head?.sha : `refs/pull/${pull.number}/head`}`;
      const message =
        `--range auto needs the commit ${pull.head?.sha}, which is not in this clone; fetch the request with \`${fetch}\``;
      throw new HeadIsGone(message, { base: recorded, request, branch });
    }
    // The event can be older than the branch, and the newest rules apply.
    const latest = await branchTip(repository, pull.base.ref);
    const moved = latest && await isAncestor(repository, recorded, latest) &&
      !await isAncestor(repository, tip, latest);
    return { base: moved ? latest : recorded, tip, branch, why: "the pull request", request };
  }
  const name = (event.ref ?? env.get("GITHUB_REF"))?.replace("refs/heads/", "");
  // A scheduled run is always of the default branch, and its event need not say which that is.
  const main = event.repository?.default_branch ?? (env.get("GITHUB_EVENT_NAME") === "schedule" ? name : undefined);
  if (!before || !after) {
    const tip = await fetched(repository, env.get("GITHUB_SHA") || "HEAD");
    const why = `a ${env.get("GITHUB_EVENT_NAME")} event`;
    return name === undefined ? { base: null, tip, why } : ofBranch(repository, tip, { name, main }, why);
  }
  if (/^0+$/.test(after)) {
    return { base: await fetched(repository, "HEAD"), tip: await fetched(repository, "HEAD"), why: "a deleted branch" };
  }
  return ofPush(repository, before, after, { name, main });
}

/** A fork's pipeline runs in the fork, where `origin` is the author's own. */
async function targetOfMergeRequest(repository: Repository, env: Environment, target: string): Promise<string> {
  const named = await repository.commitOf(env.get("CI_MERGE_REQUEST_TARGET_BRANCH_SHA") ?? "");
  if (named) return named;
  const inFork = env.get("CI_MERGE_REQUEST_PROJECT_ID") !== undefined &&
    env.get("CI_MERGE_REQUEST_PROJECT_ID") !== env.get("CI_PROJECT_ID");
  const ref = `refs/remotes/target/${target}`;
  const tip = await commitOfRef(repository, ref) ?? (inFork ? null : await branchTip(repository, target));
  if (tip) return tip;
  const source = inFork ? env.get("CI_MERGE_REQUEST_PROJECT_URL") : "origin";
  // The rules at the fork point may be older than the target's, which would let a branch start from before a gate.
  throw new Refusal(
    `--range auto needs the target branch for its rules; run \`git fetch ${source} ${target}:${ref}\` first`,
  );
}

async function ofGitLab(repository: Repository, env: Environment): Promise<Found> {
  const target = env.get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME");
  const forkPoint = env.get("CI_MERGE_REQUEST_DIFF_BASE_SHA");
  const after = env.get("CI_COMMIT_SHA") || "HEAD";
  if (!target && !forkPoint) {
    const branch = {
      name: env.get("CI_COMMIT_BRANCH") ?? env.get("CI_COMMIT_REF_NAME"),
      main: env.get("CI_DEFAULT_BRANCH"),
    };
    const source = env.get("CI_PIPELINE_SOURCE") ?? "push";
    if (source === "push") return ofPush(repository, env.get("CI_COMMIT_BEFORE_SHA") ?? "", after, branch);
    return ofBranch(repository, await fetched(repository, after), branch, `a ${source} pipeline`);
  }
  const tip = await fetched(repository, env.get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA") || after);
  const request = {
    id: env.get("CI_MERGE_REQUEST_IID") ?? null,
    title: env.get("CI_MERGE_REQUEST_TITLE") ?? null,
    description: env.get("CI_MERGE_REQUEST_DESCRIPTION"),
  };
  if (target) {
    return {
      base: await targetOfMergeRequest(repository, env, target),
      tip,
      branch: target,
      why: "the merge request",
      request,
    };
  }
  return {
    base: await fetched(repository, forkPoint ?? ""),
    tip,
    why: "the merge request, from where it forked",
    request,
  };
}

export function isRequest(env: Environment): boolean {
  const onGitHub = env.get("GITHUB_EVENT_NAME")?.startsWith("pull_request") ?? false;
  return onGitHub ||
    Boolean(env.get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME") || env.get("CI_MERGE_REQUEST_DIFF_BASE_SHA"));
}

/** The default branch's name, where a CI run says it. */
export async function ciDefaultBranch(env: Environment): Promise<string | null> {
  const path = env.get("GITHUB_EVENT_PATH");
  if (!path) return env.get("CI_DEFAULT_BRANCH") ?? null;
  const event = await eventIn(path).catch(() => null);
  return event?.repository?.default_branch ?? null;
}

export async function ciRange(
  repository: Repository,
  env: Environment,
): Promise<{ range: string; note: string } & Pick<Found, "request" | "branch">> {
  const source = env.get("GITHUB_ACTIONS") || env.get("GITHUB_EVENT_PATH")
    ? ofGitHub
    : env.get("GITLAB_CI")
    ? ofGitLab
    : null;
  if (!source) throw new Refusal(`--range auto works in GitHub Actions and GitLab CI; here, ${ASK}`);
  const { base, tip, landed, why, request, branch } = await source(repository, env);
  if (base === null) return { range: tip, note: `the range is all history of ${shortId(tip)} (${why})`, branch };
  const range = landed ? `${base}..${tip} ^${landed}` : `${base}..${tip}`;
  return { range, note: `the range is ${shortId(base)}..${shortId(tip)} (${why})`, request, branch };
}
