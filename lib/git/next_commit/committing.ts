// What git is about to do with a message file and the index, as far as a hook can know it.

import { join, resolve } from "node:path";
import { exists } from "../../runtime/files.ts";
import { type Environment, homeFolder, type Shell } from "../../runtime/shell.ts";
import { byteString } from "../../text/encoding.ts";
import type { Repository } from "../repository.ts";
import { settingsMatching } from "../settings.ts";
import { hookInvocation, type Invocation } from "./invocation.ts";

export interface Cleanup {
  /** `core.commentChar`, or its newer spelling. */
  readonly comment: string;
  readonly stripsComments: boolean;
  readonly cutsAtScissors: boolean;
}

export interface Committing extends Cleanup {
  /** `i18n.commitEncoding`, unless that is UTF-8. */
  readonly encoding: string | null;
  /** As a byte string, where git would abort on finding it unedited. */
  readonly template: string | null;
  /** Whether git aborts on a message that says nothing. Null when that is not known. */
  readonly needsMessage: boolean | null;
}

const SETTINGS = "^(core\\.comment(char|string)|commit\\.(cleanup|template|verbose)|i18n\\.commitencoding)$";
const GIVES_MESSAGE = ["message", "file", "reuse-message"];

/** Git sets this for each hook of a commit. */
export const isInHook = (env: Environment): boolean => env.get("GIT_INDEX_FILE") !== undefined;

function invocationIn(repository: Repository | null): Invocation | null {
  return repository && isInHook(repository.shell.env) ? hookInvocation(repository.top) : null;
}

const has = (invocation: Invocation | null, name: string): boolean => typeof invocation?.options.get(name) === "string";

function usesEditor(invocation: Invocation | null, env: Environment): boolean {
  if (invocation?.command !== "commit") return !isInHook(env) || env.get("GIT_EDITOR") !== ":";
  if (invocation.options.has("edit")) return has(invocation, "edit");
  const isPlainFixup = has(invocation, "fixup") && !/^(?:amend|reword):/.test(invocation.options.get("fixup") ?? "");
  return !isPlainFixup && !GIVES_MESSAGE.some((name) => has(invocation, name));
}

async function templateOf(
  { cwd, env }: Shell,
  invocation: Invocation | null,
  configured?: string,
): Promise<string | null> {
  const isReplaced = [...GIVES_MESSAGE, "reedit-message", "fixup"].some((name) => has(invocation, name));
  const path = invocation?.options.get("template") ?? configured;
  if (
    !path || isReplaced || !isInHook(env) || (invocation ? invocation.command !== "commit" : !usesEditor(null, env))
  ) {
    return null;
  }
  const file = resolve(cwd, path.replace(/^~(?=\/)/, () => homeFolder(env)));
  return exists(file) && Deno.statSync(file).isFile ? byteString(await Deno.readFile(file)) : null;
}

export async function committingIn(shell: Shell, repository: Repository | null): Promise<Committing> {
  const all = await settingsMatching(shell, SETTINGS);
  const settings = new Map(all);
  const invocation = invocationIn(repository);
  const edits = usesEditor(invocation, shell.env);
  const mode = isInHook(shell.env)
    ? invocation?.options.get("cleanup") ?? settings.get("commit.cleanup") ?? "default"
    : "default";
  const isVerbose = invocation?.options.has("verbose")
    ? has(invocation, "verbose")
    : !/^(?:false|no|off|0)$/i.test(settings.get("commit.verbose") ?? "false");
  const encoding = settings.get("i18n.commitencoding");
  return {
    comment: all.findLast(([key]) => key.startsWith("core."))?.[1] || "#",
    stripsComments: mode === "strip" || (mode === "default" && edits),
    cutsAtScissors: invocation?.command === "commit" ? isVerbose || (mode === "scissors" && edits) : edits,
    encoding: encoding && !/^utf-?8$/i.test(encoding) ? encoding : null,
    template: mode === "verbatim" ? null : await templateOf(shell, invocation, settings.get("commit.template")),
    needsMessage: invocation?.command === "commit"
      ? mode !== "verbatim" && !has(invocation, "allow-empty-message")
      : null,
  };
}

/** Whether the commit replaces HEAD. Null when it may be either. */
export async function amendsHead(repository: Repository, hasStaged: () => Promise<boolean>): Promise<boolean | null> {
  if (repository.head === null || exists(join(repository.gitDir, "MERGE_HEAD"))) return false;
  const invocation = invocationIn(repository);
  if (invocation) return invocation.command === "commit" && has(invocation, "amend");
  // An amend keeps the author's date. That is too weak to refuse a change on, but tells a reword from an empty commit.
  const date = /^@(\d+) /.exec(repository.shell.env.get("GIT_AUTHOR_DATE") ?? "")?.[1];
  if (date === undefined || !isInHook(repository.shell.env) || await hasStaged()) return null;
  const head = byteString((await repository.read(repository.head))?.bytes ?? new Uint8Array());
  return /^author .*> (\d+) /m.exec(head)?.[1] === date ? null : false;
}

/** Whether this is the commit that `git rebase --continue` makes, for which git runs no commit-msg hook. */
export function continuesRebase(repository: Repository): boolean {
  const isStopped = ["REBASE_HEAD", "rebase-merge"].every((name) => exists(join(repository.gitDir, name)));
  return isStopped && (invocationIn(repository)?.command ?? "commit") === "commit";
}
