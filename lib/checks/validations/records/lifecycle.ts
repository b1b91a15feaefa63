// Start, read and record. The summary is what opens and closes a review, and its digests tie the other two files to
// it, so a process killed between any two writes leaves the old record or one that fails.

import type { Config } from "../../../config/config.ts";
import { Refusal } from "../../../runtime/refusal.ts";
import { isAnchorId, notAnId } from "../../../source/anchor_id.ts";
import { prettyJson } from "../../../text/json.ts";
import { didYouMean } from "../../../text/nearest.ts";
import { listed } from "../../../text/wording.ts";
import type { Cache } from "../../../tree/cache.ts";
import type { Workspace } from "../../../tree/workspace.ts";
import type { Anchor } from "../anchor.ts";
import { driftOf } from "../freshness/freshness.ts";
import { type Inventory, takeInventory } from "../inventory.ts";
import { markerFindings } from "../rules/marker_rules.ts";
import { type AnchorReview, reviewOf } from "../rules/review_rules.ts";
import { capture } from "./capture.ts";
import { earlierReads } from "./earlier_reads.ts";
import {
  type Answer,
  digestOf,
  FORMAT,
  type Fragment,
  type Input,
  inputSchema,
  outputSchema,
  type Summary,
  summarySchema,
} from "./formats.ts";
import { isOpenSummary } from "./record.ts";
import { type RecordBytes, type RecordStore, withRecord } from "./record_store.ts";
import { fragmentFor, type Wanted } from "./wanted_fragment.ts";

export interface Desk {
  readonly workspace: Workspace;
  readonly settings: Config["validations"];
  readonly cache: Cache;
}

/** An open review of an anchor; with `attempt`, that very one. */
export interface OpenReview {
  readonly id: string;
  readonly attempt?: string;
}

export interface Briefing {
  readonly id: string;
  readonly input: Input;
  /** The last recorded review, unless it was accepted and is still fresh. */
  readonly earlier: AnchorReview | null;
  /** What that reviewer read beyond the marked evidence, and that is not in `input` again. */
  readonly earlierReads: readonly string[];
}

const now = (): number => Math.floor(Date.now() / 1000);

async function lookUp(
  { workspace, settings, cache }: Desk,
  id: string,
): Promise<{ anchor: Anchor; inventory: Inventory }> {
  if (!isAnchorId(id)) throw new Refusal(notAnId(id));
  const inventory = await takeInventory(workspace.onDisk(), settings, cache);
  const anchor = inventory.anchors.get(id);
  const flaw = markerFindings(inventory).find(({ code, subject }) =>
    (code === "anchor_duplicate" && subject.toLowerCase() === id.toLowerCase()) ||
    (code === "anchor_malformed" && subject === id)
  );
  if (flaw) throw new Refusal(`${flaw.file}:${flaw.line}: ${flaw.message}; mend that first`);
  if (anchor) return { anchor, inventory };
  throw new Refusal(
    `no anchor is called ${id}${
      didYouMean(id, inventory.anchors.keys()) || "; `countersign review status` lists them"
    }`,
  );
}

async function briefing(
  store: RecordStore,
  anchor: Anchor,
  inventory: Inventory,
  instructions: readonly string[],
): Promise<Briefing> {
  const current = await store.read();
  const last = "code" in current || current.output === null ? await store.readKept() : current;
  const review = await reviewOf(last, anchor, inventory);
  const earlier = review.output && review.state !== "accepted" ? review : null;
  const { kept, lost } = "input" in last ? await earlierReads(last, inventory) : { kept: [], lost: [] };
  const marked = capture(anchor, instructions);
  const input = inputSchema.parse({ ...marked, fragments: [...marked.fragments, ...kept] });
  return { id: anchor.id, input, earlier, earlierReads: lost };
}

/** What `startReview` would hand a reviewer, with no record touched. */
export async function previewReview(desk: Desk, id: string): Promise<Briefing> {
  const { anchor, inventory } = await lookUp(desk, id);
  return withRecord(desk.workspace, desk.settings.dir, id, (store) => briefing(store, anchor, inventory, []));
}

const writeSummary = (store: RecordStore, summary: Summary): void =>
  store.write("summary.json", prettyJson(summarySchema.parse(summary)));

/** `replaced` is the record as it was. */
export async function startReview(
  desk: Desk,
  id: string,
  instructions: readonly string[] = [],
): Promise<Briefing & { attempt: string; replaced: RecordBytes }> {
  const { anchor, inventory } = await lookUp(desk, id);
  return withRecord(desk.workspace, desk.settings.dir, id, async (store) => {
    const brief = await briefing(store, anchor, inventory, instructions);
    const replaced = await store.bytes();
    // An output left behind by a start that was killed is kept already, with the files it belongs to.
    if (replaced.has("output.json") && !isOpenSummary(replaced.get("summary.json"))) store.keep(replaced);
    const attempt = crypto.randomUUID().slice(0, 8);
    const times = { started_at_unix_seconds: now(), recorded_at_unix_seconds: null };
    writeSummary(store, {
      format: FORMAT,
      anchor: id,
      attempt,
      ...times,
      input_sha256: digestOf(brief.input),
      output_sha256: null,
    });
    store.remove("output.json");
    store.write("input.json", prettyJson(brief.input));
    return { ...brief, attempt, replaced };
  });
}

async function requireOpen(store: RecordStore, { id, attempt }: OpenReview) {
  const record = await store.read();
  if ("code" in record || record.origin !== "countersign" || record.recordedAt !== null) {
    const why = "code" in record && record.cause !== "absent" ? ` (${record.reason})` : "";
    throw new Refusal(`${id} has no open review${why}; run \`countersign review start ${id}\``);
  }
  if (attempt === undefined || attempt === record.summary.attempt) return record;
  throw new Refusal(`the review of ${id} was started again since attempt ${attempt}; only the latest can be recorded`);
}

/** Saves one more fragment in an open review, and returns it. */
export async function readForReview(desk: Desk, review: OpenReview, path: string, wanted: Wanted): Promise<Fragment> {
  const { inventory } = await lookUp(desk, review.id);
  return withRecord(desk.workspace, desk.settings.dir, review.id, async (store) => {
    const { input, summary } = await requireOpen(store, review);
    const fragment = await fragmentFor(desk.workspace, desk.settings.dir, inventory, path, wanted);
    if (input.fragments.some((saved) => JSON.stringify(saved) === JSON.stringify(fragment))) return fragment;
    const grown = inputSchema.parse({ ...input, fragments: [...input.fragments, fragment] });
    store.write("input.json", prettyJson(grown));
    writeSummary(store, { ...summary, input_sha256: digestOf(grown) });
    return fragment;
  });
}

export async function recordReview(desk: Desk, review: OpenReview, { reads, ...given }: Answer): Promise<void> {
  for (const { file, symbol } of reads ?? []) await readForReview(desk, review, file, { symbol: symbol || undefined });
  const { anchor, inventory } = await lookUp(desk, review.id);
  return withRecord(desk.workspace, desk.settings.dir, review.id, async (store) => {
    const record = await requireOpen(store, review);
    const drifts = await driftOf(record, anchor, inventory);
    if (drifts.length > 0) {
      const reasons = listed(drifts.map(({ what }) => what), 4);
      throw new Refusal(
        `the inputs are stale: ${reasons} since the review started; run \`countersign review start ${review.id}\``,
      );
    }
    const output = outputSchema.parse(given);
    store.write("output.json", prettyJson(output));
    writeSummary(store, { ...record.summary, recorded_at_unix_seconds: now(), output_sha256: digestOf(output) });
  });
}

/** Puts back what an attempt replaced, unless somebody else has started one since. */
export function undoReview(
  { workspace, settings }: Desk,
  { id, attempt }: Required<OpenReview>,
  replaced: RecordBytes,
): Promise<void> {
  return withRecord(workspace, settings.dir, id, async (store) => {
    const record = await store.read();
    if (!("summary" in record) || record.summary.attempt === attempt) store.restore(replaced);
  });
}
