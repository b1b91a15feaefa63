// A change's entries in the order in which they were made, with what became of each finding.

import type { LedgerReview, ShownEntry } from "../checks/verdicts/ledger/reviews.ts";
import type { EntryFinding } from "../coverage/entries.ts";
import { byText } from "../text/wording.ts";

export type Fate = "fixed" | "withdrawn" | "overruled" | "waived" | "open";

export interface StoryFinding extends Omit<EntryFinding, "lines"> {
  /** Null for one that does not block. */
  readonly fate: Fate | null;
}

export interface StoryStep extends
  Pick<
    ShownEntry,
    "id" | "kind" | "reviewer" | "head" | "request" | "key" | "reason" | "unread" | "major" | "moderate" | "minor"
  > {
  readonly gate: string;
  readonly by: "model" | "person";
  /** Of a model's review, from 1 in each gate. */
  readonly round: number | null;
  readonly time: string;
  readonly after_landing: boolean;
  /** False for a pass that is no approval, or is of an earlier push. */
  readonly counts: boolean;
  readonly findings: readonly StoryFinding[];
  /** The finding that it answers. */
  readonly about: string | null;
  readonly disputed: string | null;
  readonly witness: { readonly name: string; readonly link: string } | null;
  readonly model: string | null;
  readonly cost_usd: number | null;
  /** The titles of the commits, and the files, that are new or other than in the round before. */
  readonly new_titles: readonly string[];
  readonly changed_files: readonly string[];
}

function fateOf(name: string, raiser: ShownEntry, all: readonly ShownEntry[], { state, entries }: LedgerReview): Fate {
  const answer = all.find(({ about, kind }) => about === name && kind !== "upholding");
  if (answer) return answer.kind === "overruling" ? "overruled" : "withdrawn";
  if (all.some(({ fixed }) => fixed?.includes(name))) return "fixed";
  const isCopied = entries.some(({ standing }) => standing?.some(({ entry, id }) => `${entry}#${id}` === name));
  if (state === "waived") return "waived";
  // The oldest entries name nothing as fixed.
  return entries.includes(raiser) || isCopied || state === "missing" ? "open" : "fixed";
}

function changedSince(before: ShownEntry | undefined, { titles = [], files = [] }: ShownEntry) {
  const had = new Map(before?.files);
  const has = new Map(files);
  return {
    new_titles: titles.filter((title) => !before?.titles?.includes(title)),
    changed_files: [...new Set([...has.keys(), ...had.keys()])].filter((path) => had.get(path) !== has.get(path)),
  };
}

function stepsIn(review: LedgerReview): StoryStep[] {
  const all = [...review.earlier.toReversed(), ...review.entries].sort((a, b) => byText(a.time, b.time));
  const byOf = ({ by, rubric }: ShownEntry) => by ?? (rubric === null ? "person" : "model");
  const rounds = all.filter((entry) => entry.kind === "verdict" && byOf(entry) === "model");
  return all.map((entry): StoryStep => {
    const { id, kind, reviewer, head, request, key, reason, unread, major, moderate, minor, witness, usage } = entry;
    const index = rounds.indexOf(entry);
    return {
      ...{
        id,
        kind,
        gate: review.gate,
        reviewer,
        by: byOf(entry),
        head,
        request,
        key,
        reason,
        unread,
        major,
        moderate,
        minor,
      },
      round: index < 0 ? null : index + 1,
      time: entry.signed_at ?? entry.time,
      after_landing: entry.after_landing ?? false,
      counts: review.entries.includes(entry) && !entry.uncounted,
      findings: entry.findings.map(({ lines: _, ...found }, at) => {
        const name = found.id ?? `F${at + 1}`;
        return {
          ...found,
          id: name,
          fate: found.severity === "major" ? fateOf(`${id}#${name}`, entry, all, review) : null,
        };
      }),
      about: entry.about?.split("#")[1] ?? null,
      disputed: entry.disputed ?? null,
      witness: witness ? { name: witness.name, link: witness.link } : null,
      model: usage?.model ?? usage?.agent ?? null,
      cost_usd: usage?.cost_usd ?? null,
      ...index < 0 ? { new_titles: [], changed_files: [] } : changedSince(rounds[index - 1], entry),
    };
  });
}

export function storyIn(reviews: readonly LedgerReview[]): StoryStep[] {
  const steps = new Map(reviews.flatMap(stepsIn).map((step) => [step.id, step]));
  return [...steps.values()].sort((a, b) => byText(a.time, b.time));
}
