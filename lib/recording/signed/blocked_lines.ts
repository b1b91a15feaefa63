// Which changed lines a finding is about, so that it is found again when another change holds them.

import type { EntryFinding } from "../../coverage/entries.ts";
import { sha256 } from "../../text/digest.ts";
import type { ChangedLine } from "../brief/changed_lines.ts";

const MOST_LINES = 100;

/** Spacing does not count. A short line says something only within its file, and a bracket nothing. */
export function lineDigests(lines: readonly ChangedLine[]): string[] {
  const digests = lines.flatMap(({ sign, text, after }) => {
    const letters = text.slice(0, 200).replace(/[^\p{L}\p{N}]/gu, "").length;
    return letters === 0
      ? []
      : sha256([letters < 12 ? after.path : "", sign, text.replace(/\s/g, "")].join("\0")).slice(0, 8);
  });
  return [...new Set(digests)];
}

/** Its own line if that was added, else those that were removed there, else those of its file, else all. */
export function linesAbout({ file, line }: EntryFinding, changed: readonly ChangedLine[]): string[] {
  const inFile = changed.filter(({ after }) => after.path === file);
  const added = inFile.filter(({ sign, after }) => sign === "+" && after.line === line);
  const removed = inFile.filter(({ sign, after }) => sign === "-" && Math.abs(after.line - (line ?? -9)) <= 1);
  return ([added, removed, inFile, changed].map(lineDigests).find((some) => some.length > 0) ?? []).slice(
    0,
    MOST_LINES,
  );
}
