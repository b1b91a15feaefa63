// Where a program starts, and the variables that it inherits. Both are passed in, so that a command can run in a test.

import { homedir, tmpdir } from "node:os";
import { resolve } from "node:path";
import { writing } from "./files.ts";

/** `Deno.env` is one. */
export interface Environment {
  get(name: string): string | undefined;
  toObject(): Record<string, string>;
}

export interface Shell {
  readonly cwd: string;
  readonly env: Environment;
}

/**
 * The options of `Deno.Command` for a program that inherits the whole environment. The process's own is not copied,
 * since Deno 1 crashes when it lists a variable that is not UTF-8.
 */
export function inheriting(env: Environment): { clearEnv: boolean; env: Record<string, string> } {
  return env === Deno.env ? { clearEnv: false, env: {} } : { clearEnv: true, env: env.toObject() };
}

export const homeFolder = (env: Environment): string => env.get("HOME") || homedir();

/** A new, empty folder. The caller removes it. */
export function temporaryFolder(env: Environment): string {
  const dir = resolve(env.get("TMPDIR") || (Deno.build.os === "windows" ? tmpdir() : "/tmp"));
  return writing(
    `a temporary directory in ${dir} (TMPDIR)`,
    () => Deno.makeTempDirSync({ dir, prefix: "countersign-" }),
  );
}
