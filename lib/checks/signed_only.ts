// Where only signed records count for rules or plans: the ledger's records, and whose keys count.

import type { Config } from "../config/config.ts";
import { pastPolicy } from "../config/past_policy.ts";
import { type Policy, signersFiles } from "../config/policy.ts";
import { admits } from "../coverage/people.ts";
import { changersOf } from "../git/history/ancestry.ts";
import { Repository } from "../git/repository.ts";
import type { NamedBranch } from "../ledger/branches.ts";
import { ledgerPolicyOf } from "../ledger/policy_facts.ts";
import { type SignedRecord, type SignedRecords, signedRecords } from "../ledger/signed_records.ts";
import { once } from "../runtime/memoized.ts";
import { Refusal } from "../runtime/refusal.ts";
import type { Cache } from "../tree/cache.ts";
import type { Scope } from "./check.ts";

export interface Retired {
  /** The last commit at which these signers were listed. */
  readonly commit: string;
  counts(record: SignedRecord): boolean;
}

export interface SignedOnly extends SignedRecords {
  readonly repository: Repository;
  counts(record: SignedRecord): boolean;
  /** Whether it is an owner's word: signed by one, or by a witness of an owner's `account`. */
  isOwners(record: SignedRecord, account?: string): boolean;
  /** Earlier lists of signers, newest first. What they signed counts as far as it was fresh then. */
  retired(): Promise<readonly Retired[]>;
}

export interface Governance {
  readonly repository: Repository | null;
  /** It says what must be signed. Its signers count where the default branch has no ledger. */
  readonly policy: Policy;
  defaultBranch(): Promise<NamedBranch | null>;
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
    defaultBranch: within?.defaultBranch ?? (() => Promise.resolve(null)),
    tip: tip.config,
  };
}

/** Null where records in the tree count. The change that brings in a ledger owes it nothing. */
export async function signedOnly(
  check: keyof typeof KINDS,
  governance: Governance,
  cache: Cache,
): Promise<SignedOnly | null> {
  const { repository, policy, tip } = governance;
  if (!policy.config.ledger || !(requires(policy.config, check) || requires(tip, check))) return null;
  if (!repository) throw new Refusal(`ledger.required names ${check}, and that needs the top of a git repository`);
  const judge = await signersOf(repository, governance);
  const revoked = [judge.policy.config, tip].flatMap(({ ledger }) => ledger?.revoked ?? []);

  async function countingUnder(listing: Policy): Promise<(record: SignedRecord) => boolean> {
    const facts = await ledgerPolicyOf(listing);
    return ({ entry, key }) => !revoked.includes(key) && Boolean(facts?.lists(entry.reviewer, key));
  }

  const retired = once(async () => {
    const paths = signersFiles(judge.policy.config);
    const changers = judge.commit === null ? [] : await changersOf(repository, judge.commit, paths);
    const befores = await Promise.all(changers.map((changer) => repository.commitOf(`${changer}^`)));
    const lists: Retired[] = [];
    for (const before of befores.filter((before) => before !== null)) {
      lists.push({ commit: before, counts: await countingUnder(await pastPolicy(repository, before)) });
    }
    return lists;
  });
  const records = await signedRecords(repository, KINDS[check], cache);
  const facts = await ledgerPolicyOf(judge.policy);
  function isOwners({ entry: { reviewer }, key }: SignedRecord, account?: string): boolean {
    const witness = account === undefined ? undefined : { name: reviewer, link: "", writes: false, bot: false };
    const entry = { kind: "overruling", base: null, reviewer: account ?? reviewer, witness } as const;
    return !revoked.includes(key) && admits(facts, { entry, key });
  }
  return { ...records, repository, isOwners, counts: await countingUnder(judge.policy), retired };
}

/** The policy whose keys count, and the commit that it is from. A target adds no key. */
export async function signersOf(repository: Repository, { policy, commit, defaultBranch }: Governance) {
  const main = await defaultBranch();
  if (!main || commit === null || main.tip === commit) return { policy, commit };
  const ofMain = await pastPolicy(repository, main.tip);
  return ofMain.config.ledger ? { policy: ofMain, commit: main.tip } : { policy, commit };
}
