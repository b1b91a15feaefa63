// One anchor's record, judged.

import { type Finding, findingOf, type Particulars } from "../../../findings/finding.ts";
import { rulesOf } from "../../../findings/rule.ts";
import { didYouMean } from "../../../text/nearest.ts";
import type { Place } from "../../../text/place.ts";
import { clipped, counted, listed } from "../../../text/wording.ts";
import { type Anchor, anchorTarget, placeOf } from "../anchor.ts";
import { linesBeforeDifference, shortDiff } from "../freshness/drift_text.ts";
import type { Drift } from "../freshness/evidence_drift.ts";
import { type Freshness, freshnessOf, UNWATCHED } from "../freshness/freshness.ts";
import { describeFragment } from "../freshness/select.ts";
import type { Inventory } from "../inventory.ts";
import type { Output } from "../records/formats.ts";
import type { Broken, Overruled, Validation } from "../records/record.ts";
import { claimDigest } from "../watch/claim.ts";
import { withNamed } from "../watch/watch.ts";

export const REVIEW_RULES = rulesOf("validations", {
  validation_invalid: {
    level: "error",
    what: "A record cannot be read, or does not hold together.",
    why: "A damaged or hand-edited record shows nothing about the review.",
    mend: "restore the record from git, or run `countersign run validations ANCHOR`",
  },
  validation_missing: {
    level: "error",
    what: "An anchor has no record.",
    why: "The rule was never reviewed against its code and tests.",
    mend: "run `countersign run validations`",
  },
  validation_unfinished: {
    level: "error",
    what: "A review was started and never recorded.",
    why: "An abandoned review must not fall back to an earlier approval.",
    mend: "let its reviewer finish, or run `countersign run validations ANCHOR`",
  },
  validation_stale: {
    level: "error",
    what: "The claim, a site, a test, what they reach, or something the reviewer read has changed.",
    why: "The review was of other text than the repository now holds.",
    mend: "run `countersign run validations`",
  },
  validation_edits_requested: {
    level: "error",
    what: "The reviewer asked for edits.",
    why: "Only a report with no requested edits accepts a rule.",
    mend: "make the edits, then run `countersign run validations ANCHOR`",
    onRequest: "the author pushes the edits. If the reviewer is wrong, an owner writes " +
      "`/countersign overrule RULE REASON`.",
  },
  validation_excused: {
    level: "warning",
    what: "The reviewer says that a rule cannot be tested or is superseded, or an owner overruled the reviewer.",
    why: "The rule is accepted without the usual evidence.",
    mend: "if the reason is wrong, write the code or the test; if the rule is superseded, remove it",
  },
  validation_orphaned: {
    level: "error",
    what: "A record's anchor no longer exists.",
    why: "A rule was renamed or dropped, perhaps by accident.",
    mend: "restore the anchor, or delete the record with `countersign review prune --yes`",
  },
  validation_unsupported: {
    level: "error",
    what: "A record has an unknown format version.",
    why: "Its rules for acceptance may differ from the ones this program knows.",
    mend: "upgrade countersign, or run `countersign run validations ANCHOR`",
  },
});

const finding = findingOf(REVIEW_RULES);

export type ReviewState =
  | "accepted"
  | "missing"
  | "unfinished"
  | "stale"
  | "edits_requested"
  | "invalid"
  | "unsupported";

export interface AnchorReview extends Freshness {
  readonly state: ReviewState;
  readonly recordedAt: number | null;
  readonly output: Output | null;
  /** Of an older record: the files and parts of files that it quotes, besides the claim and what is marked. */
  readonly quoted?: readonly string[];
  /** The owner who set its requested edits aside, and why. */
  readonly overruled?: Overruled;
  /** It has no record, and `validations.adopt` demands none yet. */
  readonly canWait?: boolean;
}

export const NO_REVIEW: AnchorReview = { state: "missing", recordedAt: null, output: null, ...UNWATCHED };

/** What is neither marked nor named, of the evidence that need not be marked. A missing marker is a finding of its own. */
export function lackingIn({ mustMark, needsTest, sites, tests }: Anchor, output: Output | null): ("code" | "test")[] {
  const excuse = output?.excuse?.kind;
  return [
    ...sites.length === 0 && !mustMark.includes("site") && excuse !== "superseded" ? ["code" as const] : [],
    ...tests.length === 0 && !mustMark.includes("test") && needsTest && !excuse ? ["test" as const] : [],
  ];
}

/** Null for a rule that is accepted on its evidence, or is not accepted. */
export function excuseOf({ state, output, overruled }: AnchorReview): string | null {
  if (state !== "accepted" || !output) return null;
  if (overruled) return `${overruled.owner} overruled the edits that ${output.reviewer} asked for: ${overruled.reason}`;
  if (!output.excuse) return null;
  const verdict = output.excuse.kind === "untestable" ? "cannot be tested" : "is superseded";
  return `${output.reviewer} says that it ${verdict}: ${output.excuse.reason}`;
}

export async function reviewOf(
  record: Validation | Broken,
  anchor: Anchor,
  inventory: Inventory,
): Promise<AnchorReview> {
  if ("code" in record) {
    return { ...NO_REVIEW, state: record.code === "validation_invalid" ? "invalid" : "unsupported" };
  }
  const { recordedAt, output } = record;
  if (output === null) return { ...NO_REVIEW, state: "unfinished" };
  const freshness = await freshnessOf(record, anchor, inventory);
  const quoted = record.origin === "countersign"
    ? []
    : record.input.fragments.flatMap(({ path, selector }) =>
      /^(?:claim|marked_)/.test(selector.kind) ? [] : [describeFragment(path, selector)]
    );
  if (freshness.drifts.length > 0) return { state: "stale", recordedAt, output, ...freshness, quoted };
  const isAccepted = output.requested_edits.length === 0 &&
    lackingIn(withNamed(anchor, freshness.named), output).length === 0;
  const overruled = record.origin === "countersign" ? record.overruled : undefined;
  if (overruled) return { state: "accepted", recordedAt, output, ...freshness, overruled };
  return { state: isAccepted ? "accepted" : "edits_requested", recordedAt, output, ...freshness, quoted };
}

/** Every help about a validation ends by naming the checklist. */
const about = (id: string, checklist: string, help: string): Particulars => ({
  help,
  checklist,
  target: anchorTarget(id),
});

export function brokenFinding(subject: string, { code, cause, reason, place }: Broken, checklist: string): Finding {
  const first = cause === "version" ? "upgrade countersign" : "restore it from git";
  const remedy = cause === "stray"
    ? "move it out: only records belong there"
    : `${first}, or run \`countersign run validations ${subject}\``;
  const message = code === "validation_invalid"
    ? `invalid validation ${subject}: ${reason}`
    : `the validation of ${subject} has an unknown version: ${reason}`;
  return finding(code, subject, message, place, about(subject, checklist, remedy));
}

async function staleFinding(
  anchor: Anchor,
  drifts: readonly Drift[],
  inventory: Inventory,
  help: Particulars,
): Promise<Finding> {
  const first = drifts.find(({ place }) => place.line !== undefined);
  const file = first && await inventory.sources(first.path);
  const place: Place = first && file && "lines" in file
    ? file.placeAt(file.lines.startOf((first.place.line ?? 1) + linesBeforeDifference(first)))
    : placeOf(anchor);
  const reasons = listed([...new Set(drifts.map(({ what }) => what))], 4);
  return finding(
    "validation_stale",
    anchor.id,
    `the review of ${anchor.id} is stale: ${reasons}`,
    place,
    { ...help, diff: shortDiff(drifts) },
  );
}

/** For a rule in another tool's format the wording is in the fingerprint, so a baseline accepts it only until it is edited. */
export function missingFinding(anchor: Anchor, particulars: Particulars = {}, isSigned = false): Finding {
  const { id, format } = anchor;
  const sentence = isSigned ? `${id} has no signed review in the ledger` : `${id} has never been reviewed`;
  const detail = format ? claimDigest(anchor, "syntax") : undefined;
  return finding("validation_missing", id, sentence, placeOf(anchor), { ...particulars, detail });
}

/** The finding for a review that is not accepted, unless its record is broken. A signed one has no `directory`. */
export function reviewFinding(
  anchor: Anchor,
  review: AnchorReview,
  inventory: Inventory,
  directory: string | null,
  checklist: string,
): Finding | Promise<Finding> | null {
  const { id } = anchor;
  const again = directory === null
    ? "push, for the reviewer in CI; or run `countersign run validations --range BASE..TIP --reviewer NAME --key KEY`"
    : `run \`countersign run validations ${id}\``;
  const orOverrule = directory === null ? `; or an owner can write \`/countersign overrule ${id} REASON\`` : "";
  switch (review.state) {
    case "accepted": {
      const excuse = excuseOf(review);
      const particulars = { target: anchorTarget(id) };
      return excuse === null
        ? null
        : finding("validation_excused", id, `${id}: ${clipped(excuse, 2000)}`, placeOf(anchor), particulars);
    }
    case "missing":
      return missingFinding(anchor, about(id, checklist, again), directory === null);
    case "unfinished": {
      const help = about(id, checklist, `let its reviewer finish, or ${again}`);
      return finding("validation_unfinished", id, `the review of ${id} was started and never recorded`, {
        file: `${directory}/summary.json`,
      }, help);
    }
    case "stale":
      return staleFinding(anchor, review.drifts, inventory, about(id, checklist, again));
    case "edits_requested": {
      const { reviewer = "", report = "", requested_edits: edits = [] } = review.output ?? {};
      if (edits.length === 0) {
        const sentence = `${clipped(reviewer)} named no ${
          lackingIn(anchor, review.output).join(" and no ")
        } that counts for ${id}:`;
        const particulars = { ...about(id, checklist, `write it, then ${again}`), items: [clipped(report, 2000)] };
        return finding("validation_edits_requested", id, sentence, placeOf(anchor), particulars);
      }
      const message = `${clipped(reviewer)} asked for ${counted(edits.length, "edit")} to ${id}:`;
      return finding(
        "validation_edits_requested",
        id,
        message,
        directory === null ? placeOf(anchor) : { file: `${directory}/output.json` },
        { ...about(id, checklist, `make the edits, then ${again}${orOverrule}`), items: edits },
      );
    }
    default:
      return null;
  }
}

export function orphanFinding(
  name: string,
  directory: string,
  inventory: Inventory,
  checklist: string,
  suggest: boolean,
): Finding {
  const message = `no anchor is called ${name} any more${suggest ? didYouMean(name, inventory.anchors.keys()) : ""}`;
  const help = about(
    name,
    checklist,
    `if it was renamed, run \`countersign review rename ${name} NEW\`; else restore it, or run \`countersign review prune --yes\``,
  );
  return finding("validation_orphaned", name, message, { file: `${directory}/summary.json` }, help);
}
