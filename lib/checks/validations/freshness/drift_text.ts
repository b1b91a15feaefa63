// What changed since a review, as a diff.

import { unifiedDiff } from "../../../text/unified_diff.ts";
import { clipped } from "../../../text/wording.ts";
import type { Drift } from "./evidence_drift.ts";

/** Where a file was saved whole and in parts as well, the diff of the whole says it all. */
export function driftDiff(drifts: readonly Drift[], context = 3): string[] {
  const wholeFiles = new Set(drifts.filter(({ whole }) => whole).map(({ path }) => path));
  const shown = drifts.filter(({ whole, path }) => whole || !wholeFiles.has(path));
  return shown.flatMap(({ path, before, after, place }) => {
    const hunks = unifiedDiff(before, after, place.line, context);
    return hunks.length === 0 ? [] : [`--- ${path} (reviewed)`, `+++ ${path} (now)`, ...hunks];
  });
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
export function linesBeforeDifference({ before, after }: Drift): number {
  const old = before?.split("\n") ?? [];
  const lines = after?.split("\n") ?? [];
  return before === null ? 0 : Math.max(0, lines.findIndex((line, index) => line !== old[index]));
}
