// `countersign ledger add`, `show` and `verify`.

import { resolve } from "node:path";
import type { LedgerReview, ShownEntry } from "../../checks/verdicts/ledger/reviews.ts";
import { renderCounts } from "../../checks/verdicts/message/grammar.ts";
import { remarkLine } from "../../checks/verdicts/records/remarks.ts";
import { keepFailure } from "../../ledger/failed_reviews.ts";
import { inertJson, oneLine } from "../../output/inert.ts";
import { withProject } from "../../project/project.ts";
import { nameOfEntry, parseEntries } from "../../recording/signed/entries_file.ts";
import { addUnsigned } from "../../recording/signed/unsigned.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { clipped, counted, shortId } from "../../text/wording.ts";
import { reviewsAbout, verifyLedger } from "../../trail/entries.ts";
import { requireRepository } from "../../tree/workspace.ts";
import type { Arguments } from "../arguments.ts";
import { type Io, readArgument } from "../io.ts";
import { noteRoot } from "../root_note.ts";
import { spanChoiceOf } from "../span_choice.ts";

export async function add(args: Arguments, io: Io): Promise<number> {
  const name = args.operands[0] ?? "";
  const key = resolve(io.cwd, args.required("key"));
  const choice = { ...spanChoiceOf(args), range: args.required("range") };
  const file = parseEntries(await readArgument(io, name));
  if ("fault" in file) throw new Refusal(`${name} does not hold entries: ${file.fault}; nothing was added`);
  const { added, left, range } = await withProject(io, (project) => {
    for (const failed of file.failed ?? []) keepFailure(requireRepository(project, "ledger add"), failed);
    return addUnsigned(project, file.entries, choice, key);
  });
  const [stray] = left;
  if (stray && range !== null && left.length === file.entries.length) {
    const [subject, about] = "record" in stray ? [stray.subject, "the tip of the range"] : [stray.gate, range];
    throw new Refusal(`the entry for ${clipped(subject)} is not about ${about}; nothing was added`);
  }
  for (const entry of added) io.stdout(`${oneLine(`added ${nameOfEntry(entry)}`)}\n`);
  for (const entry of left) {
    io.stderr(`${oneLine(`left out, since it is not about this range: ${nameOfEntry(entry)}`)}\n`);
  }
  if (added.length === 0) io.stdout("nothing to add\n");
  return 0;
}

const VERBS: Partial<Record<ShownEntry["kind"], string>> = {
  waiver: "waived",
  overruling: "overruled",
  withdrawal: "withdrew",
  upholding: "upheld",
};

function entryLines(entry: ShownEntry, label: string): string[] {
  const { kind, witness, usage } = entry;
  const verb = VERBS[kind];
  const said = verb
    ? `${[verb, entry.about?.split("#")[1]].filter(Boolean).join(" ")}: ${entry.reason}`
    : renderCounts(entry);
  const took = Object.entries(usage ?? {}).map(([key, value]) => `${key}=${value}`).join(" ");
  return [
    `  ${label}${entry.reviewer}, ${entry.time}${entry.request ? `, request ${entry.request}` : ""}: ${said}`,
    ...entry.findings.map((remark) => `    - ${remarkLine(remark)}`),
    ...entry.standing?.map((found) => `    - still open: ${remarkLine(found)}`) ?? [],
    ...entry.disputed === undefined ? [] : [`    disputed: ${entry.disputed}`],
    ...took ? [`    ${took}`] : [],
    ...entry.unread.length > 0 ? [`    not read: ${entry.unread.join(", ")}`] : [],
    `    ${entry.file}, signed by ${entry.key}`,
    ...witness ? [`    witnessed by ${witness.name}: ${witness.link}`] : [],
  ];
}

function reviewLines(review: LedgerReview, commit: string): string[] {
  const labels = [
    review.state,
    ...review.late ? ["late"] : [],
    ...review.rebased ? ["rebased"] : [],
    ...review.commit === commit ? [] : [`reviewed as part of ${shortId(review.commit)}`],
  ];
  return [
    `${review.gate}: ${labels.join(", ")}`,
    ...review.entries.flatMap((entry) => entryLines(entry, "")),
    ...review.earlier.flatMap((entry) => entryLines(entry, "earlier: ")),
  ];
}

export async function show(args: Arguments, io: Io): Promise<number> {
  const { commit, reviews } = await withProject(
    io,
    (project) => reviewsAbout(project, args.operands[0] ?? "HEAD", spanChoiceOf(args)),
  );
  const lines = reviews.length > 0
    ? reviews.flatMap((review) => reviewLines(review, commit))
    : [`${shortId(commit)} needs no review`];
  io.stdout(
    args.get("format") === "json" ? inertJson({ version: 1, commit, reviews }) : `${lines.map(oneLine).join("\n")}\n`,
  );
  noteRoot(args, io);
  return 0;
}

export async function verify(_args: Arguments, io: Io): Promise<number> {
  const { entries, faults } = await withProject(io, verifyLedger);
  for (const { file, fault } of faults) io.stderr(`${oneLine(`${file}: ${fault}`)}\n`);
  const found = faults.length > 0 ? counted(faults.length, "fault") : "no faults";
  io.stderr(`${faults.length > 0 ? "failed" : "ok"}: read ${counted(entries, "entry", "entries")}; ${found}\n`);
  return faults.length > 0 ? 1 : 0;
}
