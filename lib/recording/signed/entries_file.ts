// The file that takes entries from the job that has the reviewer to the job that has the key.

import * as z from "zod/mini";
import { renderCounts } from "../../checks/verdicts/message/grammar.ts";
import type { Entry } from "../../coverage/entries.ts";
import { entrySchema } from "../../ledger/entry.ts";
import { type FailedReview, failedReviewSchema } from "../../ledger/failed_reviews.ts";
import { type RecordEntry, recordEntrySchema } from "../../ledger/record_entry.ts";
import { exists, writeRecord, writing } from "../../runtime/files.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { decodeText, type Fault } from "../../text/encoding.ts";
import { parseJson, prettyJson } from "../../text/json.ts";
import { parseShape } from "../../text/shape.ts";
import { shortId } from "../../text/wording.ts";

const FORMAT = "countersign.entries/v1";

/** With its bucket, a block can be filed though its commits are gone. */
const unsignedSchema = z.extend(entrySchema, { bucket: z.optional(z.int().check(z.minimum(0), z.lt(2 ** 48))) });

const entriesSchema = z.object({
  format: z.literal(FORMAT),
  entries: z.array(z.discriminatedUnion("kind", [unsignedSchema, recordEntrySchema])),
  failed: z.optional(z.array(failedReviewSchema)),
  /** The links of the `review` commands that were carried out. It decides only when they are answered. */
  asked: z.optional(z.array(z.string())),
});

export type UnsignedEntry = Entry & { readonly bucket?: number };
export type Unsigned = UnsignedEntry | RecordEntry;

export interface EntriesText {
  readonly entries: readonly Unsigned[];
  readonly failed?: readonly FailedReview[];
  readonly asked?: readonly string[];
}

export function parseEntries(bytes: Uint8Array): EntriesText | Fault {
  const text = decodeText(bytes);
  const json = typeof text === "string" ? parseJson(text) : text;
  const parsed = "fault" in json ? json : parseShape(entriesSchema, json.value);
  return "fault" in parsed ? parsed : parsed.value;
}

export interface EntriesFile {
  /** What it held before this run. */
  readonly earlier: readonly Unsigned[];
  add(entry: Unsigned): void;
  addFailure(failed: FailedReview): void;
  addAsked(link: string): void;
}

/** It keeps what the file holds, and refuses a file that holds anything else. A dry run writes nothing. */
export function openEntriesFile(path: string, isDryRun: boolean): EntriesFile {
  const bytes = exists(path) ? writing(path, () => Deno.readFileSync(path)) : new Uint8Array();
  const earlier: EntriesText | Fault = bytes.length > 0 ? parseEntries(bytes) : { entries: [] };
  if ("fault" in earlier) {
    throw new Refusal(`${path} does not hold entries: ${earlier.fault}; it was left as it is, so name another file`);
  }
  const entries = [...earlier.entries];
  let { failed, asked } = earlier;
  const save = (): void => writeRecord(path, prettyJson({ format: FORMAT, entries, failed, asked }));
  if (!isDryRun && bytes.length === 0) save();
  return {
    earlier: earlier.entries,
    addFailure(failure) {
      failed = [...failed ?? [], failure];
      save();
    },
    addAsked(link) {
      asked = [...asked ?? [], link];
      save();
    },
    add(entry) {
      entries.push(entry);
      failed = failed?.filter(({ exact }) => "record" in entry || exact !== entry.exact);
      save();
    },
  };
}

export function nameOfEntry(entry: Unsigned): string {
  const on = shortId(entry.head);
  if ("record" in entry) return `a ${entry.kind} of ${entry.subject} on ${on}`;
  return `${entry.gate} on ${on}: ${entry.kind === "undoing" ? "all of it is undone" : renderCounts(entry)}`;
}
