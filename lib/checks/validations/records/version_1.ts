// The input of a first-version record, which quotes all that it watches and is compared as text. It is only read.

import * as z from "zod/mini";
import { STATUSES } from "../../../source/outline.ts";
import { withLf } from "../../../text/encoding.ts";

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
export const quotingInputSchema = z.strictObject({
  prompt: z.string(),
  coordinator_instructions: lines,
  fragments: fragments(selector),
  implementations: z.array(entry),
  tests: z.array(entry),
});

export type QuotingInput = z.output<typeof quotingInputSchema>;
export type Fragment = QuotingInput["fragments"][number];
export type Selector = z.output<typeof selector>;

/** A fragment's text. The reviewer's checkout may have had other line endings, or a byte order mark. */
export const savedText = (contents: readonly string[]): string => withLf(contents.join("\n")).replace(/^\ufeff/, "");
