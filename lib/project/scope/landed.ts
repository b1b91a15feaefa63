// Whether a range has landed or is a request that is yet to, and which branch it is about.

import { isAncestor } from "../../git/history/ancestry.ts";
import type { Range } from "../../git/history/range.ts";
import { branchesAt, branchMeantBy, branchNameOf, defaultBranchName } from "../../git/refs.ts";
import { Repository } from "../../git/repository.ts";
import { keptBranches, type NamedBranch } from "../../ledger/branches.ts";
import { loadCiRange } from "../lazy.ts";

export async function defaultNameOf(repository: Repository): Promise<string | null> {
  return await (await loadCiRange()).ciDefaultBranch(repository.shell.env) ?? await defaultBranchName(repository);
}

export async function isOnAny(repository: Repository, commit: string, tips: readonly string[]): Promise<boolean> {
  for (const tip of tips) if (tip === commit || await isAncestor(repository, commit, tip)) return true;
  return false;
}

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

/** The end of a range that says its branch: a request's base, or else the tip. Without what follows its name. */
function writtenEnd({ text, explicit }: Range, isRequest: boolean): string {
  const words = explicit ? text.split(/\s+/) : [];
  const [base, tip] = words.find((word) => word.includes(".."))?.split(/\.{2,3}/) ??
    [words.find((word) => word.startsWith("^"))?.slice(1), words.find((word) => !word.startsWith("^"))];
  return (isRequest ? base : tip)?.replace(/[~^].*/, "") || "HEAD";
}

/** Outside CI: the branch that is named, else a kept one that holds the commit, else one that is there, else the default. */
export async function branchOfRange(
  repository: Repository,
  range: Range,
  isRequest: boolean,
  main: NamedBranch | null,
): Promise<string> {
  const written = writtenEnd(range, isRequest);
  const named = await branchMeantBy(repository, written);
  if (named !== null && written !== "HEAD") return named;
  const commit = (isRequest ? range.base : range.tips[0]) ?? "HEAD";
  const kept = main ? [main, ...await keptBranches(repository, main)] : [];
  if (named !== null && kept.some(({ name }) => name === named)) return named;
  for (const { name, tip } of kept) if (await isOnAny(repository, commit, [tip])) return name;
  // With no range, the commits are on their way to the default branch.
  if (!range.explicit && main) return main.name;
  const [there] = (await branchesAt(repository, commit)).map(branchNameOf).filter((name) => name !== "HEAD");
  return named ?? there ?? main?.name ?? "HEAD";
}
