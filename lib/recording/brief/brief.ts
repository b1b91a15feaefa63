// What a reviewer of a change reads: one brief, or one for each part of a change that is too large.

import type { Gate } from "../../config/config.ts";
import type { Repository } from "../../git/repository.ts";
import { grouped } from "../../runtime/grouped.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { encodeText, lossyText } from "../../text/encoding.ts";
import { material, MATERIAL_NOTICE } from "../../text/material.ts";
import { type FileDiff, renderDiff } from "./file_diffs.ts";
import { generatedAmong } from "./generated.ts";
import { dealt, type DiffSection } from "./parts.ts";
import type { Rubric } from "./rubric.ts";

/** Something that a reviewer is told beside the change. Unlike the change, it is cut short when it is very long. */
export interface Aside {
  readonly title: string;
  readonly text: string;
  /** What to do with it. */
  readonly lead?: string;
  readonly isAboutRounds?: boolean;
}

export interface Proposal {
  readonly diffs: readonly ShownDiff[];
  /** The commit whose attributes say what is generated. */
  readonly base: string | null;
  readonly asides: readonly Aside[];
}

export interface VerdictBriefs {
  readonly briefs: readonly string[];
  /** The paths whose new contents are in none of them. */
  readonly unread: readonly string[];
}

/** A merge has one title for each parent. */
export type ShownDiff = FileDiff & { readonly title: string };

const RUNGS = [
  "- major: it must not land as it is, because users would meet real harm: a feature that fails, a crash, a hang, " +
  "destroyed data, a security hole, or a broken rule. Say what goes wrong, for which input or order of events, and give " +
  "the file and the line in its new version.",
  "- moderate: a fault that can wait for the next change, because it does little harm or needs an unusual case or " +
  "setting; or new behaviour with no test. It does not block.",
  "- minor: the author may mend it or leave it.",
];

const METHOD = [
  "## How to review",
  "",
  "1. Work out what the change sets out to do, and check that it does that.",
  "2. Go through every hunk. Try it with empty, missing, extreme and hostile values, with each call failing, with two " +
  "callers at once, and on each platform. Look for checks that are missing or defeated, at what was removed, and at what " +
  "should have changed with it.",
  "3. Where you can open files, read the callers, the callees and the tests of what changed.",
  "4. Check each suspicion against the code, and drop those that prove wrong. Report all the others, not only the worst. " +
  "If you could not confirm one, say so, and rate it no higher than moderate.",
  "5. Leave style, taste, and faults that were there before alone.",
].join("\n");

const UNABLE =
  `If you find nothing, answer with an empty list. If you cannot review the change at all, say why in "could_not_review"; otherwise that is null.`;

const LEAST_ROOM = 600;

const sizeOf = (text: string): number => encodeText(text).length;

export function renderAside({ title, text, lead }: Aside, bytes: number): string[] {
  if (text.trim() === "") return [];
  const shown = sizeOf(text) <= bytes
    ? text
    : `${lossyText(encodeText(text).subarray(0, Math.floor(bytes)))}\n(and more, for which there is no room)`;
  return [material(title, shown), ...lead ? [lead] : []];
}

function changeBlocks(pieces: readonly DiffSection[]): string[] {
  const byTitle = grouped(pieces, ({ title }) => [title]);
  return Array.from(byTitle, ([title, all]) => material(title, all.map(({ text }) => text).join("\n"), "diff"));
}

function withheld(diff: ShownDiff): ShownDiff {
  const unread = `a lock file or generated, ${diff.bytes} bytes`;
  return { ...diff, hunks: `\\ not shown: ${unread}`, unread };
}

function beyondTheSmallest(diffs: readonly ShownDiff[], bytes: number): ShownDiff[] {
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
  { diffs: all, base, asides }: Proposal,
  room: number,
): Promise<VerdictBriefs> {
  const asideBytes = Math.floor(room / 24);
  function briefOf(diffs: readonly ShownDiff[], pieces: readonly DiffSection[], part?: string): string {
    const standard = rubric.blocks.length ? "against the rubric" : "for correctness, safety and clarity";
    const unread = diffs.filter(({ unread }) => unread).map(({ path, unread }) => `${JSON.stringify(path)}: ${unread}`);
    const paths = part === undefined ? [] : diffs.map(({ path }) => JSON.stringify(path));
    return [
      `# Review of a change for the gate ${gate.name}`,
      `Judge the change below ${standard}. Report each thing you find once, at one of these severities:`,
      RUNGS.slice(gate.advisory ? 1 : 0).join("\n"),
      UNABLE,
      METHOD,
      ...part === undefined ? [] : [`This is part ${part} of the change. The others are judged separately.`],
      ...rubric.blocks,
      MATERIAL_NOTICE,
      ...asides.flatMap((one) => renderAside(one, asideBytes)),
      ...renderAside({ title: "The files of the whole change", text: paths.join("\n") }, asideBytes),
      ...renderAside({ title: "Changed files whose contents you are not shown", text: unread.join("\n") }, asideBytes),
      ...changeBlocks(pieces),
    ].join("\n\n");
  }
  const whole = (diffs: readonly ShownDiff[]): string =>
    briefOf(diffs, diffs.map((diff) => ({ title: diff.title, text: renderDiff(diff) })));

  let diffs = all;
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
