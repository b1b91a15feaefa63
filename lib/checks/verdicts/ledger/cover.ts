// What the ledger says about one span, for one gate.

import { type Gate, POLICY_GATE } from "../../../config/config.ts";
import { within } from "../../../git/change.ts";
import type { Span } from "../../../git/history/spans.ts";
import { Repository } from "../../../git/repository.ts";
import { bucketOf } from "../../../ledger/bucket.ts";
import { isBlock } from "../../../ledger/entry.ts";
import type { Ledger, SignedEntry } from "../../../ledger/ledger.ts";
import { distrust, type Trust } from "../../../ledger/trust.ts";
import { findGate } from "../demands.ts";
import type { Verdict } from "../message/grammar.ts";
import { blobsOf } from "../token/fit.ts";
import { exactDigest, patchDigest } from "../token/token.ts";

export type CoverState = "signed" | "waived" | "empty" | "blocked" | "missing";

export interface Cover {
  readonly state: CoverState;
  readonly gate: Gate;
  /** Cut to the gate's paths. */
  readonly span: Span;
  /** The entries about it that count. */
  readonly entries: readonly SignedEntry[];
  /** The signed trailers that approve or block it. */
  readonly trailers: readonly SignedTrailer[];
  /** How many different keys passed it. */
  readonly approvals: number;
  /** An entry that passed it fits by its patch digest alone. */
  readonly rebased: boolean;
  /** Entries about this change that an earlier landing has used. */
  readonly usedElsewhere: number;
  /** Whether anyone could waive it. */
  readonly hasOwners: boolean;
  /** For a run: the entries about those of its commits that were blocked by themselves. */
  readonly blockedCommits?: readonly SignedEntry[];
}

export interface SignedTrailer {
  readonly verdict: Verdict;
  readonly key: string;
}

export interface Lookup {
  readonly repository: Repository;
  readonly ledger: Ledger;
  /** The policy that the span lands under, then any later ones whose keys count too. */
  readonly trusts: readonly [Trust, ...Trust[]];
  isUsed(signed: SignedEntry, gate: Gate): boolean | Promise<boolean>;
  /** Told of each entry that is about the span, and does not count. */
  reject(signed: SignedEntry, reason: string): void;
}

/** An owner's approval is about the whole change, so that nothing it points to can be swapped afterwards. */
export const POLICY_APPROVAL: Gate = { name: POLICY_GATE, paths: [], rubric: [], advisory: false };

export const isCovered = ({ state }: Cover): boolean => state !== "blocked" && state !== "missing";

export const cutTo = (gate: Gate, span: Span): Span => ({
  ...span,
  files: within({ files: span.files, merged: [] }, gate.paths).files,
});

export const exactOf = (gate: Gate, { files }: Span): string => exactDigest(gate.name, null, { files, merged: [] });

export const patchOf = (repository: Repository, gate: Gate, { files }: Span): Promise<string> =>
  patchDigest(gate.name, null, { files, merged: [] }, blobsOf(repository));

function isFor(gate: Gate, { entry }: SignedEntry): boolean {
  const isApproval = gate === POLICY_APPROVAL;
  return entry.gate.toLowerCase() === gate.name.toLowerCase() && isApproval === (entry.kind === "policy");
}

function mayPass(gate: Gate, reviewer: string, trust: Trust, first: Trust): boolean {
  const declared = trust === first || gate === POLICY_APPROVAL
    ? gate
    : findGate(trust.config.verdicts.gates, gate.name) ?? gate;
  return !declared.reviewers?.length || declared.reviewers.includes(reviewer);
}

/** The entries in the span's bucket that are about it. Contents are read only when no trusted entry fits exactly. */
async function entriesAbout(lookup: Lookup, gate: Gate, span: Span, exact: string): Promise<SignedEntry[]> {
  const filed = (await lookup.ledger.inBucket(bucketOf(gate.name, span.files))).filter((signed) => isFor(gate, signed));
  const fitting = filed.filter(({ entry }) => entry.exact === exact);
  if (fitting.length === filed.length) return fitting;
  const vouching = fitting.find((signed) => lookup.trusts.some((trust) => distrust(trust, signed) === null));
  const patch = vouching?.entry.patch ?? await patchOf(lookup.repository, gate, span);
  return filed.filter(({ entry }) => entry.exact === exact || entry.patch === patch);
}

/** `span` is already cut to the gate's paths. */
export async function coverOf(
  lookup: Lookup,
  gate: Gate,
  span: Span,
  trailers: readonly SignedTrailer[] = [],
): Promise<Cover> {
  const hasOwners = lookup.trusts.some(({ config }) => config.ledger?.owners.length);
  const none = { gate, span, entries: [], trailers: [], approvals: 0, rebased: false, usedElsewhere: 0, hasOwners };
  if (span.files.length === 0) return { ...none, state: "empty" };
  const [first] = lookup.trusts;
  const exact = exactOf(gate, span);
  const entries: SignedEntry[] = [];
  const keys = new Set<string>();
  let usedElsewhere = 0;
  for (const signed of await entriesAbout(lookup, gate, span, exact)) {
    const trusts = lookup.trusts.filter((trust) => distrust(trust, signed) === null);
    const { entry } = signed;
    if (trusts.length === 0) lookup.reject(signed, distrust(first, signed) ?? "");
    else if (isBlock(entry)) entries.push(signed);
    else if (entry.exact !== exact && first.config.verdicts.rebased === "refuse") continue;
    else if (await lookup.isUsed(signed, gate)) usedElsewhere++;
    else {
      entries.push(signed);
      if (entry.kind !== "waiver" && trusts.some((trust) => mayPass(gate, entry.reviewer, trust, first))) {
        keys.add(signed.key);
      }
    }
  }
  for (const { verdict, key } of trailers) {
    if (verdict.major === 0 && mayPass(gate, verdict.reviewer, first, first)) keys.add(key);
  }

  const passing = entries.filter(({ entry }) => !isBlock(entry));
  const rebased = passing.length > 0 && passing.every(({ entry }) => entry.exact !== exact);
  const found = { gate, span, entries, trailers, approvals: keys.size, rebased, usedElsewhere, hasOwners };
  const isBlocked = passing.length < entries.length || trailers.some(({ verdict }) => verdict.major > 0);
  const hasPassed = !isBlocked && keys.size >= (gate.approvals ?? 1);
  if (hasPassed) return { ...found, state: "signed" };
  if (entries.some(({ entry }) => entry.kind === "waiver")) return { ...found, state: "waived" };
  return { ...found, state: isBlocked ? "blocked" : "missing" };
}
