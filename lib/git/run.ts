// Runs git, for this folder alone. Nothing in a repository's own config may name a program for it to run, move what it
// reports, or make it fetch.

import { dirname, join } from "node:path";
import { feed } from "../runtime/feed.ts";
import { exists } from "../runtime/files.ts";
import { causeOf, Refusal } from "../runtime/refusal.ts";
import { inheriting, type Shell } from "../runtime/shell.ts";
import { lossyText } from "../text/encoding.ts";
import { FETCH_THE_CONTENTS } from "./remedies.ts";

const GUARDS = ["--no-pager", "-c", "core.fsmonitor=false", "-c", "core.commitGraph=false", "-c", "color.ui=false"];

const ENVIRONMENT = {
  LC_ALL: "C",
  // Replace refs and grafts would show other commits than a fresh clone has.
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_GRAFT_FILE: "/dev/null/none",
  // A partial clone would fetch missing objects, through a program its config names.
  GIT_NO_LAZY_FETCH: "1",
  GIT_OPTIONAL_LOCKS: "0",
  // Into a pipe, git would write each commit by itself.
  GIT_FLUSH: "0",
  GIT_LITERAL_PATHSPECS: "0",
  GIT_GLOB_PATHSPECS: "0",
  GIT_NOGLOB_PATHSPECS: "0",
  GIT_ICASE_PATHSPECS: "0",
};

const OFFLINE = { GIT_ALLOW_PROTOCOL: "none" };

/** Options that make a listing of changed files the same under any `diff.*` setting. */
export const RAW_DIFF = [
  "--raw",
  "-z",
  "--no-abbrev",
  "--no-renames",
  "--no-relative",
  "--no-ext-diff",
  "--no-textconv",
  "--ignore-submodules=none",
  "-O/dev/null",
];

/** The same for `git log` under any `log.*` setting. */
export const RAW_LOG = [
  "log",
  ...RAW_DIFF,
  "--root",
  "--diff-merges=off",
  "--no-follow",
  "--no-notes",
  "--no-decorate",
  "--no-mailmap",
  "--no-color",
  "--no-show-signature",
  "--encoding=UTF-8",
];

export interface GitOptions {
  readonly input?: string;
  readonly env?: Readonly<Record<string, string>>;
  /** Shuts out the caller's `GIT_*` variables and the user's and the system's config. */
  readonly isolated?: boolean;
  /** Lets git reach a remote, by the user's own settings. Only for a command whose purpose that is. */
  readonly online?: boolean;
}

export interface GitResult {
  readonly code: number;
  readonly stdout: Uint8Array;
  readonly stderr: string;
}

const NO_CONFIG = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", GIT_ATTR_NOSYSTEM: "1" };

function isInWorkTree(directory: string): boolean {
  if (exists(join(directory, ".git"))) return true;
  return dirname(directory) !== directory && isInWorkTree(dirname(directory));
}

function inheritedBy({ cwd, env }: Shell, isolated: boolean): ReturnType<typeof inheriting> {
  const keeping = (keeps: (name: string) => boolean): Record<string, string> =>
    Object.fromEntries(Object.entries(env.toObject()).filter(([name]) => keeps(name)));
  if (isolated) return { clearEnv: true, env: { ...keeping((name) => !name.startsWith("GIT_")), ...NO_CONFIG } };
  // Hooks of a linked work tree get GIT_DIR alone, with which git takes any folder it starts in for the top.
  const misleads = env.get("GIT_DIR") !== undefined && env.get("GIT_WORK_TREE") === undefined && isInWorkTree(cwd);
  return misleads ? { clearEnv: true, env: keeping((name) => name !== "GIT_DIR") } : inheriting(env);
}

export function spawnGit(shell: Shell, args: readonly string[], options: GitOptions = {}): Deno.ChildProcess {
  const inherited = inheritedBy(shell, options.isolated ?? false);
  try {
    return new Deno.Command("git", {
      cwd: shell.cwd,
      args: [...GUARDS, ...args],
      clearEnv: inherited.clearEnv,
      env: { ...inherited.env, ...ENVIRONMENT, ...options.online ? {} : OFFLINE, ...options.env },
      stdin: options.input === undefined ? "null" : "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  } catch (error) {
    const cause = error instanceof Deno.errors.NotFound ? "it is not on PATH" : causeOf(error);
    throw new Refusal(`cannot run git: ${cause}; install git 2.39 or later`);
  }
}

/** Runs git, and leaves a failure to the caller. */
export async function tryGit(shell: Shell, args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
  const child = spawnGit(shell, args, options);
  // Git may exit before it reads; its status tells why.
  const fed = options.input === undefined ? null : feed(child.stdin, options.input).catch(() => {});
  const { code, stdout, stderr } = await child.output();
  await fed;
  return { code, stdout, stderr: lossyText(stderr).trim() };
}

export function gitFailure(command: string, stderr: string): Refusal {
  if (stderr.includes("promisor remote")) {
    return new Refusal(`git ${command} needs contents that are not in this clone; ${FETCH_THE_CONTENTS}`);
  }
  return new Refusal(`git ${command} failed: ${stderr.replace(/^(?:fatal|error): /, "").replaceAll("\n", " ")}`);
}

/** Git's output, or a refusal that quotes its complaint. */
export async function git(shell: Shell, args: readonly string[], options: GitOptions = {}): Promise<Uint8Array> {
  const { code, stdout, stderr } = await tryGit(shell, args, options);
  if (code !== 0) throw gitFailure(args[0] ?? "", stderr);
  return stdout;
}

/** The same, a piece at a time, for output too large to hold twice. */
export async function* gitPieces(shell: Shell, args: readonly string[]): AsyncGenerator<Uint8Array> {
  const child = spawnGit(shell, args);
  const complaint = new Response(child.stderr).text();
  try {
    yield* child.stdout;
  } finally {
    await Promise.all([child.status, complaint]);
  }
  if (!(await child.status).success) throw gitFailure(args[0] ?? "", (await complaint).trim());
}

/** The fields of output that ends each with `separator`. */
export const fieldsOf = (output: Uint8Array, separator = "\0"): string[] =>
  lossyText(output).split(separator).slice(0, -1);

export const unmerged = (path: string): Refusal =>
  new Refusal(`${path} has an unresolved conflict; resolve it and stage the result`);
