// The branches that the decision asks about, and where trust in them begins.

import { type Config, CONFIG_FILE, DEFAULT_SIGNERS } from "../config/config.ts";
import { pastPolicy } from "../config/past_policy.ts";
import { signersFiles } from "../config/policy.ts";
import { parentWithLedger } from "../config/timeline.ts";
import { changersOf, isAncestor, parentsOf } from "../git/history/ancestry.ts";
import { branchNames, commitsOfBranch } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import { matchesPattern } from "../signing/signers.ts";

export interface NamedBranch {
  readonly name: string;
  readonly tip: string;
}

/** As the remote has it, unless the local branch is ahead of that. */
export async function branchNamed(repository: Repository, name: string): Promise<NamedBranch | null> {
  const [first, local] = await commitsOfBranch(repository, name);
  if (first === undefined) return null;
  const isAhead = local !== undefined && local !== first && await isAncestor(repository, first, local);
  return { name, tip: isAhead ? local : first };
}

export const isKept = ({ ledger }: Config, name: string): boolean =>
  ledger?.branches?.some((pattern) => matchesPattern(name, pattern)) ?? false;

/** Those besides the default branch. */
export async function keptBranches(repository: Repository, main: NamedBranch): Promise<NamedBranch[]> {
  const { config } = await pastPolicy(repository, main.tip);
  const names = config.ledger?.branches?.length ? await branchNames(repository) : [];
  const kept = names.filter((name) => name !== main.name && isKept(config, name));
  return (await Promise.all(kept.map((name) => branchNamed(repository, name)))).filter((branch) => branch !== null);
}

export const adoptionOn = (branch: string, defaultBranch: string): string =>
  `copy ${CONFIG_FILE} and the signers file from ${defaultBranch} to ${branch}, in a request`;

/** The oldest commit on the line of `tip` whose policy has a ledger. */
export function rootOf(repository: Repository, tip: string): Promise<string | null> {
  const roots = ROOTS.get(repository) ?? new Map<string, Promise<string | null>>();
  const key = `${repository.shallow} ${tip}`;
  const root = roots.get(key) ?? findRoot(repository, tip);
  ROOTS.set(repository, roots.set(key, root));
  return root;
}

/** Finding one takes a walk along the whole line. */
const ROOTS = new WeakMap<Repository, Map<string, Promise<string | null>>>();

async function findRoot(repository: Repository, tip: string): Promise<string | null> {
  const paths = [CONFIG_FILE, DEFAULT_SIGNERS, ...signersFiles((await pastPolicy(repository, tip)).config)];
  for (const commit of (await changersOf(repository, tip, paths)).reverse()) {
    if (!(await pastPolicy(repository, commit)).config.ledger) continue;
    const main = await parentWithLedger(repository, (await parentsOf(repository, commit)).slice(1));
    return main === undefined ? commit : rootOf(repository, main);
  }
  return null;
}
