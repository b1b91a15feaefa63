// What each of our hooks runs, and whether a script or a config runs it already.

import { readText } from "../../tree/tree.ts";
import { workTree } from "../../tree/work_tree.ts";

export interface Step {
  /** Its name in .pre-commit-hooks.yaml. */
  readonly id: string;
  readonly command: string;
}

export interface Hook {
  readonly name: string;
  readonly steps: readonly Step[];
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

export function linesOf(hook: Hook, steps: readonly Step[]): string[] {
  return steps.map(({ command }) => hook.isUnskippable ? `${command} || true` : command);
}

export async function hookText(directory: string, name: string): Promise<string> {
  const text = await readText(workTree(directory, false), name);
  return typeof text === "string" ? text : "";
}

/** Without comment lines and quotes, and with lefthook's `{1}` and the shell's `${1}` as `$1`. */
export function bare(text: string): string {
  return text.replace(/^[ \t]*#.*/gm, "").replace(/\\?["']/g, "").replace(/\$?\{1\}/g, () => "$1");
}

export function stepsLacking(hook: Hook, text: string): Step[] {
  const written = bare(text);
  return hook.steps.filter(({ command }) => !written.includes(bare(command)));
}
