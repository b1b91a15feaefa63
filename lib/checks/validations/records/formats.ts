// The three files of a validation, as we write them. Keys are stored in the order given here.

import * as z from "zod/mini";
import { STATUSES } from "../../../source/outline.ts";
import { sha256 } from "../../../text/digest.ts";
import { withLf } from "../../../text/encoding.ts";
import { prettyJson } from "../../../text/json.ts";
import { nonblank } from "../../../text/shape.ts";

export const FORMAT = "countersign.validation/v1";
export const RECORD_FILES = ["summary.json", "input.json", "output.json"] as const;

const WHO_AND_WHAT = "is blank; a review needs a nonblank reviewer and report";

export const outputSchema = z.strictObject({
  reviewer: nonblank(WHO_AND_WHAT),
  report: nonblank(WHO_AND_WHAT),
  requested_edits: z.array(nonblank("is blank; requested edits must be nonblank strings")),
});

/** What a reviewer answers. What it names in `reads` goes into the input, as if it had been read. */
export const answerSchema = z.extend(outputSchema, {
  reads: z.nullish(z.array(z.strictObject({ file: z.string(), symbol: z.nullish(z.string()) }))),
});

const seconds = z.int().check(z.minimum(0));
export const times = { started_at_unix_seconds: seconds, recorded_at_unix_seconds: z.nullable(seconds) };

export const summarySchema = z.strictObject({
  format: z.literal(FORMAT),
  anchor: z.string(),
  /** Tells this review from a later one of the same anchor. */
  attempt: z.string(),
  ...times,
  input_sha256: z.string(),
  output_sha256: z.nullable(z.string()),
});

/** Records hold hundreds of thousands of lines; one test of the whole array is far cheaper than a schema for each. */
export const lines = z.custom<string[]>(
  (value) => Array.isArray(value) && value.every((line) => typeof line === "string"),
  {
    error: "must be a list of lines",
  },
).check(z.meta({ type: "array", items: { type: "string" } }));

export const wholeFile = z.strictObject({ kind: z.literal("whole_file") });
export const lineRange = z.strictObject({ kind: z.literal("line_range"), start: z.int(), end: z.int() }).check(
  z.refine(({ start, end }) => start >= 1 && end >= start, { error: "has a zero or reversed line range" }),
);
export const claim = z.strictObject({ kind: z.literal("claim"), anchor_id: z.string() });

const selector = z.discriminatedUnion("kind", [
  wholeFile,
  lineRange,
  claim,
  z.strictObject({ kind: z.literal("symbol"), name: z.string() }),
  z.strictObject({ kind: z.enum(["marked_site", "marked_test"]), name: z.string() }),
]);

export const status = z.enum(STATUSES);
const entry = z.strictObject({
  file: z.string(),
  name: z.string(),
  region: z.boolean(),
  status,
  explanation: z.nullable(z.string()),
  conditions: lines,
});
export const fragments = <T extends z.ZodMiniType>(selector: T) =>
  z.array(z.strictObject({ path: z.string(), selector, contents: lines }));

/** The nth `marked_site` fragment is the text of the nth implementation, and likewise for tests. */
export const inputSchema = z.strictObject({
  prompt: z.string(),
  coordinator_instructions: lines,
  fragments: fragments(selector),
  implementations: z.array(entry),
  tests: z.array(entry),
});

export type Output = z.output<typeof outputSchema>;
export type Answer = z.output<typeof answerSchema>;
export type Summary = z.output<typeof summarySchema>;
export type Input = z.output<typeof inputSchema>;
export type SavedMark = z.output<typeof entry>;
export type Fragment = Input["fragments"][number];
export type Selector = z.output<typeof selector>;

/** Of a value that came through its schema, so that neither layout nor key order moves it. */
export const digestOf = (value: Input | Output): string => sha256(prettyJson(value));

/** A fragment's text. The reviewer's checkout may have had other line endings, or a byte order mark. */
export const savedText = (contents: readonly string[]): string => withLf(contents.join("\n")).replace(/^\ufeff/, "");
