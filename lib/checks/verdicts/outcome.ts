// What the verdicts check returns.

import type { Code } from "../../findings/codes.ts";
import type { FileChange } from "../../git/change.ts";
import { counted, listed, shortId } from "../../text/wording.ts";
import type { Outcome } from "../check.ts";
import type { LedgerJudgement } from "./ledger/judge.ts";
import type { LedgerReview } from "./ledger/reviews.ts";
import type { Counts } from "./message/grammar.ts";

/** How a gate was passed, or the code that fails it. A commit inside a span that the ledger covers is carried. */
export type Standing = "signed" | "bound" | "present" | "waived" | "carried" | Code;

export interface GateResult {
  readonly gate: string;
  readonly standing: Standing;
  readonly rebased: boolean;
  readonly verdicts: readonly (Counts & { readonly reviewer: string })[];
  /** The fingerprints of the keys that signed its trailers. */
  readonly keys?: readonly string[];
  /** Of a gate that trailers passed: the paths that it is for. None means all. */
  readonly paths?: readonly string[];
  /** Where the ledger judges it: the review of its span, and the files of that which the gate is for. */
  readonly span?: { readonly review: LedgerReview; readonly files: readonly FileChange[] };
}

export interface JudgedCommit {
  /** Null for a message file. */
  readonly id: string | null;
  readonly time: number;
  readonly author: string;
  readonly title: string;
  /** At or before `since`. */
  readonly history: boolean;
  /** At or before a root that the caller named. */
  readonly unverified?: boolean;
  readonly gates: readonly GateResult[];
  /** What the trailers of such a commit claim. Nothing has verified it. */
  readonly unjudged?: readonly Pick<GateResult, "gate" | "verdicts">[];
}

export interface VerdictsOutcome extends Outcome {
  readonly commits: readonly JudgedCommit[];
  /** Absent where no ledger has a say. */
  readonly ledger?: Pick<LedgerJudgement, "reviews" | "remarks" | "root">;
}

export function rebasedNote(commits: readonly JudgedCommit[]): string[] {
  const rebased = commits.flatMap(({ id, gates }) =>
    gates.filter((result) => result.rebased).map(({ gate }) => id ? `${gate} on ${shortId(id)}` : gate)
  );
  return rebased.length ? [`${counted(rebased.length, "verdict")} accepted as rebased: ${listed(rebased)}`] : [];
}
