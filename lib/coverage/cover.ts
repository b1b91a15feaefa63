// What the entries say about one change (rules 6 to 13).

import { type ApprovalCount, approvalsOf, mayBlock } from "./approvals.ts";
import { bucketOf } from "./bucket.ts";
import type { Context, JudgedSpan } from "./context.ts";
import { hasLanded } from "./earlier_landing.ts";
import { givenBy, raisedBy, type RaisedFinding, type SignedEntry } from "./entries.ts";
import type { SignedTrailer } from "./facts.ts";
import { isAfterwards, isFixed, isFor, isOfAnotherRequest, isWithdrawn, liftOf } from "./findings.ts";
import { isOfGate, versionOf } from "./gates.ts";
import { type KeyFault, keyFaultOf, knows } from "./people.ts";

export type CoverState = "signed" | "waived" | "empty" | "blocked" | "missing";

/** Why an entry that fits a change does not speak. */
export type Silence = KeyFault | "afterwards" | "used" | "rebased" | "other_branch" | "other_request" | "withdrawn";

export interface Cover {
  readonly state: CoverState;
  readonly span: JudgedSpan;
  /** The blocks, passes and waivers that speak, and what lifted their findings. */
  readonly entries: readonly SignedEntry[];
  readonly trailers: readonly SignedTrailer[];
  readonly silent: ReadonlyMap<SignedEntry, Silence>;
  readonly open: readonly RaisedFinding[];
  /** Rule 17: the open findings of other rounds, which no entry about this change has copied. */
  readonly standing: readonly RaisedFinding[];
  readonly approvals: ApprovalCount;
  /** Each pass or waiver fits by its patch digest alone. */
  readonly rebased: boolean;
  /** The blocks on its single commits that yield to it. Of an empty request: what an undoing has yet to name. */
  readonly overtaken: readonly SignedEntry[];
}

export const isCovered = ({ state }: Cover): boolean => state !== "blocked" && state !== "missing";

export const blockingIn = ({ open, standing }: Cover): RaisedFinding[] => [...open, ...standing];

export function withoutEntries(span: JudgedSpan, state: CoverState): Cover {
  const approvals = { gate: span.gate, count: 0, uncounted: new Map() };
  const none = { entries: [], trailers: [], silent: new Map(), open: [], standing: [], overtaken: [] };
  return { state, span, ...none, approvals, rebased: false };
}

/** Digests are compared in full only where some entry could fit by its patch digest alone. */
function fitting(context: Context, span: JudgedSpan, exact: string): SignedEntry[] {
  const { gate, files } = span;
  const bucket = bucketOf(gate.name, files);
  if (!context.facts.buckets.has(bucket)) return [];
  const { size, byDigest } = context.ask.bucket(bucket);
  const withDigest = (digest: string): readonly SignedEntry[] => byDigest.get(digest) ?? [];
  const exactly = withDigest(exact);
  const counting = exactly.filter((signed) => keyFaultOf(context, span, signed) === null);
  const hasOthers = ({ entry }: SignedEntry): boolean =>
    withDigest(entry.patch).some(({ entry }) => entry.exact !== exact);
  const mayHaveOthers = exactly.length < size && (counting.length === 0 || counting.some(hasOthers));
  const byPatch = mayHaveOthers ? withDigest(context.ask.patch(exact, gate.name, files)) : [];
  return [...new Set([...exactly, ...byPatch])].filter((signed) => isOfGate(signed, gate));
}

/** Rule 9. */
function isBlockHere({ terms }: JudgedSpan, signed: SignedEntry): boolean {
  const isSeen = (name: string): boolean => signed.entry.seen?.some(({ branch }) => branch === name) ?? false;
  return terms.request !== null || terms.branches.some((branch) => isFor(signed, branch) || isSeen(branch.name));
}

/** Rule 8, and what rules 7 and 11 ask of the entry alone. */
function passSilence(context: Context, span: JudgedSpan, signed: SignedEntry, exact: string): Silence | null {
  const { entry } = signed;
  const { policies, branches } = span.terms;
  if (entry.exact !== exact && policies.some(({ refusesRebased }) => refusesRebased)) return "rebased";
  const isPersonal = entry.kind === "verdict" && givenBy(entry) === "person" &&
    (entry.witness !== undefined || versionOf(span) > 1);
  const isPortable = entry.kind === "verdict" && !isPersonal && !entry.for_target_only;
  if (!isPortable && !branches.some((branch) => isFor(signed, branch))) return "other_branch";
  if (isPersonal && isOfAnotherRequest(span, signed)) return "other_request";
  return isWithdrawn(context, span, signed) ? "withdrawn" : null;
}

/** Tests each entry that fits by itself, and sorts it by what it says. */
function sorted(context: Context, span: JudgedSpan, exact: string) {
  const entries = fitting(context, span, exact);
  const silent = new Map<SignedEntry, Silence>();
  const blocks = new Map<SignedEntry, RaisedFinding[]>();
  const lifts: SignedEntry[] = [];
  const passing: SignedEntry[] = [];
  for (const signed of entries.filter(({ entry }) => ["verdict", "waiver", "policy"].includes(entry.kind))) {
    const { entry } = signed;
    const copied = entry.standing?.filter((finding) => !isFixed(context, span, finding, entries)) ?? [];
    const findings = [...raisedBy(signed), ...copied].map((finding) => ({
      finding,
      lift: liftOf(context, span, finding),
    }));
    const open = findings.filter(({ lift }) => !lift).map(({ finding }) => finding);
    const silence = keyFaultOf(context, span, signed, open.length > 0) ??
      (isAfterwards(context, span, signed) ? "afterwards" : null) ??
      (open.length > 0 ? null : passSilence(context, span, signed, exact));
    if (silence) silent.set(signed, silence);
    else if (open.length === 0) passing.push(signed);
    else if (mayBlock(span, entry)) blocks.set(signed, open);
    if (!silence) lifts.push(...findings.flatMap(({ lift }) => lift ?? []));
  }

  // Rule 7.
  for (const signed of passing) {
    if (hasLanded(context, span, (commit) => knows(context, signed.entry, commit))) silent.set(signed, "used");
  }
  return { silent, blocks, lifts, passing: passing.filter((signed) => !silent.has(signed)) };
}

/** Rule 13. */
export function coverOf(context: Context, span: JudgedSpan, trailers: readonly SignedTrailer[] = []): Cover {
  const exact = context.facts.exactDigest(span.gate.name, span.files);
  const { silent, blocks, lifts, passing } = sorted(context, span, exact);
  // Rule 11.
  const passes = passing.filter(({ entry }) =>
    entry.kind !== "waiver" && !entry.incomplete && (entry.major === 0 || givenBy(entry) === "model")
  );
  const approvals = approvalsOf(context, span, { passes, trailers, speaking: [...passing, ...blocks.keys()] });
  const isEnough = approvals.count >= approvals.gate.approvals;
  const isWaived = passing.some(({ entry }) => entry.kind === "waiver");
  for (const signed of blocks.keys()) {
    if (isBlockHere(span, signed) || !(isEnough || isWaived)) continue;
    blocks.delete(signed);
    silent.set(signed, "other_branch");
  }
  const isBlocked = blocks.size > 0 || trailers.some(({ major }) => major > 0);
  return {
    state: isEnough && !isBlocked ? "signed" : isWaived ? "waived" : isBlocked ? "blocked" : "missing",
    span,
    entries: [...new Set([...blocks.keys(), ...passing, ...lifts])],
    trailers,
    silent,
    open: [...blocks.values()].flat(),
    standing: [],
    approvals,
    rebased: passing.length > 0 && passing.every(({ entry }) => entry.exact !== exact),
    overtaken: [],
  };
}

/** Law 7: a model has blocked this very change since it landed, in another request. It is not asked again. */
export const laterBlock = ({ state, silent }: Cover): SignedEntry | undefined =>
  [...state === "missing" ? silent : []].find(([{ entry }, silence]) =>
    silence === "afterwards" && entry.major > 0 && givenBy(entry) === "model"
  )?.[0];
