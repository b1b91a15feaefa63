// A unified diff for people and reviewers to read.

import { structuredPatch } from "diff";

const MOST_EDITS = 2000;

/** The hunks between two texts, whose first line is line `start` of their file. Null is "not there". */
export function unifiedDiff(before: string | null, after: string | null, start = 1, context = 3): string[] {
  const ended = (text: string | null): string =>
    text === null || text === "" ? "" : text.endsWith("\n") ? text : `${text}\n`;
  const [old, now] = [ended(before), ended(after)];
  if (old === now) return before && after && before !== after ? ["\\ only the line ending at the end differs"] : [];
  const all = (sign: string, text: string): string[] => text.split("\n").slice(0, -1).map((line) => sign + line);
  const patch = old && now
    ? structuredPatch("", "", old, now, "", "", { context, maxEditLength: MOST_EDITS })
    : undefined;
  const [removed, added] = patch ? [[], []] : [all("-", old), all("+", now)];
  const hunks = patch?.hunks ??
    [{ oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines: removed.concat(added) }];
  return hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart + start - 1},${hunk.oldLines} +${hunk.newStart + start - 1},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
}
