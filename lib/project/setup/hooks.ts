// Git hooks: ours, and the gates that git-agent-verdict's declares.

import { join, relative } from "node:path";
import type { Gate } from "../../config/config.ts";
import { isGateName } from "../../config/gate_name.ts";
import { pathspecFault } from "../../git/pathspec.ts";
import type { Repository } from "../../git/repository.ts";
import { hooksDirectory } from "../../git/settings.ts";
import { IS_BINARY } from "../../runtime/embedded.ts";
import { writeIfAbsent } from "../../runtime/files.ts";
import { insidePath } from "../../text/paths.ts";
import { wordsOf } from "../../text/words.ts";
import { readText } from "../../tree/tree.ts";
import { workTree } from "../../tree/work_tree.ts";

const HOOKS = {
  "pre-commit": ["countersign check --staged"],
  "commit-msg": ['countersign trailers "$1"', 'countersign check --message "$1"'],
};

async function hookText(directory: string, name: string): Promise<string> {
  const text = await readText(workTree(directory, false), name);
  return typeof text === "string" ? text : "";
}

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

/** Installs each hook that is absent, and says what became of each. */
export async function installHooks(repository: Repository): Promise<string[]> {
  const directory = await hooksDirectory(repository);
  return Promise.all(
    Object.entries(HOOKS).map(async ([name, commands]) => {
      const path = join(directory, name);
      const shown = relative(repository.top, path);
      const script = ["#!/bin/sh", "set -e", ...preamble(repository, directory), ...commands, ""].join("\n");
      if (writeIfAbsent(path, script, 0o755)) return `wrote ${shown}`;
      const text = await hookText(directory, name);
      const lacking = commands.filter((command) => !text.includes(command));
      return lacking.length
        ? `kept ${shown}, which does not run countersign yet; add: ${lacking.join(" && ")}`
        : `kept ${shown}`;
    }),
  );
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
