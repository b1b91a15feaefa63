// Fetches and pushes: of the ledger, and of what a CI job judges. These are the only git commands that reach a remote.

import type { Repository } from "../../git/repository.ts";
import { git, type GitResult, tryGit } from "../../git/run.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { clearAbandonedLock, LEDGER_BRANCH, LEDGER_REF, NO_HOOKS, tipOf } from "./refs.ts";

/** Where a fetch lands, so that it overwrites no copy that has yet to be joined. */
const FETCHED_REF = "refs/countersign/fetched";

/** One less than git's "infinite" depth, which would complete every other branch as well. */
const WHOLE_BRANCH = "--depth=2147483646";

const LOCKED = /cannot lock ref|failed to (?:lock|update ref)/;

/** A URL may carry a token, before its host or in its query. */
export function withoutCredentials(text: string): string {
  return text.replace(/(?<=:\/\/)[^\s/]*@/g, "").replace(/(:\/\/[^\s?]*)\?[^\s']*/g, "$1");
}

function failure(action: string, stderr: string): Refusal {
  const lines = stderr.split(/[\r\n]+/).filter((line) => !/^(?:hint:|To |error: failed to push some refs)/.test(line));
  const cause = lines.map((line) => line.replace(/^(?:fatal|error): /, "").trim()).join(" ");
  return new Refusal(withoutCredentials(`cannot ${action}: ${cause || "git was stopped"}`));
}

function reach(
  repository: Repository,
  command: readonly string[],
  remote: string,
  ...refspecs: string[]
): Promise<GitResult> {
  const args = [...NO_HOOKS, ...command, "--quiet", "--recurse-submodules=no", "--", remote, ...refspecs];
  return tryGit(repository.shell, args, { online: true });
}

/** The tip of the remote's ledger, with all its history; null if it has none. */
export async function download(repository: Repository, remote: string): Promise<string | null> {
  await clearAbandonedLock(repository, FETCHED_REF);
  const command = [
    "fetch",
    "--no-tags",
    "--no-prune",
    "--no-filter",
    "--no-write-fetch-head",
    "--no-auto-maintenance",
    "--refmap=",
    ...repository.shallow ? [WHOLE_BRANCH] : [],
  ];
  const { code, stderr } = await reach(repository, command, remote, `+${LEDGER_REF}:${FETCHED_REF}`);
  if (code === 0) return await tipOf(repository, FETCHED_REF);
  if (stderr.includes(`couldn't find remote ref ${LEDGER_REF}`)) return null;
  throw failure(`fetch ${LEDGER_BRANCH} from ${remote}`, stderr);
}

export interface Rejection {
  readonly refusal: Refusal;
  /** Whether the remote's ref was only busy. */
  readonly mayPass: boolean;
}

/** Null if the remote took the commit. */
export async function upload(repository: Repository, remote: string, commit: string): Promise<Rejection | null> {
  const command = ["push", "--no-verify", "--no-follow-tags", "--no-signed"];
  const { code, stderr } = await reach(repository, command, remote, `${commit}:${LEDGER_REF}`);
  if (code === 0) return null;
  return { refusal: failure(`push ${LEDGER_BRANCH} to ${remote}`, stderr), mayPass: LOCKED.test(stderr) };
}

const FETCH = ["fetch", "--no-tags", "--no-write-fetch-head", "--no-auto-maintenance", "--refmap="];

/** Makes the clone's copy of origin's branches the same as origin, with all their history. */
export async function fetchBranches(repository: Repository, defaultBranch: string): Promise<void> {
  const command = [...FETCH, "--prune", ...repository.shallow ? ["--unshallow"] : []];
  const { code, stderr } = await reach(
    repository,
    command,
    "origin",
    "+refs/heads/*:refs/remotes/origin/*",
    `^${LEDGER_REF}`,
    // Through origin/HEAD, a branch of that name would take the default one's place.
    "^refs/heads/HEAD",
  );
  if (code !== 0) throw failure("fetch the branches of origin", stderr);
  await git(repository.shell, [
    ...NO_HOOKS,
    "symbolic-ref",
    "refs/remotes/origin/HEAD",
    `refs/remotes/origin/${defaultBranch}`,
  ]);
  await repository.refresh();
}

/** Fetches refs or commits, and keeps no name for them. False where origin does not give them all. */
export async function fetchCommits(repository: Repository, names: readonly string[]): Promise<boolean> {
  return (await reach(repository, FETCH, "origin", ...names)).code === 0;
}
