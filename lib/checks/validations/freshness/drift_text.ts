// What changed since a review, as a diff.

import { unifiedDiff } from "../../../text/unified_diff.ts";
import { clipped } from "../../../text/wording.ts";
import type { Drift } from "./evidence_drift.ts";

/** Something that was removed has no lines left to lie within, so then all of the diff is shown. */
function hunksWithin(lines: readonly string[], within: NonNullable<Drift["within"]>): readonly string[] {
  const kept: string[] = [];
  let [number, isApart] = [0, true];
  for (const line of lines) {
    const start = /^@@ \S+ \+(\d+)/.exec(line)?.[1];
    const isKept = start === undefined && within.some(([first, last]) => first <= number && number <= last);
    if (isKept) kept.push(...isApart ? [`@@ line ${number} @@`] : [], line);
    isApart = !isKept;
    number = start === undefined ? number + Number(!line.startsWith("-")) : Number(start);
  }
  return kept.some((line) => /^[+-]/.test(line)) ? kept : lines;
}

/** Where a file was saved whole and in parts as well, the diff of the whole says it all. */
export function driftDiff(drifts: readonly Drift[], context = 3): string[] {
  const wholeFiles = new Set(drifts.filter(({ whole, within }) => whole && !within).map(({ path }) => path));
  const shown = drifts.filter(({ whole, path }) => whole || !wholeFiles.has(path));
  const diffs = shown.map(({ path, before, after, place, whole, within }) => {
    const all = unifiedDiff(before, after, whole ? 1 : place.line, context);
    const hunks = within ? hunksWithin(all, within) : all;
    return hunks.length === 0 ? [] : [`--- ${path} (reviewed)`, `+++ ${path} (now)`, ...hunks];
  });
  return [...new Map(diffs.map((lines) => [lines.join("\n"), lines])).values()].flat();
}

const SHORT = 24;

export function shortDiff(drifts: readonly Drift[]): string[] {
  const lines = driftDiff(drifts, 2);
  const shown = lines.slice(0, SHORT).map((line) => clipped(line, 160));
  return lines.length > SHORT
    ? [...shown, `(${lines.length - SHORT} more lines; \`countersign run validations --dry-run\` shows them all)`]
    : shown;
}

/** How many lines into the new text the first difference is. */
export function linesBeforeDifference({ before, after, within }: Drift): number {
  if (within) return 0;
  const old = before?.split("\n") ?? [];
  const lines = after?.split("\n") ?? [];
  return before === null ? 0 : Math.max(0, lines.findIndex((line, index) => line !== old[index]));
}
