// Where only signed records count for rules or plans: the ledger's records, and whose keys count.

import type { Config } from "../config/config.ts";
import { pastPolicy } from "../config/past_policy.ts";
import type { Policy } from "../config/policy.ts";
import { changersOf } from "../git/history/ancestry.ts";
import { Repository } from "../git/repository.ts";
import { type SignedRecords, signedRecords } from "../ledger/signed_records.ts";
import { type Trust, trustOf } from "../ledger/trust.ts";
import { once } from "../runtime/memoized.ts";
import { Refusal } from "../runtime/refusal.ts";
import type { Cache } from "../tree/cache.ts";
import type { Scope } from "./check.ts";

export interface Retired {
  /** The last commit at which these signers were listed. */
  readonly commit: string;
  readonly trust: Trust;
}

export interface SignedOnly extends SignedRecords {
  readonly repository: Repository;
  readonly trust: Trust;
  /** Earlier lists of signers, newest first. What they signed counts as far as it was fresh then. */
  retired(): Promise<readonly Retired[]>;
}

export interface Governance {
  readonly repository: Repository | null;
  /** Whose signers count. */
  readonly policy: Policy;
  /** The commit that it comes from, or that the work tree stands on. */
  readonly commit: string | null;
  /** Settings that may add the demand, and revoke keys. */
  readonly tip: Config;
}

const KINDS = { validations: "validation", intents: "critique" } as const;

export const requires = ({ ledger }: Config, check: string): boolean =>
  ledger?.required.some((required) => required === check) ?? false;

export function governanceOf({ workspace, policies, tip, within }: Scope): Governance {
  const base = policies.base && within?.range.base;
  return {
    repository: workspace.repository,
    policy: policies.base ?? policies.proposed,
    commit: base ?? tip.commit,
    tip: tip.config,
  };
}

/** Null where records in the tree count. The change that brings in a ledger owes it nothing. */
export async function signedOnly(
  check: keyof typeof KINDS,
  { repository, policy, commit, tip }: Governance,
  cache: Cache,
): Promise<SignedOnly | null> {
  const { ledger } = policy.config;
  if (!ledger || !(requires(policy.config, check) || requires(tip, check))) return null;
  if (!repository) throw new Refusal(`ledger.required names ${check}, and that needs the top of a git repository`);
  const revoked = [...ledger.revoked, ...tip.ledger?.revoked ?? []];
  const retired = once(async () => {
    const changers = commit === null ? [] : await changersOf(repository, commit, [ledger.signers]);
    const befores = await Promise.all(changers.map((changer) => repository.commitOf(`${changer}^`)));
    const lists: Retired[] = [];
    for (const before of befores.filter((before) => before !== null)) {
      lists.push({ commit: before, trust: await trustOf(await pastPolicy(repository, before), revoked) });
    }
    return lists;
  });
  return {
    ...await signedRecords(repository, KINDS[check], cache),
    repository,
    trust: await trustOf(policy, revoked),
    retired,
  };
}
