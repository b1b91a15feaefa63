// The value of a `Reviewed-<gate>:` trailer, read and written.

import type { Fault } from "../../../text/encoding.ts";
import { clipped } from "../../../text/wording.ts";

export interface Counts {
  readonly major: number;
  readonly moderate: number;
  readonly minor: number;
}

/** What a review concluded; a token binds it to a change. */
export interface Assessment extends Counts {
  readonly reviewer: string;
  /** How often the review was started over. */
  readonly resets: number;
}

export interface Verdict extends Assessment {
  readonly token: string;
}

export const MOST = 4294967295;

const FIELDS = ["reviewer", "token", "major", "moderate", "minor", "resets"];

const OLDER_FIELDS = ["file", "findings"];

export const keyOf = (gate: string): string => `Reviewed-${gate}`;

export const countOf = (text: string): number | null =>
  /^\+?\d+$/.test(text) && Number(text) <= MOST ? Number(text) : null;

/** Whether a value is an attempt at a verdict, unlike that of `Reviewed-and-tested-by: A Person`. */
export const looksLikeVerdict = (value: string): boolean =>
  /(?:^|\s)(?:reviewer|token|major|moderate|minor|resets)=/i.test(value);

/**
 * Reads a trailer's value. The first fault wins: fields left to right, then reviewer, token, counts.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * assert.deepEqual(parseVerdict("major=1 major=0"), { fault: "major= is given more than once" });
 * ```
 */
export function parseVerdict(value: string): Verdict | Fault {
  const verdict = readVerdict(value);
  return "fault" in verdict ? { fault: verdict.fault } : verdict;
}

/** The same, and whether the fault is one of the grammar's older spellings. */
export function readVerdict(value: string): Verdict | { readonly fault: string; readonly older: boolean } {
  const malformed = (fault: string, older = false) => ({ fault, older });
  const given: (string | undefined)[] = [];
  for (const field of value.split(/\s+/)) {
    if (field === "") continue;
    const equals = field.indexOf("=");
    if (equals < 0) return malformed(`field '${clipped(field)}' is not name=value`);
    const [name, text] = [field.slice(0, equals), field.slice(equals + 1)];
    const slot = FIELDS.indexOf(name);
    if (slot < 0) return malformed(`unknown field '${clipped(name)}'`, OLDER_FIELDS.includes(name));
    if (given[slot] !== undefined) return malformed(`${name}= is given more than once`);
    if (slot >= 2 && countOf(text) === null) return malformed(`${clipped(field)} is not a number`);
    given[slot] = text;
  }
  const [reviewer, token, major, moderate, minor, resets = "0"] = given;
  if (!reviewer) return malformed("no reviewer= named");
  if (!token) return malformed("no token=; `countersign attest` issues it", true);
  if (!major || !moderate || !minor) return malformed("counts are major=, moderate= and minor= together");
  return { reviewer, major: +major, moderate: +moderate, minor: +minor, token, resets: +resets };
}

export const renderCounts = ({ major, moderate, minor }: Counts): string =>
  `major=${major} moderate=${moderate} minor=${minor}`;

/** The value that `parseVerdict` reads back as this verdict. */
export function renderVerdict(verdict: Verdict): string {
  const resets = verdict.resets === 0 ? "" : ` resets=${verdict.resets}`;
  return `reviewer=${verdict.reviewer} ${renderCounts(verdict)} token=${verdict.token}${resets}`;
}

export const renderTrailer = (gate: string, verdict: Verdict): string => `${keyOf(gate)}: ${renderVerdict(verdict)}`;

/** Each count added over the lines, saturating. */
export function totalOf(lines: readonly Counts[]): Counts {
  const sum = (rung: keyof Counts): number => lines.reduce((total, line) => Math.min(MOST, total + line[rung]), 0);
  return { major: sum("major"), moderate: sum("moderate"), minor: sum("minor") };
}
