// Git hooks: ours, and the gates that git-agent-verdict's declares.

import { basename, dirname, join, relative } from "node:path";
import type { Gate } from "../config/config.ts";
import { isGateName } from "../config/gate_name.ts";
import { pathspecFault } from "../git/pathspec.ts";
import type { Repository } from "../git/repository.ts";
import { hooksDirectory } from "../git/settings.ts";
import { IS_BINARY } from "../runtime/embedded.ts";
import { exists, writeIfAbsent } from "../runtime/files.ts";
import { insidePath } from "../text/paths.ts";
import { wordsOf } from "../text/words.ts";
import { managerAdvice } from "./hook_managers.ts";
import { commandLines, type Hook, HOOKS, hookText, sparingLines, stepsLacking } from "./hook_steps.ts";

function preamble(repository: Repository, directory: string): string[] {
  const isIn = (parent: string): boolean => !relative(parent, directory).startsWith("..");
  // Only a hook that is never committed may name a path of this machine.
  if (isIn(repository.commonDir)) {
    return !IS_BINARY
      ? []
      : [`command -v countersign >/dev/null || countersign() { '${Deno.execPath().replaceAll("'", "'\\''")}' "$@"; }`];
  }
  return isIn(repository.top) ? [] : ["# Other repositories may share this hook.", "[ -f countersign.yaml ] || exit 0"];
}

function isExecutable(path: string): boolean {
  const { mode } = Deno.statSync(path);
  return Deno.build.os === "windows" || mode === null || (mode & 0o111) !== 0;
}

/** Writes the hook's script unless there is one, and says what became of it. */
async function installScript(
  repository: Repository,
  directory: string,
  hook: Hook,
  steps = commandLines(hook, hook.steps),
): Promise<string> {
  const path = join(directory, hook.name);
  const shown = relative(repository.top, path);
  const lines = ["#!/bin/sh", "set -e", ...preamble(repository, directory), ...steps, ""];
  if (writeIfAbsent(path, lines.join("\n"), 0o755)) return `wrote ${shown}`;
  const lacking = stepsLacking(hook, await hookText(directory, hook.name));
  if (lacking.length === 0) return `kept ${shown}`;
  return `kept ${shown}, which does not run countersign yet; add: ${commandLines(hook, lacking).join(" && ")}`;
}

async function installForGit(repository: Repository, directory: string, hook: Hook): Promise<string[]> {
  const advice = await managerAdvice(repository.top, directory, hook);
  if (advice) return advice;
  const outcome = await installScript(repository, directory, hook);
  const path = join(directory, hook.name);
  if (await hookText(directory, hook.name) === "" || isExecutable(path)) return [outcome];
  return [outcome, `git skips a hook that is not executable; run \`chmod +x ${relative(repository.top, path)}\``];
}

/** Where husky keeps the hooks that people write. Those in its folder `_` are generated, and only call these. */
function huskyDirectory(repository: Repository, directory: string): string | null {
  const usual = join(repository.top, ".husky");
  const parent = dirname(directory);
  if (basename(directory) === "_" && (parent === usual || exists(join(directory, "h")))) return parent;
  // In a new clone husky has yet to point git away from its own hooks.
  const isUnused = directory === join(repository.commonDir, "hooks") &&
    !HOOKS.some(({ name }) => exists(join(directory, name)));
  return isUnused && exists(usual) ? usual : null;
}

/** Installs each hook that is absent, or names the file to add it to, and says what became of each. */
export async function installHooks(repository: Repository): Promise<string[]> {
  const directory = await hooksDirectory(repository);
  const husky = huskyDirectory(repository, directory);
  if (husky === null) {
    const advice = await Promise.all(HOOKS.map((hook) => managerAdvice(repository.top, directory, hook)));
    // A folder of hooks that is shared may serve an older countersign too.
    const areAllOurs = directory === join(repository.commonDir, "hooks") && advice.every((one) => one === null) &&
      !HOOKS.some(({ name }) => exists(join(directory, name)));
    if (areAllOurs) {
      return Promise.all(HOOKS.map((hook) => installScript(repository, directory, hook, sparingLines(hook))));
    }
    const outcomes = await Promise.all(HOOKS.map((hook) => installForGit(repository, directory, hook)));
    return outcomes.flat();
  }
  const outcomes = await Promise.all(HOOKS.map((hook) => installScript(repository, husky, hook)));
  const isActive = dirname(directory) === husky && exists(join(directory, "h"));
  return isActive ? outcomes : [...outcomes, "husky is not set up in this work tree yet; run `npx husky`"];
}

/** From lines such as `git agent-verdict "$1" prose --simple --doc style.md --path "*.md"`. */
export async function gatesInHooks(directories: readonly string[]): Promise<Gate[]> {
  const texts = await Promise.all(directories.map((directory) => hookText(directory, "commit-msg")));
  const gates = new Map<string, Gate>();
  for (const line of texts.join("\n").replaceAll("\\\n", " ").split("\n").filter((line) => !/^\s*#/.test(line))) {
    const words = wordsOf(line);
    const at = words.findIndex((word) => word.endsWith("agent-verdict"));
    const name = at >= 0 && words[at + 1]?.startsWith("$") ? words[at + 2] ?? "" : "";
    const values = (flag: string): string[] =>
      words.filter((word, index) => words[index - 1] === flag && !word.includes("$"));
    const paths = values("--path").filter((path) => !pathspecFault(path));
    const rubric = values("--doc").filter(insidePath);
    if (isGateName(name)) {
      gates.set(name.toLowerCase(), {
        name,
        paths: paths.includes(".") && paths.length === 1 ? [] : paths,
        rubric,
        advisory: words.includes("--simple"),
      });
    }
  }
  return [...gates.values()];
}
