// `countersign review status` and `review prune`.

import { type Evidence, placeOf } from "../../checks/validations/anchor.ts";
import type { ValidationsOutcome } from "../../checks/validations/check.ts";
import { excuseOf } from "../../checks/validations/rules/review_rules.ts";
import { type SideCounts, type Tally, tallyOf } from "../../checks/validations/tally.ts";
import { inertJson, oneLine } from "../../output/inert.ts";
import { table } from "../../output/table.ts";
import { pruneOrphans, surveyAnchors } from "../../project/anchors.ts";
import { withProject } from "../../project/project.ts";
import { grouped } from "../../runtime/grouped.ts";
import { byText, counted } from "../../text/wording.ts";
import type { Arguments } from "../arguments.ts";
import type { Io } from "../io.ts";

const FATES = { deleted: "deleted", listed: "orphaned", foreign: "kept, since it holds other files:" };

const tally = ({ anchors }: ValidationsOutcome): Tally =>
  tallyOf(anchors.map(({ anchor, review }) => ({ ...anchor, state: review.state })));

/** Counts as words; for a single anchor, the words alone. */
function inWords(counts: Readonly<Record<string, number>> | SideCounts, single: boolean): string {
  const labels: Record<string, string> = { todo: "TODO", not_applicable: "N/A", edits_requested: "edits requested" };
  return Object.entries(counts).filter(([, count]) => count > 0).map(([name, count]) =>
    `${single ? "" : `${count} `}${labels[name] ?? name}`
  ).join(", ");
}

function rowsOf(node: Tally, depth: number): string[][] {
  const single = node.children.length === 0;
  const label = "  ".repeat(depth) + (single ? node.name : `${node.name} (${node.anchors})`);
  const row = [label, inWords(node.code, single), inWords(node.tests, single), inWords(node.reviews, single)];
  return [row, ...node.children.flatMap((child) => rowsOf(child, depth + 1))];
}

function sharesOf({ anchors }: ValidationsOutcome): { file: string; anchors: number; accepted: number }[] {
  return [...grouped(anchors, ({ anchor }) => [anchor.file.path])].sort(([a], [b]) => byText(a, b)).map((
    [file, rules],
  ) => (
    { file, anchors: rules.length, accepted: rules.filter(({ review }) => review.state === "accepted").length }
  ));
}

function sharesText(outcome: ValidationsOutcome): string {
  const rows = sharesOf(outcome).map(({ file, anchors, accepted }) => [
    oneLine(file),
    `${accepted} of ${anchors}`,
    `${Math.floor(100 * accepted / anchors)}%`,
  ]);
  return rows.length === 0 ? "" : `\n${table([["SPECIFICATION", "REVIEWED", "SHARE"], ...rows])}`;
}

function excusesText({ anchors }: ValidationsOutcome): string {
  const rows = anchors.map(({ anchor, review }) => [anchor.id, excuseOf(review) ?? ""]).filter(([, why]) => why);
  return rows.length === 0 ? "" : `\n${table([["EXCUSED", "WHY"], ...rows])}`;
}

function statusText(all: Tally): string {
  if (all.anchors === 0) {
    return "No rules yet. Start a paragraph of a Markdown file with {anchor}`name` to define one.\n";
  }
  return table([
    ["ANCHOR", "CODE", "TESTS", "REVIEW"],
    ...all.children.flatMap((node) => rowsOf(node, 0)),
    ...rowsOf({ ...all, name: "all" }, 0).slice(0, 1),
  ]);
}

function statusJson(outcome: ValidationsOutcome, all: Tally): string {
  const { anchors, orphans } = outcome;
  const entry = (evidence: Evidence) => {
    const { file, name, status, explanation } = evidence;
    return { file: file.path, line: placeOf(evidence).line, name, status, explanation };
  };
  const { children: tree, anchors: count, code, tests, reviews } = all;
  return inertJson({
    version: 1,
    totals: { anchors: count, code, tests, reviews },
    tree,
    anchors: anchors.map(({ anchor, review }) => ({
      id: anchor.id,
      file: anchor.file.path,
      line: placeOf(anchor).line,
      state: review.state,
      reviewer: review.output?.reviewer ?? null,
      excuse: excuseOf(review) ?? undefined,
      implementations: anchor.sites.map(entry),
      tests: anchor.tests.map(entry),
    })),
    orphans,
    specs: sharesOf(outcome),
  });
}

export async function reviewStatus(args: Arguments, io: Io): Promise<number> {
  const outcome = await withProject(io, surveyAnchors);
  const all = tally(outcome);
  if (args.get("format") === "json") io.stdout(statusJson(outcome, all));
  else io.stdout(statusText(all) + excusesText(outcome) + sharesText(outcome));
  if (outcome.orphans.length > 0) {
    io.stderr(`note: ${counted(outcome.orphans.length, "orphaned record")}; see \`countersign review prune\`\n`);
  }
  return 0;
}

export async function prune(args: Arguments, io: Io): Promise<number> {
  const orphans = await withProject(io, (project) => pruneOrphans(project, args.has("yes")));
  for (const { directory, fate } of orphans) io.stdout(`${FATES[fate]} ${oneLine(directory)}\n`);
  if (orphans.length === 0) io.stdout("no orphaned records\n");
  else if (!args.has("yes")) io.stderr("note: nothing was deleted; pass --yes to delete these\n");
  return 0;
}
