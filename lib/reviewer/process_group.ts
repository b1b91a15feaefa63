// A reviewer's process, started so that it can be ended with everything it started.

import "../runtime/node_globals.ts";
import { delimiter, dirname, resolve } from "node:path";
import { pidtree } from "pidtree";
import { IS_BINARY } from "../runtime/embedded.ts";
import { causeOf, Refusal } from "../runtime/refusal.ts";
import type { Launch } from "./reviewer.ts";

const WINDOWS = Deno.build.os === "windows";

function findProgram(name: string, cwd: string, PATH: string | undefined): string | undefined {
  const places = /[/\\]/.test(name) ? [""] : (PATH ?? "").split(delimiter).filter(Boolean);
  const endings = WINDOWS ? [".exe", ".cmd", ".bat", ""] : [""];
  return places.flatMap((place) => endings.map((ending) => resolve(cwd, place, name + ending))).find((path) => {
    try {
      const { isFile, mode } = Deno.statSync(path);
      return isFile && (WINDOWS || ((mode ?? 0) & 0o111) !== 0);
    } catch {
      return false;
    }
  });
}

export function requireProgram(name: string, cwd: string, PATH: string | undefined): string {
  const program = findProgram(name, cwd, PATH);
  if (program) return program;
  throw new Refusal(
    `the reviewer ${name} was not found, or is not executable; install it, or correct reviewer.agent, reviewer.command or --reviewer-command`,
  );
}

/** The status of a reviewer that succeeded, but left its brief unread. */
export const UNREAD = 213;

/** A small brief fits in the pipe whether it is read or not. Only another reader of that pipe can see what is left. */
const WATCHER = ["/bin/sh", "-c", `"$@" || exit; if read -r _; then exit ${UNREAD}; fi`, "sh"];

/** The child leads a process group of its own. Deno 1 cannot ask for that, and goes through `setsid`. */
export function spawnGroup({ argv: [name = "", ...args], cwd, env }: Launch): Deno.ChildProcess {
  const program = requireProgram(name, cwd, env.PATH);
  const setsid = Deno.version.deno.startsWith("1.") ? findProgram("setsid", cwd, env.PATH) : undefined;
  // So that the reviewer can call `countersign review read`.
  const PATH = [env.PATH, IS_BINARY && dirname(Deno.execPath())].filter(Boolean).join(delimiter);
  const [first = program, ...rest] = [...setsid ? [setsid] : [], ...WINDOWS ? [] : WATCHER, program, ...args];
  try {
    return new Deno.Command(first, {
      args: rest,
      cwd,
      clearEnv: true,
      env: { ...env, PATH },
      detached: !WINDOWS,
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  } catch (error) {
    throw new Refusal(`cannot start the reviewer ${name}: ${causeOf(error)}`);
  }
}

function kill(target: number): void {
  try {
    Deno.kill(target, "SIGKILL");
  } catch {
    // It has ended already, or leads no group.
  }
}

/** Ends the group. While its leader lives, `running` also ends descendants that left the group. Never rejects. */
export async function killGroup({ pid }: Deno.ChildProcess, running: boolean): Promise<void> {
  if (!running) {
    if (!WINDOWS) kill(-pid);
    return;
  }
  // Agents start their tools in groups of their own, which only the table of parents leads to.
  const family = await pidtree(pid, { root: true }).catch(() => [pid]);
  for (const member of family) {
    if (!WINDOWS) kill(-member);
    kill(member);
  }
}
