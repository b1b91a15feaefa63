// Reads one `validations/<anchor>/` directory.

import type * as z from "zod/mini";
import * as formats from "./formats.ts";
import { decodeText, type Fault } from "../../../text/encoding.ts";
import { parseJson } from "../../../text/json.ts";
import { insidePath } from "../../../text/paths.ts";
import { linesOf, type Place } from "../../../text/place.ts";
import { parseShape } from "../../../text/shape.ts";
import { clipped } from "../../../text/wording.ts";
import { isMap } from "../../../text/is_map.ts";
import type { Tree, Unreadable } from "../../../tree/tree.ts";
import { recordFolder } from "./folder.ts";
import type { Answer, Input, Output, Summary } from "./formats.ts";
import { SAGE_VERSIONS, type SageInput, sageInputSchema, sageSummarySchema } from "./sage.ts";
import { type QuotingInput, quotingInputSchema } from "./version_1.ts";

export interface Overruled {
  readonly owner: string;
  readonly reason: string;
}

export type Validation =
  & {
    readonly startedAt: number;
    /** Both null until the review is recorded. */
    readonly recordedAt: number | null;
    readonly output: Output | null;
  }
  & (
    | { readonly origin: "sage"; readonly input: SageInput }
    | { readonly origin: "quoting"; readonly input: QuotingInput; readonly summary: Summary }
    | {
      readonly origin: "countersign";
      readonly input: Input;
      readonly summary?: Summary;
      readonly overruled?: Overruled;
    }
  );

export interface Broken {
  readonly code: "validation_invalid" | "validation_unsupported";
  /** `absent`: there is no summary. `stray`: what stands there is no folder. */
  readonly cause: "absent" | "stray" | "damaged" | "version";
  readonly reason: string;
  readonly place: Place;
}

type Parsed<T> = { readonly value: T } | (Fault & { readonly place?: Place });

function parseBytes(bytes: Uint8Array | Unreadable): Parsed<unknown> {
  const text = "fault" in bytes ? bytes : decodeText(bytes);
  if (typeof text !== "string") return text;
  const json = parseJson(text);
  return "fault" in json ? { ...json, place: linesOf(text).placeAt(json.offset ?? 0) } : json;
}

const shaped = <T>(schema: z.ZodMiniType<T>, json: Parsed<unknown>): Parsed<T> =>
  "fault" in json ? json : parseShape(schema, json.value);

/**
 * Reads a reviewer's output.json.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * assert.ok("fault" in parseOutput(new TextEncoder().encode('{"reviewer": " ", "report": "", "requested_edits": []}')));
 * ```
 */
export const parseOutput = (bytes: Uint8Array): { readonly value: Answer } | Fault =>
  shaped(formats.answerSchema, parseBytes(bytes));

/** Whether these bytes are the summary of a review that was started here and not recorded. */
export function isOpenSummary(bytes: Uint8Array | undefined): boolean {
  if (!bytes) return false;
  const summary = shaped(formats.summarySchema, parseBytes(bytes));
  return "value" in summary && summary.value.output_sha256 === null;
}

function unknownVersion(summary: unknown): string | null {
  if (!isMap(summary)) return null;
  if (summary.format === formats.FORMAT_1) return null;
  const known = "format" in summary ? { format: formats.FORMAT } : SAGE_VERSIONS;
  const [key] = Object.entries(known).find(([key, value]) => key in summary && summary[key] !== value) ?? [];
  return key ? `${key} is ${clipped(JSON.stringify(summary[key]))}` : null;
}

/** What a record's input must have for freshness to mean anything. */
function inputFault(
  { fragments, implementations, tests }: QuotingInput | SageInput,
  anchor: string,
  ours: boolean,
): string | null {
  const outside = fragments.find(({ path }) => !insidePath(path));
  if (outside) return `the fragment path '${clipped(outside.path)}' leads outside the root`;
  if (!fragments.some(({ selector }) => selector.kind === "claim" && selector.anchor_id === anchor)) {
    return "no fragment holds the claim";
  }
  const overlong = ({ selector, contents }: typeof fragments[number]): boolean =>
    selector.kind === "line_range" && selector.end - selector.start >= contents.length;
  if (fragments.some(overlong)) return "a line range is out of bounds: it names more lines than were saved";
  const count = (kind: string): number => fragments.filter(({ selector }) => selector.kind === kind).length;
  const paired = count("marked_site") === implementations.length && count("marked_test") === tests.length;
  return ours && !paired ? "its sites and tests do not match its fragments" : null;
}

type Contents = Uint8Array | Unreadable;

export function recordFiles(tree: Tree, directory: string): Promise<[Contents, Contents, Contents]> {
  const read = (name: string): Promise<Contents> => tree.read(`${directory}/${name}`);
  return Promise.all([read("summary.json"), read("input.json"), read("output.json")]);
}

export const readValidation = async (
  tree: Tree,
  directory: string,
  anchor: string,
): Promise<Validation | Broken> => parseValidation(await recordFiles(tree, directory), directory, anchor);

/** `inputDigest` is that of input.json's bytes, if it is at hand. */
export function parseValidation(
  [summaryBytes, inputBytes, outputBytes]: readonly [Contents, Contents, Contents],
  directory: string,
  anchor: string,
  inputDigest?: string,
): Validation | Broken {
  const invalid = (name: string, { fault, place }: { fault: string; place?: Place }): Broken => ({
    code: "validation_invalid",
    cause: "damaged",
    reason: `${name}: ${fault}`,
    place: { file: `${directory}/${name}`, ...place },
  });

  if ("fault" in summaryBytes && summaryBytes.cause === "absent") {
    return { ...invalid("summary.json", summaryBytes), cause: "absent" };
  }
  const summaryJson = parseBytes(summaryBytes);
  if ("fault" in summaryJson) return invalid("summary.json", summaryJson);
  const version = unknownVersion(summaryJson.value);
  if (version) {
    return {
      code: "validation_unsupported",
      cause: "version",
      reason: version,
      place: { file: `${directory}/summary.json` },
    };
  }
  const summary = isMap(summaryJson.value) && "format" in summaryJson.value
    ? shaped(formats.summarySchema, summaryJson)
    : shaped(sageSummarySchema, summaryJson);
  if ("fault" in summary) return invalid("summary.json", summary);
  const { anchor: named, started_at_unix_seconds: startedAt, recorded_at_unix_seconds: recordedAt } = summary.value;
  if (named !== anchor && recordFolder(named) !== anchor) {
    return invalid("summary.json", { fault: `its anchor is '${clipped(named)}', not the directory's name` });
  }

  const output = recordedAt === null ? { value: null } : shaped(formats.outputSchema, parseBytes(outputBytes));
  if ("fault" in output) return invalid("output.json", output);
  const common = { startedAt, recordedAt, output: output.value };
  if (!("format" in summary.value)) {
    const input = shaped(sageInputSchema, parseBytes(inputBytes));
    if ("fault" in input) return invalid("input.json", input);
    const fault = inputFault(input.value, named, false);
    return fault ? invalid("input.json", { fault }) : { ...common, origin: "sage", input: input.value };
  }

  const schema = summary.value.format === formats.FORMAT ? formats.inputSchema : quotingInputSchema;
  const input = shaped<Input | QuotingInput>(schema, parseBytes(inputBytes));
  if ("fault" in input) return invalid("input.json", input);
  const { input_sha256, output_sha256 } = summary.value;
  const altered = {
    fault: "it is not the one that summary.json has the digest of: it was edited, or is from another attempt",
  };
  // A file that is still as we wrote it is its own canonical form.
  if (inputDigest !== input_sha256 && formats.digestOf(input.value) !== input_sha256) {
    return invalid("input.json", altered);
  }
  if (output.value && formats.digestOf(output.value) !== output_sha256) return invalid("output.json", altered);
  if (!("fragments" in input.value)) {
    return { ...common, origin: "countersign", input: input.value, summary: summary.value };
  }
  const fault = inputFault(input.value, named, true);
  return fault
    ? invalid("input.json", { fault })
    : { ...common, origin: "quoting", input: input.value, summary: summary.value };
}
