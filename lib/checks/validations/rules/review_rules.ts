// One anchor's record, judged.

import { type Finding, finding } from "../../../findings/finding.ts";
import type { Place } from "../../../text/place.ts";
import { clipped, counted, listed } from "../../../text/wording.ts";
import type { Drift } from "../freshness/evidence_drift.ts";
import { driftOf } from "../freshness/freshness.ts";
import { type Anchor, type Inventory, placeOf } from "../inventory.ts";
import type { Output } from "../records/formats.ts";
import type { Broken, Validation } from "../records/record.ts";

export type ReviewState =
  | "accepted"
  | "missing"
  | "unfinished"
  | "stale"
  | "edits_requested"
  | "invalid"
  | "unsupported";

export interface Review {
  readonly state: ReviewState;
  readonly recordedAt: number | null;
  readonly output: Output | null;
  readonly drifts: readonly Drift[];
}

export const NO_REVIEW: Review = { state: "missing", recordedAt: null, output: null, drifts: [] };

export async function reviewOf(record: Validation | Broken, anchor: Anchor, inventory: Inventory): Promise<Review> {
  if ("code" in record) {
    return { ...NO_REVIEW, state: record.code === "validation_invalid" ? "invalid" : "unsupported" };
  }
  const { recordedAt, output } = record;
  if (output === null) return { ...NO_REVIEW, state: "unfinished" };
  const drifts = await driftOf(record, anchor, inventory);
  const state = drifts.length > 0 ? "stale" : output.requested_edits.length > 0 ? "edits_requested" : "accepted";
  return { state, recordedAt, output, drifts };
}

/** Every help about a validation ends by naming the checklist. */
export const helpWith = (checklist: string, remedy: string): { help: string } => ({
  help: `${remedy}; the reviewer's checklist is ${checklist}`,
});

export function brokenFinding(subject: string, { code, reason, place }: Broken, checklist: string): Finding {
  const remedy = reason.includes("not a real directory")
    ? "move it out: only records belong there"
    : `${
      code === "validation_invalid" ? "restore it from git" : "upgrade countersign"
    }, or run \`countersign review start ${subject}\``;
  const message = code === "validation_invalid"
    ? `invalid validation ${subject}: ${reason}`
    : `the validation of ${subject} has an unknown version: ${reason}`;
  return finding(code, subject, message, place, helpWith(checklist, remedy));
}

async function staleFinding(
  anchor: Anchor,
  drifts: readonly Drift[],
  inventory: Inventory,
  help: { help: string },
): Promise<Finding> {
  const { linesBeforeDifference, shortDiff } = await import("../freshness/drift_text.ts");
  const first = drifts.find(({ place }) => place.line !== undefined);
  const file = first && await inventory.sources(first.path);
  const place: Place = first && file && "lines" in file
    ? file.placeAt(file.lines.startOf((first.place.line ?? 1) + linesBeforeDifference(first)))
    : placeOf(anchor);
  const reasons = listed([...new Set(drifts.map(({ what }) => what))], 4);
  return finding(
    "validation_stale",
    anchor.id,
    [`the review of ${anchor.id} is stale: ${reasons}`, ...shortDiff(drifts)].join("\n"),
    place,
    help,
  );
}

/** The finding for a review that is not accepted, unless its record is broken. */
export function reviewFinding(
  anchor: Anchor,
  review: Review,
  inventory: Inventory,
  directory: string,
  checklist: string,
): Finding | Promise<Finding> | null {
  const { id } = anchor;
  const again = `run \`countersign run validations ${id}\`, or \`countersign review start ${id}\``;
  switch (review.state) {
    case "missing":
      return finding(
        "validation_missing",
        id,
        `${id} has never been reviewed`,
        placeOf(anchor),
        helpWith(checklist, again),
      );
    case "unfinished": {
      const help = helpWith(checklist, `finish it with \`countersign review record ${id} FILE\``);
      return finding("validation_unfinished", id, `the review of ${id} was started and never recorded`, {
        file: `${directory}/summary.json`,
      }, help);
    }
    case "stale":
      return staleFinding(anchor, review.drifts, inventory, helpWith(checklist, again));
    case "edits_requested": {
      const { reviewer = "", requested_edits: edits = [] } = review.output ?? {};
      const message = [
        `${clipped(reviewer)} asked for ${counted(edits.length, "edit")} to ${id}:`,
        ...edits.map((edit) => `- ${edit}`),
      ].join("\n");
      return finding(
        "validation_edits_requested",
        id,
        message,
        { file: `${directory}/output.json` },
        helpWith(checklist, `make the edits, then ${again}`),
      );
    }
    default:
      return null;
  }
}
