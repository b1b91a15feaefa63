// When a model is not asked about a change.

import { whyMissing } from "../../checks/verdicts/ledger/ledger_rules.ts";
import { remarkLine } from "../../checks/verdicts/records/remarks.ts";
import { blockingIn, laterBlock } from "../../coverage/cover.ts";
import { type Entry, type EntryFinding, givenBy } from "../../coverage/entries.ts";
import type { GateTerms } from "../../coverage/facts.ts";
import { gatesOf } from "../../coverage/gates.ts";
import { isReviewer } from "../../coverage/people.ts";
import { exactOf } from "../../ledger/answers.ts";
import { BLOCKED, type Ending, PASSED } from "../run.ts";
import type { Unsigned } from "./entries_file.ts";
import type { GatedChange } from "./subject.ts";

/** Why the reviewer is not asked about this change; null if it is. */
export function alreadyReviewed(
  { cover }: GatedChange,
  unsigned: readonly Unsigned[],
  isSame: (entry: Entry) => boolean,
): Ending | null {
  const { state, span: { gate, files, base, head }, entries, open } = cover;
  const exact = exactOf(gate.name, files);
  const waiting = unsigned.flatMap((entry) => "record" in entry || entry.exact !== exact ? [] : [entry]);
  const notAsked = (status: number, what: string, findings: readonly EntryFinding[]): Ending => (
    { status, outcome: `already ${what}, and not asked again`, details: findings.map(remarkLine) }
  );
  const said = entries.flatMap(({ entry }) => entry.findings);
  if (state === "waived" && entries.some(({ entry }) => givenBy(entry) === "model")) {
    return notAsked(PASSED, state, said);
  }
  const isModelsBlock = (entry: Entry): boolean =>
    givenBy(entry) === "model" && open.some((found) => found.by === "model" && entry.standing?.includes(found));
  const own = new Set(entries.map(({ id }) => id));
  const isBlocked = open.some(({ entry }) => own.has(entry)) || entries.some(({ entry }) => isModelsBlock(entry)) ||
    cover.trailers.some(({ major }) => major > 0);
  if (isBlocked) return notAsked(BLOCKED, "blocked", said);
  const later = laterBlock(cover);
  if (later) return notAsked(BLOCKED, "blocked in another request", later.entry.findings);
  const block = waiting.find(({ major, standing }) => major > 0 || standing?.some(({ by }) => by === "model"));
  if (block) return notAsked(BLOCKED, "blocked in the entries file", block.findings);

  const isWaiting = waiting.some((entry) => entry.base === base && entry.head === head && isSame(entry));
  if (isWaiting) return { status: PASSED, outcome: "already passed in the entries file" };
  const others = blockingIn(cover);
  if (others.some(({ by }) => by === "model") || !entries.some(({ entry }) => isSame(entry))) return null;
  if (state === "blocked") {
    return { status: BLOCKED, outcome: "already passed, but a person's block stands", details: others.map(remarkLine) };
  }
  const details = state === "missing" ? [`it is not green yet: ${whyMissing(cover)}`] : [];
  return { status: PASSED, outcome: "already passed for this change", details };
}

/** By the gate as the change is held to it, or as the default branch has it now. */
export function canPass({ cover: { span }, subject }: GatedChange, reviewer: string): boolean {
  const isSameGate = ({ name }: GateTerms): boolean => name.toLowerCase() === span.gate.name.toLowerCase();
  const gates = [...gatesOf(span), ...subject.history.defaultBranch.policy?.gates.filter(isSameGate) ?? []];
  return gates.some(({ reviewers }) => isReviewer(reviewers, { reviewer }));
}
