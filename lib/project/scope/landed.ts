// Whether a range has landed, or is a request that is yet to.

import { isAncestor } from "../../git/history/ancestry.ts";
import type { Range } from "../../git/history/range.ts";
import { branchesAt, defaultBranchName, refsNamed } from "../../git/refs.ts";
import { Repository } from "../../git/repository.ts";
import { loadCiRange } from "../lazy.ts";

/** As the remote has it, then as it is here. */
export async function defaultBranchTips(repository: Repository): Promise<string[]> {
  const name = await (await loadCiRange()).ciDefaultBranch(repository.shell.env) ?? await defaultBranchName(repository);
  if (name === null) return [];
  const names = [`refs/remotes/origin/${name}`, `refs/heads/${name}`];
  const refs = await refsNamed(repository, names);
  return names.flatMap((ref) => refs.get(ref) ?? []);
}

export async function isOnAny(repository: Repository, commit: string, tips: readonly string[]): Promise<boolean> {
  for (const tip of tips) if (tip === commit || await isAncestor(repository, commit, tip)) return true;
  return false;
}

const branchNameOf = (ref: string): string => ref.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, "");

/** Outside CI: a tip that is not on the default branch, against a base that is another branch or on the default one. */
export async function looksLikeRequest(
  repository: Repository,
  range: Range,
  mains: readonly string[],
): Promise<boolean> {
  const { base, tips: [tip, another], text } = range;
  if (base === null || tip === undefined || another !== undefined) return false;
  // Such as HEAD~3..HEAD, which looks back along one branch.
  if (/[~^].*\.\./.test(text) || await isOnAny(repository, tip, mains)) return false;
  const own = (await branchesAt(repository, tip)).map(branchNameOf);
  const targets = (await branchesAt(repository, base)).map(branchNameOf);
  const named = text.slice(0, text.indexOf(".."));
  if (own.some((name) => named.endsWith(`/${name}`)) || named.includes("@{")) return false;
  return targets.some((name) => !own.includes(name)) || await isOnAny(repository, base, mains);
}
