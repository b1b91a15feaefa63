// The three files of a validation, as we write them. Keys are stored in the order given here.

import * as z from "zod/mini";
import { STATUSES } from "../../../source/outline.ts";
import { sha256 } from "../../../text/digest.ts";
import { prettyJson } from "../../../text/json.ts";
import { nonblank } from "../../../text/shape.ts";
import type { QuotingInput } from "./version_1.ts";

export const FORMAT_1 = "countersign.validation/v1";
export const FORMAT = "countersign.validation/v2";
export const RECORD_FILES = ["summary.json", "input.json", "output.json"] as const;

const WHO_AND_WHAT = "is blank; a review needs a nonblank reviewer and report";

const said = z.strictObject({
  reviewer: nonblank(WHO_AND_WHAT),
  report: nonblank(WHO_AND_WHAT),
  requested_edits: z.array(nonblank("is blank; requested edits must be nonblank strings")),
});

/** Why a rule is owed no test, or nothing at all. */
const excuse = z.strictObject({ kind: z.enum(["untestable", "superseded"]), reason: nonblank() });

export const outputSchema = z.extend(said, { excuse: z.optional(excuse) });

const named = z.nullish(z.array(z.strictObject({ file: z.string(), symbol: z.nullish(z.string()) })));

/** What a reviewer answers. What it names goes into the input, as if it had been marked or read. */
export const answerSchema = z.extend(said, { sites: named, tests: named, reads: named, excuse: z.nullish(excuse) });

/** Where several rules are asked about, the first is answered as if it were alone, and the others under `also`. */
export const answersSchema = z.extend(answerSchema, {
  also: z.nullish(z.array(z.extend(z.omit(answerSchema, { reviewer: true }), { rule: z.string() }))),
});

const seconds = z.int().check(z.minimum(0));
export const times = { started_at_unix_seconds: seconds, recorded_at_unix_seconds: z.nullable(seconds) };

export const summarySchema = z.strictObject({
  format: z.enum([FORMAT, FORMAT_1]),
  anchor: z.string(),
  /** Tells this review from a later one of the same anchor. */
  attempt: z.string(),
  ...times,
  input_sha256: z.string(),
  output_sha256: z.nullable(z.string()),
});

const saved = z.strictObject({
  file: z.string(),
  name: z.string(),
  /** Where it stood, as `first-last`. */
  lines: z.string().check(z.regex(/^\d{1,9}-\d{1,9}$/)),
  /** How to find what is not marked: by a symbol, by its lines, or as a whole file. */
  by: z.optional(z.enum(["symbol", "lines", "file"])),
  /** Where the name is not the symbol. */
  symbol: z.optional(z.string()),
  status: z.optional(z.enum(STATUSES)),
  /** Of a site: a file that called it. */
  called_in: z.optional(z.string()),
  /** Short digests of itself, of what it stands among, and of how its file is built. */
  digests: z.string(),
});

/** Only `digest` decides whether the review is fresh. The rest finds what was named, and says what has changed. */
export const inputSchema = z.strictObject({
  compare: z.enum(["syntax", "text"]),
  reach: z.int().check(z.minimum(0), z.maximum(10)),
  narrow: z.optional(z.literal(true)),
  digest: z.string(),
  instructions: z.optional(z.array(z.string())),
  claim: z.strictObject({ file: z.string(), lines: saved.shape.lines, digest: z.string() }),
  sites: z.array(saved),
  tests: z.array(saved),
  reads: z.optional(z.array(saved)),
  /** For each file: the start of its blob's id, then `name:digest` for each thing that was reached in it. */
  files: z.record(z.string(), z.string()),
});

export type Output = z.output<typeof outputSchema>;
export type Answer = z.output<typeof answerSchema>;
export type Summary = z.output<typeof summarySchema>;
export type Input = z.output<typeof inputSchema>;
export type Saved = z.output<typeof saved>;

/** Of a value that came through its schema, so that neither layout nor key order moves it. */
export const digestOf = (value: Input | QuotingInput | Output): string => sha256(prettyJson(value));
