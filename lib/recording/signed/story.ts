// A request's findings so far: their ids, and what its next reviewer is told of them.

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
import { sha256 } from "../../text/digest.ts";
import { singleSpaced } from "../../text/spacing.ts";
import type { Aside } from "../brief/brief.ts";
import type { ChangedLine } from "../brief/changed_lines.ts";
import type { ChangeReview } from "../change_review.ts";
import { isMajor } from "../verdict_question.ts";
import type { Unsigned } from "./entries_file.ts";
import { type GatedChange, gatesOfChange, type NamedChange } from "./subject.ts";

const MOST_LINES = 100;

export const isOwnersWord = ({ entry }: SignedEntry): boolean => entry.kind === "waiver" || entry.kind === "overruling";

/** Those of a model that the next round must say something of. */
export const openToModel = ({ standing }: GatedChange): RaisedFinding[] => standing.filter(({ by }) => by === "model");

/** Gives the ids that no finding of the request has, in any gate. */
export async function newIds(subject: NamedChange, unsigned: readonly Unsigned[] = []): Promise<() => string> {
  const signed = (await gatesOfChange(subject)).flatMap(({ rounds }) => rounds.map(({ entry }) => entry));
  const waiting = unsigned.flatMap((entry) =>
    "record" in entry || !subject.asked.commits.has(entry.head) ? [] : [entry]
  );
  let last = 0;
  for (const { findings } of [...signed, ...waiting]) {
    for (const [index, { id }] of findings.entries()) last = Math.max(last, Number(id?.slice(1) ?? index + 1) || 0);
  }
  return () => `F${++last}`;
}

/** Spacing does not count, and a line as short as a bracket says nothing. */
function digestsOf(lines: readonly ChangedLine[]): string[] {
  const telling = lines.filter(({ text }) => /(?:[\p{L}\p{N}][^\p{L}\p{N}]*){4}/u.test(text.slice(0, 200)));
  return [...new Set(telling.map(({ sign, text }) => sha256(sign + text.replace(/\s/g, "")).slice(0, 8)))];
}

/** Its own line if that was changed, else those of its file, else all. */
function linesAbout({ file, line }: EntryFinding, changed: readonly ChangedLine[]): string[] {
  const inFile = changed.filter(({ after }) => after.path === file);
  const own = inFile.filter(({ sign, after }) => sign === "+" && after.line === line);
  return ([own, inFile, changed].map(digestsOf).find((some) => some.length > 0) ?? []).slice(0, MOST_LINES);
}

const saysTheSame = (one: EntryFinding, other: EntryFinding): boolean =>
  singleSpaced(one.message) === singleSpaced(other.message) && (one.file ?? null) === (other.file ?? null);

/** Each finding that was overruled or withdrawn, with the entry that did it. */
function lifted({ rounds, standing, cover }: GatedChange): [RaisedFinding, Entry][] {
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

/** A round's findings as its entry has them. One that is reported again keeps its id, and stays lifted if it was. */
export function numbered(
  gated: GatedChange,
  review: Pick<ChangeReview, "findings" | "open">,
  changed: readonly ChangedLine[],
  nextId: () => string,
): EntryFinding[] {
  const stillOpen = openToModel(gated).filter(({ id }) => review.open.includes(id));
  const settled = [...lifted(gated).map(([finding]) => finding), ...stillOpen];
  const earlier = gated.rounds.flatMap(({ entry }) => entry.findings);
  const taken = new Set<string>();
  return review.findings.filter((found) => !isMajor(found) || !settled.some((one) => saysTheSame(one, found))).map(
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

/** The findings of any request, this one too, whose lines the change holds, and that are not open in this one. */
async function blocksOnItsLines(gated: GatedChange, changed: readonly ChangedLine[]): Promise<string[]> {
  const { subject: { ledger, history }, cover, rounds, standing } = gated;
  const held = new Set(digestsOf(changed));
  const all = (await ledger.all()).filter((signed) =>
    isOfGate(signed, cover.span.gate) && admits(history.defaultBranch.policy, signed)
  );
  const withdrawn = all.filter(({ entry }) => entry.kind === "withdrawal").map(({ entry }) => entry.about);
  const told = [...standing, ...lifted(gated).map(([finding]) => finding)];
  return all.flatMap((signed) =>
    raisedBy(signed).filter((finding) => {
      const { lines = [] } = finding;
      const isHeld = lines.length > 0 && lines.filter((line) => held.has(line)).length * 2 >= lines.length;
      return isHeld && !withdrawn.includes(nameOfFinding(finding)) && !told.some((one) => saysTheSame(one, finding));
    }).map((finding) => {
      const other = signed.entry.request === null ? "another request" : `another request (${signed.entry.request})`;
      return `in ${rounds.includes(signed) ? "an earlier round of this request" : other}: ${
        remarkLine({ ...finding, id: undefined })
      }`;
    })
  );
}

export async function storyOf(gated: GatedChange, changed: readonly ChangedLine[]): Promise<Aside[]> {
  const { rounds, standing } = gated;
  const last = rounds.findLast(({ entry }) => entry.kind === "verdict")?.entry;
  const waivers = rounds.filter(({ entry }) => entry.kind === "waiver").map(({ entry }) =>
    `An owner waived an earlier push: ${entry.reason}`
  );
  const lifts = lifted(gated).map(([finding, { kind, reason }]) =>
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
