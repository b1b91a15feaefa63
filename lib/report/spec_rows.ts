// Anchors for the report, and the source they show. Each line of source is stored once.

import type { Evidence } from "../checks/validations/anchor.ts";
import { driftDiff } from "../checks/validations/freshness/drift_text.ts";
import type { ReviewedAnchor } from "../checks/validations/reviews.ts";
import type { SourceFile } from "../checks/validations/sources.ts";
import { clipped } from "../text/wording.ts";
import { type AnchorRow, type EvidenceRow, type Excerpt, type FileWindows, SURROUNDING } from "./model.ts";
import { proseOf } from "./prose.ts";

const LONGEST_EXCERPT = 80;
const LONGEST_DIFF = 400;

function windowsOf({ path, text }: SourceFile, shown: readonly Excerpt[]): FileWindows {
  const lines = text.replace(/\n$/, "").split("\n");
  const spans: [number, number][] = [];
  for (const { from, to } of shown.toSorted((a, b) => a.from - b.from)) {
    const last = spans.at(-1);
    if (last && from - SURROUNDING <= last[1] + 1) last[1] = Math.max(last[1], to + SURROUNDING);
    else spans.push([Math.max(1, from - SURROUNDING), to + SURROUNDING]);
  }
  return {
    path,
    windows: spans.map(([start, end]) => ({
      start,
      lines: lines.slice(start - 1, end).map((line) => clipped(line, 2000)),
    })),
  };
}

export function specRows(reviewed: readonly ReviewedAnchor[]): { anchors: AnchorRow[]; files: FileWindows[] } {
  const shown = new Map<SourceFile, { index: number; excerpts: Excerpt[] }>();
  const excerpt = (file: SourceFile, from: number, to: number): Excerpt => {
    const entry = shown.get(file) ?? { index: shown.size, excerpts: [] };
    const made = { file: entry.index, from, to };
    shown.set(file, entry).get(file)?.excerpts.push(made);
    return made;
  };
  const evidenceRow = ({ file, from, to, offset, name, status, explanation, idle }: Evidence): EvidenceRow => {
    const reviewedTo = file.lines.lineAt(Math.max(from, to - 1));
    const isWhole = from === 0 && to === file.text.length;
    const first = file.lines.lineAt(isWhole ? offset : from);
    const lines = excerpt(file, first, Math.min(reviewedTo, first + (isWhole ? 5 : LONGEST_EXCERPT - 1)));
    return { ...lines, name, status, explanation, idle, reviewedTo };
  };
  const anchors = reviewed.map(({ anchor, review: { state, output, recordedAt, drifts } }): AnchorRow => {
    const { id, file, claim, offset } = anchor;
    const diff = driftDiff(drifts);
    return {
      id,
      claim: proseOf(claim),
      context: excerpt(file, file.lines.lineAt(offset), file.lines.lineAt(offset) + claim.split("\n").length),
      sites: anchor.sites.map(evidenceRow),
      tests: [...anchor.tests, ...anchor.idle].map(evidenceRow),
      state,
      review: output &&
        {
          reviewer: output.reviewer,
          time: recordedAt ?? 0,
          report: proseOf(output.report),
          edits: output.requested_edits,
        },
      changes: drifts.map(({ what }) => what),
      diff: diff.length > LONGEST_DIFF
        ? [...diff.slice(0, LONGEST_DIFF), `(${diff.length - LONGEST_DIFF} more lines)`]
        : diff,
    };
  });
  return { anchors, files: [...shown].map(([file, { excerpts }]) => windowsOf(file, excerpts)) };
}
