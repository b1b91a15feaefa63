// Rule 12: how many reviewers have passed a change.

import type { Context, JudgedSpan } from "./context.ts";
import { type Entry, givenBy, type SignedEntry } from "./entries.ts";
import type { GateTerms, SignedTrailer } from "./facts.ts";
import { gatesOf, POLICY_APPROVAL, versionOf } from "./gates.ts";
import { isByPerson, isReviewer, type Person, plainName } from "./people.ts";

export interface ApprovalCount {
  /** Where two policies have the gate: as the one that lacks more approvals has it. */
  readonly gate: GateTerms;
  readonly count: number;
  /** The passes that are no approval. */
  readonly uncounted: ReadonlyMap<SignedEntry, "own_work" | "no_reviewer">;
}

interface Said {
  readonly passes: readonly SignedEntry[];
  readonly trailers: readonly SignedTrailer[];
  /** The passes, and the other entries that speak. */
  readonly speaking: readonly SignedEntry[];
}

interface Approver {
  /** The key, or the account's number. */
  readonly key: string;
  /** Empty for every model. */
  readonly name: string;
}

/** Rule 9. */
export const mayBlock = (span: JudgedSpan, person: Person): boolean =>
  !person.witness || gatesOf(span).some(({ reviewers }) => isReviewer(reviewers, person));

function isAmongReviewers(context: Context, span: JudgedSpan, gate: GateTerms, person: Person): boolean {
  if (gate === POLICY_APPROVAL || isReviewer(gate.reviewers, person)) return true;
  if (!span.terms.isOnDefaultLine) return false;
  const later = context.accepted.slice(1).filter(({ since }) => !context.holds(span.base, since));
  return later.flatMap(({ policy }) => policy?.gates ?? []).some(({ name, reviewers }) =>
    name.toLowerCase() === gate.name.toLowerCase() && isReviewer(reviewers, person)
  );
}

function isOwnWork({ terms: { request } }: JudgedSpan, pass: Entry, speaking: readonly SignedEntry[]): boolean {
  const recorded = speaking.flatMap(({ entry }) => [entry.author ?? [], entry.pusher ?? []].flat());
  return givenBy(pass) === "person" &&
    [...recorded, ...request?.authors ?? []].some((author) =>
      isByPerson(pass, author) || plainName(author) === plainName(pass.reviewer)
    );
}

function approverOf({ entry, key }: SignedEntry): Approver {
  const { reviewer, witness } = entry;
  const name = givenBy(entry) === "model" ? "" : plainName(reviewer);
  return { key: witness ? reviewer.replace(/.*#/, "#") : key, name };
}

export function approvalsOf(context: Context, span: JudgedSpan, { passes, trailers, speaking }: Said): ApprovalCount {
  const countsNames = versionOf(span) > 1 && span.gate !== POLICY_APPROVAL;
  const counts = gatesOf(span).map((gate): ApprovalCount => {
    const uncounted = new Map<SignedEntry, "own_work" | "no_reviewer">();
    for (const pass of passes) {
      if (!isAmongReviewers(context, span, gate, pass.entry)) uncounted.set(pass, "no_reviewer");
      else if (countsNames && isOwnWork(span, pass.entry, speaking)) uncounted.set(pass, "own_work");
    }
    const passing = trailers.filter((trailer) => trailer.major === 0 && isAmongReviewers(context, span, gate, trailer));
    const approvers = [
      ...passes.filter((pass) => !uncounted.has(pass)).map(approverOf),
      ...passing.map(({ reviewer, key }) => ({ key, name: plainName(reviewer) })),
    ];
    const keys = new Set(approvers.map(({ key }) => key)).size;
    const names = new Set(approvers.map(({ name }) => name)).size;
    return { gate, count: countsNames ? Math.min(keys, names) : keys, uncounted };
  });
  const lacking = ({ gate, count }: ApprovalCount): number => gate.approvals - count;
  return counts.reduce((worst, other) => lacking(other) > lacking(worst) ? other : worst);
}
