// The ledger's part of the verdicts check.

import type { Finding } from "../../../findings/finding.ts";
import { FETCH_THE_LEDGER } from "../../../ledger/ledger.ts";
import type { Place } from "../../../text/place.ts";
import { byText, shortId } from "../../../text/wording.ts";
import type { Standing } from "../outcome.ts";
import type { CommitResult } from "../rules/trailer_rules.ts";
import { type CoverState, isCovered, POLICY_APPROVAL } from "./cover.ts";
import type { Coverage } from "./coverage.ts";
import { coverFindings, invalidEntry, placeOfRemark, spanFlags } from "./ledger_rules.ts";
import { type LedgerReview, reviewNotes, reviewsOf } from "./reviews.ts";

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

function remarksOf({ gate, entries }: LedgerReview): Remarked[] {
  return entries.flatMap(({ reviewer, findings }) =>
    findings.filter(({ severity }) => severity !== "major").map((remark) => {
      const { severity, message } = remark;
      return { gate, reviewer, severity, message, ...placeOfRemark(remark) };
    })
  );
}

export async function judgeByLedger(coverage: Coverage, isAudit: boolean): Promise<LedgerJudgement> {
  const approvals = await coverage.approvals();
  const byCover = await reviewsOf(coverage, [...await coverage.verdicts(), approvals]);
  const judgements = new Map<string, CommitResult>();
  const judgementOf = (commit: string): CommitResult => {
    const judgement = judgements.get(commit) ?? { gates: [], findings: [] };
    judgements.set(commit, judgement);
    return judgement;
  };
  for (const [cover, review] of byCover) {
    // What lacks an owner's approval is reported with the policy.
    if (cover.gate === POLICY_APPROVAL) continue;
    const { gate, rebased, commit, carried } = review;
    const rounds = [...review.entries, ...review.earlier].filter(({ kind }) => kind === "verdict");
    const verdicts = [...rounds, ...cover.trailers.map(({ verdict }) => verdict)];
    const isOneCommit = !coverage.isRequest && carried.every((id) => coverage.judged.get(id) === commit);
    const span = { review, files: cover.span.files };
    const keys = cover.trailers.map(({ key }) => key).filter((key) => key !== "unsigned");
    judgementOf(commit).gates.push({ gate, standing: STANDINGS[cover.state], rebased, verdicts, keys, span });
    judgementOf(commit).findings.push(...coverFindings(cover, spanFlags(cover.span, isOneCommit), !coverage.isRequest));
    const standing = isCovered(cover) ? "carried" : STANDINGS[cover.state];
    for (const id of carried) judgementOf(id).gates.push({ gate, standing, rebased: false, verdicts: [], span });
  }

  const { ledger, rejected, root } = coverage;
  const reviews = [...byCover.values()];
  const counting = new Set([...byCover.keys()].flatMap(({ entries }) => entries));
  const invalid = [
    ...ledger.damaged,
    ...[...rejected].filter(([signed]) => !counting.has(signed) && !signed.removed).map(([{ file }, fault]) => ({
      file,
      fault,
    })),
  ];
  return {
    of: (commit) => coverage.judged.has(commit) ? judgementOf(commit) : null,
    findings: invalid.sort((a, b) => byText(a.file, b.file)).map(({ file, fault }) => invalidEntry(file, fault)),
    notes: [
      ...root ? [`the ledger's root of trust is ${shortId(root)}: it and its ancestors owe no entry`] : [],
      ...coverage.isRequest ? ["the range has not landed, so its net change is judged as one request"] : [],
      ...ledger.exists || coverage.judged.size === 0 ? [] : [FETCH_THE_LEDGER],
      ...reviewNotes(reviews),
    ],
    reviews,
    remarks: isAudit ? [] : reviews.flatMap(remarksOf),
  };
}
