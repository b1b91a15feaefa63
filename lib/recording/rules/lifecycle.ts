// Start, read and record. The summary is what opens and closes a review, and its digests tie the other two files to
// it, so a process killed between any two writes leaves the old record or one that fails.

import { type Anchor, textOf } from "../../checks/validations/anchor.ts";
import { earlierSubjects } from "../../checks/validations/freshness/earlier_reads.ts";
import { freshnessOf } from "../../checks/validations/freshness/freshness.ts";
import { type Inventory, inventoryOf, takeInventory } from "../../checks/validations/inventory.ts";
import { filesOf, inputOf } from "../../checks/validations/records/capture.ts";
import {
  type Answer,
  digestOf,
  FORMAT,
  type Input,
  type Output,
  type Summary,
  summarySchema,
} from "../../checks/validations/records/formats.ts";
import { type Broken, isOpenSummary, type Validation } from "../../checks/validations/records/record.ts";
import { markerFindings } from "../../checks/validations/rules/marker_rules.ts";
import { viewOf } from "../../checks/validations/view.ts";
import type { Named } from "../../checks/validations/watch/subjects.ts";
import { termsOf, termsUnder, type Watch, watchOf } from "../../checks/validations/watch/watch.ts";
import type { Config } from "../../config/config.ts";
import { storeBlobs } from "../../git/files/blobs.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { isRuleId, notAnId } from "../../source/anchor_id.ts";
import { prettyJson } from "../../text/json.ts";
import { didYouMean } from "../../text/nearest.ts";
import { listed } from "../../text/wording.ts";
import type { Cache } from "../../tree/cache.ts";
import type { Tree } from "../../tree/tree.ts";
import type { Workspace } from "../../tree/workspace.ts";
import { type Briefing, briefingOf } from "./briefing.ts";
import { type RecordBytes, type RecordStore, withRecord } from "./record_store.ts";
import { distinct, namedIn, outputOf, type Recorded, recordedAs, wantedSubject } from "./wanted.ts";

export interface Desk {
  readonly workspace: Workspace;
  readonly config: Config;
  readonly cache: Cache;
  /** In a run: the project's files, and those that spoke of each anchor, as they were when it began. */
  readonly survey?: { readonly listing: Pick<Tree, "files" | "names">; homesOf(id: string): readonly string[] };
}

/** An open review of an anchor; with `attempt`, that very one. */
export interface OpenReview {
  readonly id: string;
  readonly attempt?: string;
}

const now = (): number => Math.floor(Date.now() / 1000);

export const inventoryAt = ({ workspace, config, cache }: Desk): Promise<Inventory> =>
  takeInventory({ tree: workspace.onDisk(), config, cache, repository: workspace.enclosing });

/** A marker that is added elsewhere while a run goes on is not seen, and makes the review stale. */
async function inventoryAround({ workspace, config, cache, survey }: Desk, id: string): Promise<Inventory | null> {
  if (!survey) return null;
  const tree = { ...workspace.onDisk(), ...survey.listing };
  const side = { tree, config, cache, repository: workspace.enclosing };
  const inventory = await inventoryOf(side, await viewOf(tree, config.validations), survey.homesOf(id));
  // Which rule another tool's pointer means can depend on every specification.
  return inventory.anchors.has(id) && !inventory.anchors.get(id)?.pointer ? inventory : null;
}

const atRecord = <T>({ workspace, config }: Desk, id: string, work: (store: RecordStore) => Promise<T>): Promise<T> =>
  withRecord(workspace, config.validations.dir, id, work);

async function lookUp(
  desk: Desk,
  id: string,
): Promise<{ anchor: Anchor; inventory: Inventory }> {
  const inventory = await inventoryAround(desk, id) ?? await inventoryAt(desk);
  const anchor = inventory.anchors.get(id);
  const flaw = markerFindings(inventory).find(({ code, subject }) =>
    (code === "anchor_duplicate" && subject.toLowerCase() === id.toLowerCase()) ||
    (code === "anchor_malformed" && subject === id)
  );
  if (flaw) throw new Refusal(`${flaw.file}:${flaw.line}: ${flaw.message}; mend that first`);
  if (anchor) return { anchor, inventory };
  if (!isRuleId(id)) throw new Refusal(notAnId(id));
  throw new Refusal(
    `no anchor is called ${id}${
      didYouMean(id, inventory.anchors.keys()) || "; `countersign review status` lists them"
    }`,
  );
}

async function lastRecorded(store: RecordStore): Promise<Validation | Broken> {
  const current = await store.read();
  return "code" in current || current.output === null ? store.readKept() : current;
}

/** What `startReview` would hand a reviewer, with no record touched. */
export async function previewReview(desk: Desk, id: string): Promise<Briefing> {
  const { anchor, inventory } = await lookUp(desk, id);
  const terms = termsUnder(desk.config.validations);
  return atRecord(desk, id, async (store) => briefingOf(anchor, await lastRecorded(store), terms, inventory));
}

const writeSummary = (store: RecordStore, summary: Summary): void =>
  store.write("summary.json", prettyJson(summarySchema.parse(summary)));

/** Git is given the files, so that a later diff can show what was reviewed even if this text is never committed. */
async function captured(
  { workspace }: Desk,
  watch: Watch,
  inventory: Inventory,
  instructions?: readonly string[],
): Promise<Input> {
  return await inputOf(
    watch,
    inventory,
    workspace.enclosing ? await storeBlobs(workspace.shell, filesOf(watch)) : new Map(),
    instructions,
  );
}

/** `replaced` is the record as it was. */
export async function startReview(
  desk: Desk,
  id: string,
  instructions: readonly string[] = [],
): Promise<Briefing & { attempt: string; replaced: RecordBytes }> {
  const { anchor, inventory } = await lookUp(desk, id);
  const terms = termsUnder(desk.config.validations);
  return atRecord(desk, id, async (store) => {
    const briefing = await briefingOf(anchor, await lastRecorded(store), terms, inventory, instructions);
    const input = await captured(desk, briefing.watch, inventory, instructions);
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
      input_sha256: digestOf(input),
      output_sha256: null,
    });
    store.remove("output.json");
    store.write("input.json", prettyJson(input));
    return { ...briefing, attempt, replaced };
  });
}

async function requireOpen(store: RecordStore, { id, attempt }: OpenReview) {
  const record = await store.read();
  if ("code" in record || record.origin === "sage" || !record.summary || record.recordedAt !== null) {
    const why = "code" in record && record.cause !== "absent" ? ` (${record.reason})` : "";
    throw new Refusal(`${id} has no open review${why}; run \`countersign review start ${id}\``);
  }
  if (attempt === undefined || attempt === record.summary.attempt) return { record, summary: record.summary };
  throw new Refusal(`the review of ${id} was started again since attempt ${attempt}; only the latest can be recorded`);
}

/** Adds to an open review, and with `output` closes it. Nothing is written if what it saw has changed. */
async function extend(desk: Desk, review: OpenReview, wanted: readonly Named[], output: Output | null) {
  const { anchor, inventory } = await lookUp(desk, review.id);
  const { workspace, config } = desk;
  const bounds = { inventory, recordsDir: config.validations.dir, checkout: workspace.enclosing && workspace.shell };
  return atRecord(desk, review.id, async (store) => {
    const { record, summary } = await requireOpen(store, review);
    const { drifts } = await freshnessOf(record, anchor, inventory);
    if (drifts.length > 0) {
      const reasons = listed(drifts.map(({ what }) => what), 4);
      throw new Refusal(
        `the inputs are stale: ${reasons} since the review started; run \`countersign review start ${review.id}\``,
      );
    }
    // A review that an older release opened showed its reviewer nothing that was only reached.
    const isOlder = record.origin === "quoting";
    const terms = termsOf(isOlder ? { compare: "text", reach: 0 } : record.input);
    const added = [];
    for (const named of wanted) added.push(await wantedSubject(named, terms.compare, bounds));
    const { kept } = await earlierSubjects(record, inventory, terms.compare);
    const watch = await watchOf(anchor, distinct([...kept, ...added], anchor), terms, inventory);
    const input = await captured(
      desk,
      watch,
      inventory,
      isOlder ? record.input.coordinator_instructions : record.input.instructions,
    );
    store.write("input.json", prettyJson(input));
    if (output) store.write("output.json", prettyJson(output));
    const closing = output ? { recorded_at_unix_seconds: now(), output_sha256: digestOf(output) } : {};
    writeSummary(store, { ...summary, format: FORMAT, input_sha256: digestOf(input), ...closing });
    return { added, watch };
  });
}

/** Makes an open review depend on one more thing, and returns its text. */
export async function readForReview(desk: Desk, review: OpenReview, wanted: Omit<Named, "role">): Promise<string> {
  const { added } = await extend(desk, review, [{ ...wanted, role: "read" }], null);
  return added.flatMap(({ parts }) => parts.map(({ evidence }) => textOf(evidence))).join("\n\n");
}

export async function recordReview(desk: Desk, review: OpenReview, answer: Answer): Promise<Recorded> {
  const { watch } = await extend(desk, review, namedIn(answer), outputOf(answer));
  return recordedAs(watch, answer);
}

/** Puts back what an attempt replaced, unless somebody else has started one since. */
export function undoReview(desk: Desk, { id, attempt }: Required<OpenReview>, replaced: RecordBytes): Promise<void> {
  return atRecord(desk, id, async (store) => {
    const record = await store.read();
    if (!("summary" in record) || record.summary?.attempt === attempt) store.restore(replaced);
  });
}
