// Whose entries count (rules 1 to 4), and who is among a list of people.

import type { Context, JudgedSpan } from "./context.ts";
import type { Entry } from "./entries.ts";
import type { LedgerPolicy } from "./facts.ts";

export type Person = Pick<Entry, "reviewer" | "witness">;

const ACCOUNT = /^@([^#]+)(?:#(\d+))?$/;
export const OWNERS_KINDS: readonly Entry["kind"][] = ["waiver", "overruling", "policy"];

/** The same for a key's holder `Lead` and the account `@lead#1234`. */
export const plainName = (person: string): string => (ACCOUNT.exec(person)?.[1] ?? person).toLowerCase();

/** Rule 1. */
function isNamed(listed: string, { reviewer, witness }: Person, mayLackNumber: boolean): boolean {
  if (!witness) return listed === reviewer;
  const [isAccount, , number] = ACCOUNT.exec(listed) ?? [];
  if (number !== undefined) return number === ACCOUNT.exec(reviewer)?.[2];
  if (!mayLackNumber || !witness.writes) return false;
  return isAccount ? plainName(listed) === plainName(reviewer) : listed === "any-writer";
}

/** Rule 12. */
export function isReviewer(reviewers: readonly string[], person: Person): boolean {
  return reviewers.length === 0 ? !person.witness : reviewers.some((listed) => isNamed(listed, person, true));
}

/** Whether an entry is by the person that another one names as its reviewer. */
export const isByPerson = (entry: Person, reviewer: string): boolean => isNamed(reviewer, entry, false);

/** As much of a signed entry as says whether it counts. */
export interface Signature {
  readonly entry: Person & Pick<Entry, "kind" | "base" | "seen">;
  readonly key: string;
}

export function isListed(policy: LedgerPolicy | null, { entry: { reviewer, witness }, key }: Signature): boolean {
  if (!policy) return false;
  if (!witness) return policy.lists(reviewer, key);
  return !witness.bot && policy.witnesses.includes(witness.name) && policy.lists(witness.name, key);
}

export const isOwner = ({ owners }: LedgerPolicy, person: Person): boolean =>
  owners.some((owner) => isNamed(owner, person, false));

/** An account of a forge, as an entry names it. */
export const nameOfAccount = ({ login, id }: { login: string; id: number }): string => `@${login}#${id}`;

/** Rule 1. */
export function admits(policy: LedgerPolicy | null, signed: Signature): boolean {
  if (!policy || !isListed(policy, signed)) return false;
  return !OWNERS_KINDS.includes(signed.entry.kind) || isOwner(policy, signed.entry);
}

export function knows({ holds }: Context, { base, seen = [] }: Pick<Entry, "base" | "seen">, commit: string): boolean {
  return holds(base, commit) || seen.some((tip) => holds(tip.commit, commit));
}

export type KeyFault = "revoked" | "unlisted" | "no_owner" | "replaced";

/** Rules 2 to 4. Null for an entry that counts. */
export function keyFaultOf(
  context: Context,
  { base, terms: { present } }: Pick<JudgedSpan, "base" | "terms">,
  signed: Signature,
  isBlock = false,
): KeyFault | null {
  if (context.revoked.includes(signed.key)) return "revoked";
  if (admits(present, signed)) return null;
  const admitting = context.accepted.filter(({ policy }) => admits(policy, signed));
  const isAfter = (commit: string): boolean =>
    signed.entry.seen ? knows(context, signed.entry, commit) : context.holds(base, commit);
  if (admitting.some(({ until }) => isBlock || until === null || !isAfter(until))) return null;
  if (admitting.length > 0) return "replaced";
  const policies = [present, ...context.accepted.map(({ policy }) => policy)];
  return policies.some((policy) => isListed(policy, signed)) ? "no_owner" : "unlisted";
}
