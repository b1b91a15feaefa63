// How commits descend from one another.

import { byteString } from "../../text/encoding.ts";
import { Repository } from "../repository.ts";
import { fieldsOf, git, gitFailure, type GitResult, tryGit } from "../run.ts";

async function lines(repository: Repository, args: readonly string[]): Promise<string[]> {
  return fieldsOf(await git(repository.shell, args), "\n");
}

/** Git answers "none" with status 1, and fails with any other. */
async function mergeBase(repository: Repository, args: readonly string[]): Promise<GitResult> {
  const result = await tryGit(repository.shell, ["merge-base", ...args]);
  if (result.code > 1) throw gitFailure("merge-base", result.stderr);
  return result;
}

export async function isAncestor(repository: Repository, older: string, newer: string): Promise<boolean> {
  return (await mergeBase(repository, ["--is-ancestor", older, newer])).code === 0;
}

/** The newest commits that the tip shares with any of the others. */
export async function mergeBases(repository: Repository, tip: string, others: readonly string[]): Promise<string[]> {
  return fieldsOf((await mergeBase(repository, ["--all", tip, ...others])).stdout, "\n");
}

/** The parents that are in this clone. */
export const parentsOf = (repository: Repository, commit: string): Promise<string[]> =>
  lines(repository, ["rev-parse", `${commit}^@`]);

/** The parents a commit names, which a shallow clone may hide. */
export async function trueParents(repository: Repository, commit: string): Promise<string[]> {
  const text = byteString((await repository.read(commit))?.bytes ?? new Uint8Array());
  return text.slice(0, text.indexOf("\n\n")).match(/(?<=^parent )[0-9a-f]+$/gm) ?? [];
}

/** The ids of the commits that revisions such as `TIP ^BASE` name. */
export const commitsIn = (repository: Repository, revisions: readonly string[]): Promise<string[]> =>
  lines(repository, ["rev-list", ...revisions, "--"]);

/** The commits on a tip's first-parent line that changed one of these files, newest first. */
export function changersOf(repository: Repository, tip: string, paths: readonly string[]): Promise<string[]> {
  return lines(repository, ["rev-list", "--first-parent", tip, "--", ...paths.map((path) => `:(literal)${path}`)]);
}
