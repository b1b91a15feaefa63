// Where a request stands. `check` decides that, and this only sorts its result for people.

import { requires } from "../checks/signed_only.ts";
import { blockingIn, isCovered } from "../coverage/cover.ts";
import { type EntryFinding, givenBy, type RaisedFinding, type SignedEntry } from "../coverage/entries.ts";
import { POLICY_APPROVAL } from "../coverage/gates.ts";
import type { Code } from "../findings/codes.ts";
import type { Finding } from "../findings/finding.ts";
import { byTime } from "../ledger/ledger.ts";
import type { CheckDetails } from "../project/run_checks.ts";
import { owedAmong } from "../recording/signed/owed.ts";
import type { GatedChange } from "../recording/signed/subject.ts";

export interface RequestState {
  readonly outcome: "passed" | "waiting" | "blocked";
  readonly result: CheckDetails;
  /** Those that the change touches. */
  readonly gates: readonly GatedChange[];
  /** The gates that lack a review or an approval. */
  readonly lacking: readonly GatedChange[];
  /** Each once, though it blocks in several gates. */
  readonly blocking: readonly RaisedFinding[];
  /** The major findings that a waiver lets through. */
  readonly waived: readonly RaisedFinding[];
  /** What the last round found that does not block. */
  readonly remarks: readonly EntryFinding[];
  /** The errors that are not about a gate or the policy. */
  readonly errors: readonly Finding[];
  /** The files and objections for which an owner's approval is lacking. */
  readonly unapproved: readonly string[];
  /** Rules and plans that CI has yet to review. */
  readonly unreviewed: readonly Finding[];
  /** All of its entries, oldest first. */
  readonly rounds: readonly SignedEntry[];
}

const UNREVIEWED: readonly Code[] = [
  "validation_missing",
  "validation_stale",
  "executing_without_critique",
  "critique_stale",
];

export const isModelsRound = ({ entry }: SignedEntry): boolean =>
  entry.kind === "verdict" && givenBy(entry) === "model";

/** `result` is of the range that decides: the request's own, or what it landed as. `all` are the request's gates. */
export function stateOf(result: CheckDetails, all: readonly GatedChange[]): RequestState {
  const gates = owedAmong(all);
  const found = result.findings.filter(({ level }) => level === "error");
  const has = (code: Code): boolean => found.some((one) => one.code === code);

  const open = has("verdict_blocked") ? gates.flatMap(({ cover }) => isCovered(cover) ? [] : blockingIn(cover)) : [];
  const blocking = [...new Map(open.map((one) => [`${one.id} ${one.message}`, one])).values()];
  const lacking = has("verdict_missing") ? gates.filter(({ cover }) => cover.state === "missing") : [];
  const unapproved = found.filter(({ code }) =>
    code === "policy_changed" && all.some(({ cover }) => cover.span.gate === POLICY_APPROVAL)
  );
  const { config } = result.scope.policies.forCommits;
  const unreviewed = found.filter(({ check, code }) => UNREVIEWED.includes(code) && requires(config, check));
  const errors = found.filter((one) =>
    !unapproved.includes(one) && !unreviewed.includes(one) &&
    !(one.code === "verdict_blocked" && blocking.length > 0) &&
    !(one.code === "verdict_missing" && lacking.length > 0)
  );
  const speaking = [...new Set(gates.flatMap(({ cover }) => cover.entries))];
  const rounds = new Map([...all.flatMap((gated) => gated.rounds), ...speaking].map((signed) => [signed.id, signed]));
  return {
    outcome: result.ok ? "passed" : blocking.length + errors.length > 0 ? "blocked" : "waiting",
    result,
    gates,
    lacking,
    blocking,
    waived: gates.flatMap(({ cover }) => cover.state === "waived" ? blockingIn(cover) : []),
    remarks: speaking.flatMap(({ entry }) => entry.findings).filter(({ severity }) => severity !== "major"),
    errors,
    unapproved: [...new Set(unapproved.map(({ subject }) => subject))],
    unreviewed,
    rounds: [...rounds.values()].sort(byTime),
  };
}
