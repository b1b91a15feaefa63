// The ledger's part of the verdicts check.

import { pastPolicy } from "../../../config/past_policy.ts";
import { allowsDisputes, reviewerOf } from "../../../config/reviewer.ts";
import { blockingIn, type Cover, type CoverState, isCovered } from "../../../coverage/cover.ts";
import { givenBy } from "../../../coverage/entries.ts";
import type { Covers } from "../../../coverage/gate_line.ts";
import { POLICY_APPROVAL } from "../../../coverage/gates.ts";
import type { Finding } from "../../../findings/finding.ts";
import { exactOf } from "../../../ledger/answers.ts";
import { failureOf } from "../../../ledger/failed_reviews.ts";
import { FETCH_THE_LEDGER } from "../../../ledger/ledger.ts";
import { grouped } from "../../../runtime/grouped.ts";
import { LIMITS } from "../../../runtime/limits.ts";
import type { Place } from "../../../text/place.ts";
import { byText, counted, givenRootNote, shortId } from "../../../text/wording.ts";
import { findGate } from "../demands.ts";
import type { Standing } from "../outcome.ts";
import type { CommitResult } from "../rules/trailer_rules.ts";
import type { Coverage } from "./coverage.ts";
import {
  coverFindings,
  invalidEntry,
  isKeyFault,
  placeOfRemark,
  type Remedies,
  spanFlags,
  unacceptedNote,
  whySilent,
} from "./ledger_rules.ts";
import { type LedgerReview, reviewNotes, reviewsOf } from "./reviews.ts";
import { upheldIn } from "./upheld.ts";

/** Something that a reviewer found and that does not block, at its place. */
export interface Remarked extends Pick<Place, "file" | "line"> {
  readonly gate: string;
  readonly reviewer: string;
  readonly severity: string;
  readonly message: string;
}

export interface LedgerJudgement {
  /** Null for a commit that the ledger does not judge. */
  of(commit: string): CommitResult | null;
  /** Whether a commit is at or before a root that the caller named. */
  isUnverified(commit: string): boolean;
  /** Where trust begins. */
  readonly root: string;
  /** About entries, not about commits. */
  readonly findings: readonly Finding[];
  readonly notes: readonly string[];
  readonly reviews: readonly LedgerReview[];
  readonly remarks: readonly Remarked[];
}

const STANDINGS: Record<CoverState, Standing> = {
  signed: "signed",
  waived: "waived",
  empty: "carried",
  blocked: "verdict_blocked",
  missing: "verdict_missing",
};

function remarksOf({ gate, state, entries }: LedgerReview): Remarked[] {
  return entries.flatMap(({ reviewer, findings }) =>
    findings.filter(({ severity }) => severity !== "major" || state === "waived").map((remark) => {
      const { severity, message } = remark;
      return { gate, reviewer, severity, message, ...placeOfRemark(remark) };
    })
  );
}

/** The flags that name a cover's change again. */
export function flagsFor({ request, history }: Coverage, cover: Cover): string {
  const { base, head } = cover.span;
  return spanFlags(cover, !request && history.commits.get(head)?.parents[0] === base);
}

/** What an owner's command names, where owners act on the forge. */
export function commitOnForge({ history }: Coverage, { span }: Cover): string | null {
  return history.defaultBranch.policy?.owners.some((owner) => owner.startsWith("@")) ? span.head.slice(0, 12) : null;
}

const NOT_REBASED = {
  too_long: `it has over ${LIMITS.runCommits} commits`,
  changes_gate: "it changes a gate among other commits",
  undoes_policy: "its commits change the policy, and change it back",
};

function trustNotes(
  { within, history: { root, defaultBranch }, decision }: Coverage,
  inRange: ReadonlySet<string>,
): string[] {
  const notes = [];
  if (within.root !== undefined) {
    notes.push(givenRootNote(root.id));
  } else if (inRange.has(root.id)) {
    notes.push(`the ledger's root of trust is ${shortId(root.id)}: it and its ancestors owe no entry`);
  }
  if (decision.unaccepted !== null) notes.push(unacceptedNote(decision.unaccepted, defaultBranch.name));
  return notes;
}

function invalidEntries({ ledger }: Coverage, covers: readonly Cover[]): Finding[] {
  const speaking = new Set(covers.flatMap(({ entries }) => entries));
  const faults = new Map(ledger.damaged.map(({ file, fault }) => [file, fault]));
  for (const [signed, silence] of covers.flatMap(({ silent }) => [...silent])) {
    // Deleting its file is how one that never counted is tidied away.
    const isTidied = "removed" in signed && signed.removed;
    const isFault = isKeyFault(silence) && silence !== "revoked";
    if (isFault && !speaking.has(signed) && !isTidied) faults.set(signed.file, whySilent(signed, silence));
  }
  return [...faults].sort(([a], [b]) => byText(a, b)).map(([file, fault]) => invalidEntry(file, fault));
}

/** A key is revoked on purpose, so its entries are no fault. But they explain why history was reviewed late. */
function revokedNotes(covers: readonly Cover[]): string[] {
  const revoked = covers.flatMap(({ silent }) => [...silent]).filter(([, silence]) => silence === "revoked");
  const byKey = grouped([...new Set(revoked.map(([signed]) => signed))], ({ key }) => [key]);
  return [...byKey].sort(([a], [b]) => byText(a, b)).map(([key, entries]) =>
    `the key ${key} is revoked, so what it signed is left out: ${counted(entries.length, "entry", "entries")}`
  );
}

/** Where two policies give a request's gate other paths, the first that is not content speaks for the gate. */
function withOnePerGate(coverage: Coverage): Coverage {
  if (!coverage.request) return coverage;
  const coverIn = (covers: Covers): Cover[] => [...covers.values()].slice(0, 1);
  const byName = grouped(coverage.covers, (covers) => coverIn(covers).map(({ span }) => span.gate.name.toLowerCase()));
  const covers = [...byName.values()].flatMap((all) =>
    all.find((one) => !coverIn(one).every(isCovered)) ?? all.slice(0, 1)
  );
  return { ...coverage, covers };
}

export async function judgeByLedger(coverage: Coverage, isAudit: boolean): Promise<LedgerJudgement> {
  const { ledger, within, request, history, decision } = coverage;
  const inRange = new Set((await within.log.read()).map(({ id }) => id));
  const all = await reviewsOf(withOnePerGate(coverage));
  const byCover = [...all].filter(([, { commit, carried }]) => [commit, ...carried].some((id) => inRange.has(id)));
  const hasOwners = Boolean(history.defaultBranch.policy?.owners.length);
  const { config } = await pastPolicy(within.repository, history.defaultBranch.tip);
  const isBlocked = byCover.some(([{ state }]) => state === "blocked");
  const isUpheld = request && isBlocked
    ? await upheldIn(coverage, request, byCover.flatMap(([cover]) => blockingIn(cover)))
    : null;
  function remediesFor(cover: Cover): Remedies {
    const { gate, files } = cover.span;
    const isUnread = cover.state === "missing" && cover.entries.every(({ entry }) => givenBy(entry) === "person");
    return {
      flags: flagsFor(coverage, cover),
      hasOwners,
      hasLedger: ledger.exists,
      onForge: commitOnForge(coverage, cover),
      mayDispute: (finding) => allowsDisputes(config) && !isUpheld?.(finding),
      model: reviewerOf(config, findGate(config.verdicts.gates, gate.name)).name,
      failure: isUnread ? failureOf(within.repository, exactOf(gate.name, files)) : null,
    };
  }
  const results = new Map<string, CommitResult>();
  const resultOf = (commit: string): CommitResult => {
    const result = results.get(commit) ?? { gates: [], findings: [] };
    results.set(commit, result);
    return result;
  };
  for (const [cover, review] of byCover) {
    // What lacks an owner's approval is reported with the policy.
    if (cover.span.gate === POLICY_APPROVAL) continue;
    const { gate, rebased, commit, carried } = review;
    const rounds = [...review.entries, ...review.earlier].filter(({ kind }) => kind === "verdict");
    const verdicts = [...rounds, ...cover.trailers];
    const span = { review, files: cover.span.files };
    const keys = cover.trailers.map(({ key }) => key).filter((key) => key !== "unsigned");
    resultOf(commit).gates.push({ gate, standing: STANDINGS[cover.state], rebased, verdicts, keys, span });
    // The change may end after the range does.
    const reported = [commit, ...carried].find((id) => inRange.has(id)) ?? commit;
    resultOf(reported).findings.push(...isCovered(cover) ? [] : coverFindings(cover, remediesFor(cover)));
    const standing = isCovered(cover) ? "carried" : STANDINGS[cover.state];
    for (const id of carried) resultOf(id).gates.push({ gate, standing, rebased: false, verdicts: [], span });
  }

  const reviews = byCover.map(([, review]) => review);
  const { notRebased } = decision;
  return {
    of: (commit) => coverage.judged.has(commit) ? resultOf(commit) : null,
    isUnverified: (commit) => within.root !== undefined && !history.commits.has(commit),
    root: history.root.id,
    findings: invalidEntries(coverage, byCover.map(([cover]) => cover)),
    notes: [
      ...trustNotes(coverage, inRange),
      ...revokedNotes(byCover.map(([cover]) => cover)),
      ...request ? ["the range has not landed, so its net change is judged as one request"] : [],
      ...notRebased
        ? [`squash or merge this request: ${NOT_REBASED[notRebased]}, so a rebase would not land it green`]
        : [],
      ...ledger.exists || coverage.judged.size === 0 ? [] : [FETCH_THE_LEDGER],
      ...reviewNotes(reviews),
    ],
    reviews,
    remarks: isAudit ? [] : reviews.flatMap(remarksOf),
  };
}
