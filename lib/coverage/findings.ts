// Rule 10: which findings are still open.

import type { Context, JudgedSpan } from "./context.ts";
import { givenBy, nameOfFinding, type RaisedFinding, type SignedEntry } from "./entries.ts";
import type { Branch } from "./facts.ts";
import { isByPerson, keyFaultOf, knows } from "./people.ts";

export const isFor = ({ entry }: SignedEntry, { name, isDefault }: Branch): boolean =>
  entry.target === undefined || entry.target === name || (isDefault && entry.to_default === true);

/** Rule 6. */
export function isAfterwards(context: Context, { head, terms }: JudgedSpan, signed: SignedEntry): boolean {
  const { entry } = signed;
  const isForJudged = terms.branches.slice(0, 1).some((branch) => isFor(signed, branch));
  const seen = entry.seen?.filter(({ branch }) => !isForJudged || branch === entry.target);
  return terms.request === null && knows(context, { base: entry.base, seen }, head);
}

export function isOfAnotherRequest({ terms: { request } }: JudgedSpan, { entry }: SignedEntry): boolean {
  return typeof request?.id === "string" && entry.request !== null && entry.request !== request.id;
}

/** Whether it counts, and passes rule 6. */
export const isInTime = (context: Context, span: JudgedSpan, signed: SignedEntry): boolean =>
  keyFaultOf(context, span, signed) === null && !isAfterwards(context, span, signed);

const isByItsRaiser = ({ entry }: SignedEntry, { by, reviewer }: RaisedFinding): boolean =>
  givenBy(entry) === by && (by === "model" || isByPerson(entry, reviewer));

/** The overruling or withdrawal that lifts a finding. It is filed with the entry that raised it. */
export function liftOf(context: Context, span: JudgedSpan, finding: RaisedFinding): SignedEntry | undefined {
  return context.ask.bucket(finding.bucket).byAbout.get(nameOfFinding(finding))?.find((signed) => {
    const { kind } = signed.entry;
    if (!isInTime(context, span, signed)) return false;
    if (kind === "withdrawal") return isByItsRaiser(signed, finding) && isByPerson(signed.entry, finding.reviewer);
    const isForBranch = span.terms.branches.some((branch) => isFor(signed, branch));
    return kind === "overruling" && isForBranch && !isOfAnotherRequest(span, signed);
  });
}

/** Rule 11. */
export function isWithdrawn(context: Context, span: JudgedSpan, { id, bucket, entry }: SignedEntry): boolean {
  const naming = context.ask.bucket(bucket).byAbout.get(id) ?? [];
  return naming.some((signed) =>
    signed.entry.kind === "withdrawal" && isByPerson(signed.entry, entry.reviewer) && isInTime(context, span, signed)
  );
}

export function isFixed(
  context: Context,
  span: JudgedSpan,
  finding: RaisedFinding,
  among: readonly SignedEntry[],
): boolean {
  return among.some((signed) =>
    signed.entry.fixed?.includes(nameOfFinding(finding)) && isByItsRaiser(signed, finding) &&
    isInTime(context, span, signed)
  );
}
