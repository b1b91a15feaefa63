// Shared zod building blocks, and zod's complaints in our own words.

import * as z from "zod/mini";
import type { KeyPath } from "./yaml.ts";

export interface ShapeFault {
  readonly fault: string;
  readonly path: KeyPath;
}

export const pathText = (path: KeyPath): string =>
  path.map((key, index) => typeof key === "number" ? `[${key}]` : `${index ? "." : ""}${String(key)}`).join("");

const KINDS: Record<string, string> = {
  string: "text",
  array: "a list",
  object: "a set of named fields",
  record: "a set of named fields",
  boolean: "true or false",
  number: "a number",
  int: "a whole number",
};

function complaint(issue: z.core.$ZodRawIssue): string {
  if (issue.code === "unrecognized_keys") return `has an unknown field '${issue.keys[0]}'`;
  if (issue.input === undefined || issue.input === null) return issue.path?.length ? "is missing" : "is empty";
  if (issue.code === "invalid_type") return `must be ${KINDS[issue.expected] ?? issue.expected}`;
  if (issue.code === "invalid_value") return `must be ${issue.values.join(" or ")}`;
  if (issue.code === "too_small") return issue.origin === "number" ? `must be at least ${issue.minimum}` : "is empty";
  if (issue.code === "too_big") return `must be at most ${issue.maximum}`;
  return "is not one of the known forms";
}

/** The typed value, or the first thing wrong with it. `whole` names the value in a complaint about all of it. */
export function parseShape<T>(
  schema: z.ZodMiniType<T>,
  input: unknown,
  whole = "the file",
): { readonly value: T } | ShapeFault {
  try {
    const result = schema.safeParse(input, { error: complaint });
    if (result.success) return { value: result.data };
    const { path = [], message = "" } = result.error.issues[0] ?? {};
    return { fault: `${pathText(path) || whole} ${message}`, path };
  } catch (error) {
    // zod passes all of its complaints on as the arguments of one call.
    if (error instanceof RangeError) return { fault: `${whole} has too many wrong items to list`, path: [] };
    throw error;
  }
}

/** A schema that first tidies what people type. Its JSON Schema is that of the tidy form. */
export const tidied = <T extends z.ZodMiniType>(tidy: (value: unknown) => unknown, schema: T) =>
  z.pipe(z.transform(tidy), schema);

/** A list; nothing is an empty one, and a single value a list of one. */
export const listOf = <T extends z.ZodMiniType>(item: T) =>
  tidied((value) => Array.isArray(value) ? value.filter((item) => item !== null) : value ? [value] : [], z.array(item));

const BOOLEANS = new Map([["true", true], ["yes", true], ["false", false], ["no", false]]);

export const booleanOf = (value: unknown): unknown =>
  typeof value === "string" ? BOOLEANS.get(value.trim().toLowerCase()) ?? value : value;

/** True or false in any case, `yes` and `no` included; false when absent. */
export const flag = tidied((value) => booleanOf(value ?? false), z.boolean());

export const nonblank = (error = "is blank") => z.string().check(z.regex(/\S/, { error }));
