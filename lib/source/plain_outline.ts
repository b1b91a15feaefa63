// A text file with no grammar: markers are found in whatever looks like a comment.

import { bareMark, LEADER, markersIn, type Notation } from "./markers.ts";
import type { Extent, Outline } from "./outline.ts";

const LEADING = new RegExp(String.raw`^\s*(?:${LEADER})`);
const STRING_OR_MARKER = new RegExp(
  String
    .raw`"(?:[^"\\]|\\.){0,2000}"|(?<!\w)'[^']{0,2000}'|(?<![^\s;,)}\]>])(${LEADER}) {0,8}(?:\{(?:anchor|test)\}|>>)`,
  "g",
);

/** How a comment of several lines ends, by how it starts. */
const CLOSERS = new Map([["/*", "*/"], ["<!--", "-->"], ["{-", "-}"], ["--[[", "]]"], ["<#", "#>"], ["{#", "#}"], [
  "(*",
  "*)",
]]);

/** Where the comment of a line starts; after code, only a comment that begins with a marker is of interest. */
export function commentStart(line: string): number | null {
  if (LEADING.test(line) && !/^\s*(?:#[a-z]|--[a-z]|%[a-z.]|\*[^\s/])/i.test(line)) return line.search(/\S/);
  if (!/\{anchor\}|\{test\}|>>/.test(line)) return null;
  for (const match of line.matchAll(STRING_OR_MARKER)) if (match[1] && match[1] !== "*") return match.index;
  return null;
}

/** Where a block comment that opens the line ends. Null for a mere glob, or one that is never closed. */
function blockEnd(text: string, from: number, unclosed: Set<string>): number | null {
  const [, opener = ""] = /^(\/\*|<!--|\{-|--\[\[|<#|\{#|\(\*)[*!]?(?:\s|$)/.exec(text.slice(from, from + 6)) ?? [];
  const closer = CLOSERS.get(opener);
  if (closer === undefined || unclosed.has(closer)) return null;
  const end = text.indexOf(closer, from + opener.length);
  if (end < 0) unclosed.add(closer);
  return end < 0 ? null : end + closer.length;
}

export function plainOutline(text: string, notations: readonly Notation[] = []): Outline {
  const comments: Extent[] = [];
  const unclosed = new Set<string>();
  let at = 0;
  for (const line of text.split("\n")) {
    const start = at < (comments.at(-1)?.to ?? 0) ? null : commentStart(line);
    if (start !== null) {
      const from = at + start;
      comments.push({ from, to: Math.max(at + line.length, blockEnd(text, from, unclosed) ?? 0) });
    }
    at += line.length + 1;
  }
  const { markers, mentions, flaws } = markersIn(text, comments, notations);
  return { marks: markers.map((marker) => bareMark(text, marker)), definitions: [], mentions, flaws };
}
