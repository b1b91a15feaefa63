// What a reviewer of a change reads: one brief, or one for each part of a change that is too large.

import type { Gate } from "../../config/config.ts";
import type { FileChange } from "../../git/change.ts";
import type { Repository } from "../../git/repository.ts";
import { grouped } from "../../runtime/grouped.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { encodeText, lossyText } from "../../text/encoding.ts";
import { material, MATERIAL_NOTICE } from "../../text/material.ts";
import { type FileDiff, fileDiffs, renderDiff } from "./file_diffs.ts";
import { generatedAmong } from "./generated.ts";
import { dealt, type DiffSection } from "./parts.ts";
import type { Rubric } from "./rubric.ts";

export interface Proposal {
  /** Already cut to the gate's paths. A merge has one view against each parent. */
  readonly views: readonly { readonly title: string; readonly files: readonly FileChange[] }[];
  /** The commit whose attributes say what is generated. */
  readonly base: string | null;
  /** Messages and earlier findings, by title. Unlike the change, these are cut short when they are very long. */
  readonly background: readonly (readonly [string, string])[];
}

export interface VerdictBriefs {
  readonly briefs: readonly string[];
  /** The paths whose new contents are in none of them. */
  readonly unread: readonly string[];
}

type Shown = FileDiff & { readonly title: string };

const RUNGS = [
  "- major: the change is wrong or unsafe, and must not land as it is.",
  "- moderate: it does the right thing in a way that should be mended.",
  "- minor: the author may mend it or leave it.",
];

const LEAST_ROOM = 600;

const sizeOf = (text: string): number => encodeText(text).length;

function aside(title: string, text: string, bytes: number): string[] {
  if (text.trim() === "") return [];
  if (sizeOf(text) <= bytes) return [material(title, text)];
  return [material(title, `${lossyText(encodeText(text).subarray(0, bytes))}\n(and more, for which there is no room)`)];
}

function changeBlocks(pieces: readonly DiffSection[]): string[] {
  const byTitle = grouped(pieces, ({ title }) => [title]);
  return Array.from(byTitle, ([title, all]) => material(title, all.map(({ text }) => text).join("\n"), "diff"));
}

function withheld(diff: Shown): Shown {
  const unread = `a lock file or generated, ${diff.bytes} bytes`;
  return { ...diff, hunks: `\\ not shown: ${unread}`, unread };
}

function beyondTheSmallest(diffs: readonly Shown[], bytes: number): Shown[] {
  let total = 0;
  return diffs.toSorted((a, b) => a.hunks.length - b.hunks.length).filter(({ hunks }) => {
    total += hunks.length;
    return total > bytes;
  });
}

/** `room` is what a brief may take, in bytes. */
export async function verdictBriefs(
  repository: Repository,
  gate: Gate,
  rubric: Rubric,
  { views, base, background }: Proposal,
  room: number,
): Promise<VerdictBriefs> {
  const asideBytes = Math.floor(room / 16);
  function briefOf(diffs: readonly Shown[], pieces: readonly DiffSection[], part?: string): string {
    const standard = rubric.blocks.length ? "against the rubric" : "for correctness, safety and clarity";
    const unread = diffs.filter(({ unread }) => unread).map(({ path, unread }) => `${JSON.stringify(path)}: ${unread}`);
    const paths = part === undefined ? [] : diffs.map(({ path }) => JSON.stringify(path));
    return [
      `# Review of a change for the gate ${gate.name}`,
      `Judge the change below ${standard}. Report each thing you find once, at one of these severities:`,
      RUNGS.slice(gate.advisory ? 1 : 0).join("\n"),
      "If you find nothing, answer with an empty list.",
      ...part === undefined ? [] : [`This is part ${part} of the change. The others are judged separately.`],
      ...rubric.blocks,
      MATERIAL_NOTICE,
      ...background.flatMap(([title, text]) => aside(title, text, asideBytes)),
      ...aside("The files of the whole change", paths.join("\n"), asideBytes),
      ...aside("Changed files whose contents you are not shown", unread.join("\n"), asideBytes),
      ...changeBlocks(pieces),
    ].join("\n\n");
  }
  const whole = (diffs: readonly Shown[]): string =>
    briefOf(diffs, diffs.map((diff) => ({ title: diff.title, text: renderDiff(diff) })));

  let diffs: Shown[] = [];
  for (const { title, files } of views) {
    diffs = diffs.concat((await fileDiffs(repository, files)).map((diff) => ({ ...diff, title })));
  }
  if (sizeOf(whole(diffs)) > room) {
    const generated = await generatedAmong(repository, base, diffs.map(({ path }) => path));
    // What was written by hand is not hidden by a new name, nor a few lines by a lock file that grew beside them.
    const candidates = diffs.filter(({ path, renamed }) => generated.has(path) && !renamed);
    const left = new Set(beyondTheSmallest(candidates, room / 64));
    diffs = diffs.map((diff) => left.has(diff) ? withheld(diff) : diff);
  }
  const unread = [...new Set(diffs.filter(({ unread }) => unread).map(({ path }) => path))];
  if (sizeOf(whole(diffs)) <= room) return { briefs: [whole(diffs)], unread };

  const left = room - sizeOf(briefOf(diffs, [], "100000 of 100000"));
  if (left < LEAST_ROOM) {
    throw new Refusal(
      `the brief for ${gate.name} has no room for the change; shorten the rubric, or raise reviewer.max_brief_bytes`,
    );
  }
  const parts = dealt(diffs, left);
  return { briefs: parts.map((pieces, index) => briefOf(diffs, pieces, `${index + 1} of ${parts.length}`)), unread };
}
