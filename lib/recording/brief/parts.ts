// Diffs dealt into parts of a given size. Nothing is dropped: a file too large for one part goes on in the next.

import { encodeText } from "../../text/encoding.ts";
import { longestFence } from "../../text/material.ts";
import { type FileDiff, renderDiff } from "./file_diffs.ts";

export interface DiffSection {
  /** Of the block that it belongs in. */
  readonly title: string;
  readonly text: string;
}

/** What a line break, a hunk's header, or a block's title and fences can take. */
const OVERHEAD = 120;

/** Backticks in it make both of its fences longer. */
const costOf = (text: string): number => encodeText(text).length + 1 + 2 * (longestFence(text) - 2);

/** A line that no part could hold, as several. Each keeps the line's sign. */
function folded(line: string, room: number): string[] {
  if (costOf(line) <= room) return [line];
  const stretches = line.slice(1).match(new RegExp(`[^]{1,${Math.max(1, Math.floor(room / 4) - 10)}}`, "gu")) ?? [];
  return stretches.map((stretch, index) => `${line[0]}${stretch}${index < stretches.length - 1 ? " [goes on]" : ""}`);
}

function split(diff: FileDiff, room: number): string[] {
  if (costOf(renderDiff(diff)) <= room) return [renderDiff(diff)];
  const forLines = Math.max(room - costOf(diff.header) - OVERHEAD, OVERHEAD);
  const texts: string[][] = [[diff.header]];
  let used = 0;
  let lineNumber = 1;
  for (const line of diff.hunks.split("\n")) {
    const start = /^@@ \S+ \+(\d+)/.exec(line)?.[1];
    if (start !== undefined) lineNumber = Number(start);
    for (const stretch of folded(line, forLines)) {
      const cost = costOf(stretch);
      if (used + cost > forLines) {
        texts.push([diff.header, `@@ continued, at line ${lineNumber} of the new version @@`]);
        used = 0;
      }
      texts.at(-1)?.push(stretch);
      used += cost;
    }
    if (/^[ +]/.test(line)) lineNumber++;
  }
  return texts.map((lines) => lines.join("\n"));
}

export function dealt(diffs: readonly (FileDiff & { title: string })[], bytes: number): DiffSection[][] {
  const room = bytes - OVERHEAD * new Set(diffs.map(({ title }) => title)).size;
  const parts: DiffSection[][] = [];
  let used = Infinity;
  for (const diff of diffs) {
    for (const text of split(diff, room)) {
      const cost = costOf(text);
      if (used + cost > room) {
        parts.push([]);
        used = 0;
      }
      parts.at(-1)?.push({ title: diff.title, text });
      used += cost;
    }
  }
  return parts;
}
