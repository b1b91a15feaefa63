// A request's findings so far, and what its next reviewer is told of them.

import { remarkLine } from "../../checks/verdicts/records/remarks.ts";
import {
  type Entry,
  type EntryFinding,
  nameOfFinding,
  raisedBy,
  type RaisedFinding,
  type SignedEntry,
} from "../../coverage/entries.ts";
import { isFor } from "../../coverage/findings.ts";
import { isOfGate } from "../../coverage/gates.ts";
import { admits } from "../../coverage/people.ts";
import { MOST_TEXTS } from "../../ledger/ledger.ts";
import { singleSpaced } from "../../text/spacing.ts";
import type { Aside } from "../brief/brief.ts";
import type { ChangedLine } from "../brief/changed_lines.ts";
import { isMajor } from "../verdict_question.ts";
import { lineDigests } from "./blocked_lines.ts";
import type { GatedChange } from "./subject.ts";

export const isOwnersWord = ({ entry }: SignedEntry): boolean => entry.kind === "waiver" || entry.kind === "overruling";

/** Those of a model that the next round must say something of. */
export const openToModel = ({ standing }: GatedChange): RaisedFinding[] => standing.filter(({ by }) => by === "model");

export const saysTheSame = (one: EntryFinding, other: EntryFinding): boolean =>
  singleSpaced(one.message) === singleSpaced(other.message) && (one.file ?? null) === (other.file ?? null);

/** Each finding that was overruled or withdrawn, with the entry that did it. */
export function liftedFindings({ rounds, standing, cover }: GatedChange): [RaisedFinding, Entry][] {
  const open = new Set([...standing, ...cover.open].map(nameOfFinding));
  return rounds.flatMap(raisedBy).flatMap((finding) => {
    const name = nameOfFinding(finding);
    const lift = rounds.find((signed) =>
      signed.entry.about === name && signed.entry.kind !== "upholding" &&
      (signed.entry.kind === "withdrawal" || cover.span.terms.branches.some((branch) => isFor(signed, branch)))
    );
    return lift && !open.has(name) ? [[finding, lift.entry] as [RaisedFinding, Entry]] : [];
  });
}

/** The findings of any request, this one too, whose lines the change holds, and that are not open in this one. */
async function blocksOnItsLines(gated: GatedChange, changed: readonly ChangedLine[]): Promise<string[]> {
  const { subject: { ledger, history }, cover, rounds, standing } = gated;
  const held = new Set(lineDigests(changed));
  const texts = held.size > MOST_TEXTS ? ['"severity":"major"'] : [...held].map((line) => JSON.stringify(line));
  const all = (await ledger.saying(texts)).filter((signed) =>
    isOfGate(signed, cover.span.gate) && admits(history.defaultBranch.policy, signed)
  );
  const withdrawn = all.filter(({ entry }) => entry.kind === "withdrawal").map(({ entry }) => entry.about);
  const told = [...standing, ...liftedFindings(gated).map(([finding]) => finding)];
  return all.flatMap((signed) =>
    raisedBy(signed).filter((finding) => {
      const { lines = [] } = finding;
      const isHeld = lines.length > 0 && lines.filter((line) => held.has(line)).length * 2 >= lines.length;
      return isHeld && !withdrawn.includes(nameOfFinding(finding)) && !told.some((one) => saysTheSame(one, finding));
    }).map((finding) => {
      const other = signed.entry.request === null ? "another request" : `another request (${signed.entry.request})`;
      const where = rounds.includes(signed) ? "an earlier round of this request" : other;
      const overruling = all.find((one) =>
        one.entry.kind === "overruling" && one.entry.about === nameOfFinding(finding) && isFor(one, history.branch)
      );
      const settled = overruling ? `\nAn owner overruled it there: ${overruling.entry.reason}` : "";
      return `in ${where}: ${remarkLine({ ...finding, id: undefined })}${settled}`;
    })
  );
}

export async function storyOf(gated: GatedChange, changed: readonly ChangedLine[]): Promise<Aside[]> {
  const { rounds, standing } = gated;
  const last = rounds.findLast(({ entry }) => entry.kind === "verdict")?.entry;
  const waivers = rounds.filter(({ entry }) => entry.kind === "waiver").map(({ entry }) =>
    `An owner waived an earlier push: ${entry.reason}`
  );
  const lifts = liftedFindings(gated).map(([finding, { kind, reason }]) =>
    `${remarkLine(finding)}\n${kind === "overruling" ? "An owner overruled it" : "Its reviewer withdrew it"}: ${reason}`
  );
  return [
    {
      title: "Findings of this request that are still open",
      text: openToModel(gated).map(remarkLine).join("\n"),
      lead:
        `Say of each, in "earlier", whether it is fixed. If you are shown only a part of the change, and that has nothing to do with one, say fixed: the other parts decide. Put only what is new in "findings".`,
    },
    {
      title: "What the last round found that did not block",
      text: last?.findings.filter((found) => !isMajor(found)).map(remarkLine).join("\n") ?? "",
      lead: "Repeat one, in the same words, only if it still holds.",
    },
    {
      title: "Blocks by people",
      text: standing.filter(({ by, message }) => by === "person" && message !== "").map(remarkLine).join("\n"),
    },
    {
      title: "What has been settled in this request",
      text: [...lifts, ...waivers].join("\n\n"),
      lead:
        "Do not report these again, in any words, and count what was waived as fixed, unless the change has made it worse.",
    },
    {
      title: "Blocks on lines that this change holds too",
      text: [...new Set(await blocksOnItsLines(gated, changed))].join("\n"),
      lead: "These are not open findings of this request. Judge for yourself, and report one as new if it holds here.",
    },
  ];
}
