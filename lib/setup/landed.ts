// The set-up as the default branch has it.

import { pastPolicy } from "../config/past_policy.ts";
import type { Policy } from "../config/policy.ts";
import { commitsOfBranch } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";

export interface Landed extends Policy {
  readonly tip: string;
}

/** Null until a ledger has landed there. Origin's copy of the branch decides, if there is one. */
export async function landedPolicy(
  repository: Repository,
  defaultBranch: string,
): Promise<Landed | null> {
  const [tip] = await commitsOfBranch(repository, defaultBranch);
  const policy = tip === undefined ? null : await pastPolicy(repository, tip);
  return tip !== undefined && policy?.config.ledger ? { ...policy, tip } : null;
}
