// The lines that a diff adds and removes.

import type { FileDiff } from "./file_diffs.ts";

export interface ChangedLine {
  readonly sign: "+" | "-";
  readonly text: string;
  /** Its place before the change, and after. On the side that lacks it, that is the line which follows. */
  readonly before: { readonly path: string; readonly line: number };
  readonly after: { readonly path: string; readonly line: number };
}

export function changedLines(diffs: readonly FileDiff[]): ChangedLine[] {
  const changed: ChangedLine[] = [];
  for (const { path, oldPath, hunks } of diffs) {
    let [before, after] = [0, 0];
    for (const row of hunks.split("\n")) {
      const [sign] = row;
      const start = sign === "@" ? /^@@ -(\d+)\S* \+(\d+)/.exec(row) : null;
      if (start) [before, after] = [Number(start[1]), Number(start[2])];
      if (sign === "+" || sign === "-") {
        changed.push({
          sign,
          text: row.slice(1),
          before: { path: oldPath, line: before },
          after: { path, line: after },
        });
      }
      if (sign === " " || sign === "-") before++;
      if (sign === " " || sign === "+") after++;
    }
  }
  return changed;
}
