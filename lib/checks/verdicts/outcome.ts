// What the verdicts check returns.

import type { Finding } from "../../findings/finding.ts";
import { counted, listed, shortId } from "../../text/wording.ts";
import type { GateResult } from "./rules/trailer_rules.ts";

export interface JudgedCommit {
  /** Null for a message file. */
  readonly id: string | null;
  readonly time: number;
  readonly author: string;
  readonly title: string;
  /** At or before `since`. */
  readonly history: boolean;
  readonly gates: readonly GateResult[];
}

export interface VerdictsOutcome {
  readonly commits: readonly JudgedCommit[];
  readonly findings: readonly Finding[];
  readonly notes: readonly string[];
  /** Whether there was anything to judge, or anything was asked for. */
  readonly active: boolean;
}

export function rebasedNote(commits: readonly JudgedCommit[]): string[] {
  const rebased = commits.flatMap(({ id, gates }) =>
    gates.filter((result) => result.rebased).map(({ gate }) => id ? `${gate} on ${shortId(id)}` : gate)
  );
  return rebased.length ? [`${counted(rebased.length, "verdict")} accepted as rebased: ${listed(rebased)}`] : [];
}
