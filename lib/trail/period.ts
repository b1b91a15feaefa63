// The days that an audit is about.

import { Refusal } from "../runtime/refusal.ts";
import { clipped } from "../text/wording.ts";

/** Days in UTC, both included. */
export interface Period {
  readonly from: string | null;
  readonly to: string | null;
}

const DAY = 86_400;

function startOf(day: string): number {
  const date = new Date(`${day}T00:00:00Z`);
  if (Number.isNaN(date.getTime()) || date.toISOString().slice(0, 10) !== day) {
    throw new Refusal(`--from and --to take a day such as 2026-03-31, not '${clipped(day)}'`);
  }
  return date.getTime() / 1000;
}

/** In seconds: its first, and the one after its last. Refuses days that make no period. */
export function boundsOf({ from, to }: Period): { start: number; end: number } {
  const [start, end] = [from === null ? -Infinity : startOf(from), to === null ? Infinity : startOf(to) + DAY];
  if (start >= end) throw new Refusal(`--from ${from} is after --to ${to}`);
  return { start, end };
}
