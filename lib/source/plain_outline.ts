// A text file with no grammar: markers are found in whatever looks like a line comment.

import { bareMark, LEADER, markersIn } from "./markers.ts";
import type { Extent, Outline } from "./outline.ts";

const LEADING = new RegExp(String.raw`^\s*(?:${LEADER})`);
const STRING_OR_MARKER = new RegExp(
  String
    .raw`"(?:[^"\\]|\\.){0,2000}"|(?<!\w)'[^']{0,2000}'|(?<![^\s;,)}\]])(${LEADER}) {0,8}(?:\{(?:anchor|test)\}|>>)`,
  "g",
);

/** Where the comment of a line starts; after code, only a comment that begins with a marker is of interest. */
export function commentStart(line: string): number | null {
  if (LEADING.test(line) && !/^\s*(?:#[a-z]|--[a-z]|%[a-z.]|\*[^\s/])/i.test(line)) return line.search(/\S/);
  if (!/\{anchor\}|\{test\}|>>/.test(line)) return null;
  for (const match of line.matchAll(STRING_OR_MARKER)) if (match[1] && match[1] !== "*") return match.index;
  return null;
}

export function plainOutline(text: string): Outline {
  const comments: Extent[] = [];
  let at = 0;
  for (const line of text.split("\n")) {
    const start = commentStart(line);
    if (start !== null) comments.push({ from: at + start, to: at + line.length });
    at += line.length + 1;
  }
  const { markers, flaws } = markersIn(text, comments);
  return { marks: markers.map((marker) => bareMark(text, marker)), definitions: [], flaws };
}
