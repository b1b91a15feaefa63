// What changed since a review, as a diff.

import { unifiedDiff } from "../../../text/unified_diff.ts";
import { clipped } from "../../../text/wording.ts";
import type { Drift } from "./evidence_drift.ts";

/** SAGE saves a file whole and its parts again; the diff of the whole says it all. */
export function driftDiff(drifts: readonly Drift[], context = 3): string[] {
  const whole = new Set(drifts.filter(({ what, path }) => what === `${path} changed`).map(({ path }) => path));
  return drifts.filter(({ what, path }) => !whole.has(path) || what === `${path} changed`).flatMap(
    ({ path, before, after, place }) => {
      const hunks = unifiedDiff(before, after, place.line, context);
      return hunks.length === 0 ? [] : [`--- ${path} (reviewed)`, `+++ ${path} (now)`, ...hunks];
    },
  );
}

const SHORT = 24;

export function shortDiff(drifts: readonly Drift[]): string[] {
  const lines = driftDiff(drifts, 2);
  const shown = lines.slice(0, SHORT).map((line) => clipped(line, 160));
  return lines.length > SHORT
    ? [...shown, `(${lines.length - SHORT} more lines; \`countersign review start\` shows them all)`]
    : shown;
}

/** How many lines into the new text the first difference is. */
export function linesBeforeDifference({ before, after }: Drift): number {
  const old = before?.split("\n") ?? [];
  const lines = after?.split("\n") ?? [];
  return before === null ? 0 : Math.max(0, lines.findIndex((line, index) => line !== old[index]));
}
