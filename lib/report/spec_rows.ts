// Anchors for the report, and the source they show. Each line of source is stored once.

import { type Evidence, placeOf } from "../checks/validations/anchor.ts";
import { driftDiff } from "../checks/validations/freshness/drift_text.ts";
import type { ReviewedAnchor } from "../checks/validations/reviews.ts";
import type { SourceFile } from "../checks/validations/sources.ts";
import { inBatches } from "../runtime/batches.ts";
import { type FindingsAbout, type Mark, markOf, marksOf, type Weighed } from "../trail/marks.ts";
import { type AnchorRow, type EvidenceRow, type Excerpt, type FileWindows, SURROUNDING } from "./model.ts";
import { proseOf } from "./prose.ts";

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
      lines: lines.slice(start - 1, end),
    })),
  };
}

function resultOf(test: Evidence, findings: readonly Weighed[]): Mark {
  const { file, line } = placeOf(test);
  const found = findings.find((one) =>
    one.file === file && one.line === line &&
    (one.code === "test_failed" || one.code === "test_not_run")
  );
  return found ? markOf(found) : { word: "passed", tone: "good" };
}

async function restsOn(
  { watchedIn, quoted = [] }: ReviewedAnchor["review"],
): Promise<Pick<AnchorRow, "read" | "reached">> {
  const watched = await watchedIn();
  const read = watched.filter(({ role }) => role === "read").map(({ name, file }) => `${name} in ${file.path}`);
  const reached = watched.flatMap(({ reach }) => reach.reached).map(({ name, module }) => `${name} in ${module.path}`);
  return { read: [...new Set([...read, ...quoted])], reached: [...new Set(reached)] };
}

export async function specRows(
  reviewed: readonly ReviewedAnchor[],
  about: FindingsAbout,
  hasResults: boolean,
): Promise<{ anchors: AnchorRow[]; files: FileWindows[] }> {
  const grounds = await inBatches(reviewed, ({ review }) => restsOn(review));
  const shown = new Map<SourceFile, { index: number; excerpts: Excerpt[] }>();
  const excerpt = (file: SourceFile, from: number, to: number): Excerpt => {
    const entry = shown.get(file) ?? { index: shown.size, excerpts: [] };
    const made = { file: entry.index, from, to };
    shown.set(file, entry).get(file)?.excerpts.push(made);
    return made;
  };
  const evidenceRow = (
    { file, from, to, name, status, explanation, idle }: Evidence,
    result: Mark | null,
  ): EvidenceRow => {
    const lines = excerpt(file, file.lines.lineAt(from), file.lines.lineAt(Math.max(from, to - 1)));
    return { ...lines, name, status, explanation, idle, result };
  };
  const anchors = reviewed.map(({ anchor, review }, index): AnchorRow => {
    const { id, file, claim, offset } = anchor;
    const { state, output, recordedAt, drifts } = review;
    const findings = about("anchor", id);
    const isRun = (test: Evidence): boolean => hasResults && test.status === "ordinary" && test.idle === null;
    // Before a commit, a review that only CI can sign is owed without a finding.
    const own: Mark[] = state === "accepted"
      ? [{ word: state, tone: "good" }]
      : findings.length === 0
      ? [{ word: "owed", tone: "plain" }]
      : [];
    return {
      id,
      claim: proseOf(claim),
      context: excerpt(file, file.lines.lineAt(offset), file.lines.lineAt(offset) + claim.split("\n").length),
      sites: anchor.sites.map((site) => evidenceRow(site, null)),
      tests: [...anchor.tests, ...anchor.idle].map((test) =>
        evidenceRow(test, isRun(test) ? resultOf(test, findings) : null)
      ),
      state,
      marks: marksOf(findings, own),
      ...grounds[index] ?? { read: [], reached: [] },
      review: output &&
        {
          reviewer: output.reviewer,
          time: recordedAt ?? 0,
          report: proseOf(output.report),
          edits: output.requested_edits,
        },
      changes: drifts.map(({ what }) => what),
      diff: driftDiff(drifts),
    };
  });
  return { anchors, files: [...shown].map(([file, { excerpts }]) => windowsOf(file, excerpts)) };
}
