// `countersign blame`.

import { inertJson } from "../../output/inert.ts";
import { table } from "../../output/table.ts";
import { withProject } from "../../project/project.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { clipped, shortId } from "../../text/wording.ts";
import { type BlamedLine, blameFile, blameSummary, type Share } from "../../trail/blame.ts";
import type { LineReview } from "../../trail/provenance.ts";
import { pathFromRoot } from "../../tree/path_from_root.ts";
import type { Arguments } from "../arguments.ts";
import type { Io } from "../io.ts";
import { noteRoot } from "../root_note.ts";

function reviewText({ gate, commit, status, reviewers, late }: LineReview, own: string | null): string {
  const step = commit === own ? "" : ` in ${shortId(commit)}`;
  return `${gate}: ${status}${step}${late ? ", late" : ""}${reviewers.length > 0 ? ` (${reviewers.join(", ")})` : ""}`;
}

/** A run of lines with one origin and the same rules has one heading. */
function linesText(lines: readonly BlamedLine[]): string {
  const width = String(lines.length).length;
  let last = "";
  return lines.map(({ line, commit, reviewed, reviews, plan_issues, rules, text }) => {
    const heading = [
      commit === null ? "not committed" : shortId(commit),
      ...commit === null ? [] : [reviews.map((review) => reviewText(review, commit)).join("; ") || "no review"],
      ...plan_issues.length > 0 ? [`issue ${plan_issues.join(", ")}`] : [],
      ...rules.length > 0 ? [`rules ${rules.join(", ")}`] : [],
    ];
    const [above, now] = [last, last = table([heading])];
    return (above === now ? "" : now) +
      table([[`${reviewed ? "✓" : "✕"} ${String(line).padStart(width)} | ${text}`]], "  ");
  }).join("");
}

function shareRow({ folder, lines, reviewed, signed, waived }: Share): string[] {
  // Rounded down, so that 100% means every line.
  const share = `${Math.floor(reviewed / Math.max(1, lines) * 1000) / 10}%`;
  return [folder, ...[lines, reviewed].map(String), share, ...[signed, waived].map(String)];
}

export function blame(args: Arguments, io: Io): Promise<number> {
  const [written] = args.operands;
  if (written === undefined && !args.has("summary")) throw new Refusal("blame takes a file, or --summary");
  const choice = { rev: args.get("rev"), target: args.get("target"), root: args.get("root") };
  const isJson = args.get("format") === "json";
  return withProject(io, async (project) => {
    const path = written === undefined ? "" : pathFromRoot(project.root, io.cwd, written);
    if (path === null) throw new Refusal(`${clipped(written ?? "", 300)} is outside this repository`);
    if (args.has("summary")) {
      const summary = await blameSummary(project, path, choice);
      const rows = [...summary.folders, { ...summary.total, folder: "in all" }].map(shareRow);
      const header = ["folder", "lines", "reviewed", "share", "signed", "waived"];
      io.stdout(isJson ? inertJson({ version: 1, ...summary }) : table([header, ...rows]));
    } else {
      const lines = await blameFile(project, path, choice);
      io.stdout(isJson ? inertJson({ version: 1, file: path, lines }) : linesText(lines));
    }
    noteRoot(args, io);
    return 0;
  });
}
