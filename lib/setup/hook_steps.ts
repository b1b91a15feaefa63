// What each of our hooks runs, and whether a script or a config runs it already.

import { USUAL_FOLDERS } from "../project/gates_alone.ts";
import { readText } from "../tree/tree.ts";
import { workTree } from "../tree/work_tree.ts";

export interface HookStep {
  /** Its name in .pre-commit-hooks.yaml. */
  readonly id: string;
  readonly command: string;
}

export interface Hook {
  readonly name: string;
  readonly steps: readonly HookStep[];
  /** `--no-verify` does not skip such a hook, so it must never be what stops a commit. */
  readonly isUnskippable?: boolean;
}

export const HOOKS: readonly Hook[] = [
  { name: "pre-commit", steps: [{ id: "countersign", command: "countersign check --staged" }] },
  {
    name: "prepare-commit-msg",
    steps: [{ id: "countersign-prepare", command: 'countersign trailers --prepare "$1"' }],
    isUnskippable: true,
  },
  {
    name: "commit-msg",
    steps: [
      { id: "countersign-trailers", command: 'countersign trailers "$1"' },
      { id: "countersign-message", command: 'countersign check --message "$1"' },
    ],
  },
];

const ALL_IN_ONE = 'countersign trailers --check "$1"';

const ONLY_IF: Readonly<Record<string, string>> = {
  "pre-commit": USUAL_FOLDERS.map((folder) => `[ -e ${folder} ]`).join(" || "),
  "prepare-commit-msg": '[ -e .git/REBASE_HEAD ] || [ ! -d .git ] || [ -n "$GIT_DIR" ]',
};

/** Where we write all three hooks, most commits start one process. */
export function sparingLines(hook: Hook): string[] {
  if (hook.name === "commit-msg") return [ALL_IN_ONE];
  const reason = hook.name === "pre-commit" ? ["# Without these folders, commit-msg checks the index."] : [];
  return [
    ...reason,
    `if ${ONLY_IF[hook.name]}; then`,
    ...commandLines(hook, hook.steps).map((line) => `  ${line}`),
    "fi",
  ];
}

export function commandLines(hook: Hook, steps: readonly HookStep[]): string[] {
  return steps.map(({ command }) => hook.isUnskippable ? `${command} || true` : command);
}

export async function hookText(directory: string, name: string): Promise<string> {
  const text = await readText(workTree(directory, null), name);
  return typeof text === "string" ? text : "";
}

/** Without comment lines and quotes, and with lefthook's `{1}` and the shell's `${1}` as `$1`. */
export function bare(text: string): string {
  return text.replace(/^[ \t]*#.*/gm, "").replace(/\\?["']/g, "").replace(/\$?\{1\}/g, () => "$1");
}

export function stepsLacking(hook: Hook, text: string): HookStep[] {
  const written = bare(text);
  if (hook.name === "commit-msg" && written.includes(bare(ALL_IN_ONE))) return [];
  return hook.steps.filter(({ command }) => !written.includes(bare(command)));
}
