// A file's edit as hunks without line numbers: the part of a change that can outlive a rebase.
// Tokens in existing commits depend on every detail here, the diff library's choice of edits included.

import { diffArrays } from "diff";

const CONTEXT = 3;
const MOST_EDITS = 1000;

/** The file's ends count as lines, so a hunk that touches one fits nowhere else. Neither is a possible line. */
const linesOf = (text: string): string[] => ["\n^", ...text.match(/[^\n]*\n|[^\n]+/g) ?? [], "\n$"];

/** Whether the `length` lines from `start` stand only there. */
function standsOnce(lines: readonly string[], places: Map<string, number[]>, start: number, length: number): boolean {
  const wanted = lines.slice(start, start + length);
  let [rarest, candidates] = [0, places.get(wanted[0] ?? "") ?? []];
  for (const [offset, line] of wanted.entries()) {
    const found = places.get(line) ?? [];
    if (found.length < candidates.length) [rarest, candidates] = [offset, found];
  }
  return candidates.every((at) => at - rarest === start || wanted.some((line, i) => lines[at - rarest + i] !== line));
}

/**
 * Each hunk as its lines, behind ` `, `-` or `+`. Null when the edit cannot carry over: it is too large to diff, or
 * a hunk would also fit somewhere else in the old file.
 */
export function hunksOf(before: string, after: string): string[][] | null {
  const old = linesOf(before);
  const parts = diffArrays(old, linesOf(after), { maxEditLength: MOST_EDITS });
  if (!parts) return null;
  const places = new Map<string, number[]>();
  for (const [at, line] of old.entries()) if (!places.get(line)?.push(at)) places.set(line, [at]);

  const hunks: string[][] = [];
  let hunk: string[] = [];
  let [start, at] = [0, 0];
  for (const [index, { added, removed, value }] of parts.entries()) {
    const kept = (from: number, to?: number): string[] => value.slice(from, to).map((line) => ` ${line}`);
    const last = index === parts.length - 1;
    if (added || removed) { for (const line of value) hunk.push((added ? "+" : "-") + line); }
    else if (index > 0 && !last && value.length <= 2 * CONTEXT) hunk.push(...kept(0));
    else {
      if (index > 0) {
        hunks.push([...hunk, ...kept(0, CONTEXT)]);
        if (!standsOnce(old, places, start, at + Math.min(CONTEXT, value.length) - start)) return null;
      }
      hunk = kept(-CONTEXT);
      start = at + value.length - hunk.length;
    }
    if (!added) at += value.length;
  }
  return hunks;
}
