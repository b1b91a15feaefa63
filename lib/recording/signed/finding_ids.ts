// A finding's id, which it keeps for the life of its request.

import type { EntryFinding } from "../../coverage/entries.ts";
import type { ChangedLine } from "../brief/changed_lines.ts";
import type { ChangeReview } from "../change_review.ts";
import { isMajor } from "../verdict_question.ts";
import { linesAbout } from "./blocked_lines.ts";
import type { Unsigned } from "./entries_file.ts";
import { liftedFindings, openToModel, saysTheSame } from "./story.ts";
import type { GatedChange } from "./subject.ts";

/** Gives the ids that no finding of the request has, in any gate. */
export function newIds(gates: readonly GatedChange[], unsigned: readonly Unsigned[] = []): () => string {
  const signed = gates.flatMap(({ rounds }) => rounds.map(({ entry }) => entry));
  const waiting = unsigned.flatMap((entry) =>
    "record" in entry || !gates[0]?.subject.asked.commits.has(entry.head) ? [] : [entry]
  );
  let last = 0;
  for (const { findings } of [...signed, ...waiting]) {
    for (const [index, { id }] of findings.entries()) last = Math.max(last, Number(id?.slice(1) ?? index + 1) || 0);
  }
  return () => `F${++last}`;
}

/** Two rounds that ran at once may have given one id to two findings. The later gets another. */
export function withFreeIds(gates: readonly GatedChange[], findings: readonly EntryFinding[]): EntryFinding[] {
  const signed = gates.flatMap(({ rounds }) => rounds.flatMap(({ entry }) => entry.findings));
  const nextId = newIds(gates);
  const isTaken = (found: EntryFinding): boolean =>
    signed.some((one) => one.id && one.id === found.id && !saysTheSame(one, found));
  return findings.some(isTaken) ? findings.map((found) => ({ ...found, id: nextId() })) : [...findings];
}

/** A round's findings as its entry has them. One that is reported again keeps its id, and stays lifted if it was. */
export function numbered(
  gated: GatedChange,
  review: Pick<ChangeReview, "findings" | "open">,
  changed: readonly ChangedLine[],
  nextId: () => string,
): EntryFinding[] {
  const stillOpen = openToModel(gated).filter(({ id }) => review.open.includes(id));
  const lifted = liftedFindings(gated).map(([finding]) => finding);
  // The same words about other lines are another finding.
  const isLifted = (found: EntryFinding): boolean =>
    lifted.some((one) =>
      saysTheSame(one, found) && linesAbout(found, changed).every((line) => one.lines?.includes(line))
    );
  const isNew = (found: EntryFinding): boolean =>
    !isMajor(found) || !(isLifted(found) || stillOpen.some((one) => saysTheSame(one, found)));
  const earlier = gated.rounds.flatMap(({ entry }) => entry.findings);
  const taken = new Set(lifted.map(({ id }) => id));
  return review.findings.filter(isNew).map(
    (found) => {
      const id = earlier.find((one) => one.id && !taken.has(one.id) && saysTheSame(one, found))?.id ?? nextId();
      taken.add(id);
      return {
        ...found,
        message: found.message.toWellFormed(),
        id,
        lines: isMajor(found) ? linesAbout(found, changed) : undefined,
      };
    },
  );
}
