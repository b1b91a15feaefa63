// The five kinds of plan record: the fields we read. Real records have many more, which are allowed.

import * as z from "zod/mini";
import type { Place } from "../../../text/place.ts";
import { booleanOf, flag, listOf, nonblank, tidied } from "../../../text/shape.ts";
import { isMap } from "../../../text/is_map.ts";

export const STATES = ["satisfied", "missing", "conflicting", "unknown"] as const;
export const RESOLUTIONS = ["open", "planned", "rejected"] as const;
export const CLASSES = [
  "missed_requirement",
  "unproven_assumption",
  "insufficient_work",
  "unnecessary_work",
  "regression_risk",
  "surface_missing",
  "delivery_verification",
  "invariant_conflict",
  "dependency_order",
] as const;

const trimmed = (value: unknown): unknown => typeof value === "string" ? value.trim() : value;

/** To YAML, `- Note: x` and `title: [WIP]` are collections. In a field that holds prose they are prose. */
function flattened(value: unknown): string {
  if (Array.isArray(value)) return value.map(flattened).join(", ");
  if (isMap(value)) return Object.entries(value).map(([key, item]) => `${key}: ${flattened(item)}`).join(", ");
  return typeof value === "string" ? value.trim() : "";
}

const id = tidied(trimmed, nonblank());
const name = tidied((value) => trimmed(value ?? ""), z.string());
const prose = tidied(flattened, z.string());
const names = listOf(id);
/** An unknown choice keeps its text, so that a finding can quote it. */
const choice = (values: readonly string[]) =>
  tidied((value) => {
    const text = trimmed(value ?? "");
    return values.find((known) => typeof text === "string" && known === text.toLowerCase()) ?? text;
  }, z.string().check(z.meta({ enum: [...values] })));
/** A name that people also leave unset by writing `none` or `false`. */
const optionalName = tidied(
  (value) => /^(?:none|false|no)$/i.test(String(value)) ? "" : trimmed(value ?? ""),
  z.string(),
);

/** For fields that the first release did not read: absent stays absent, and no shape is refused. */
const extra = <T extends z.ZodMiniType>(tidy: (value: unknown) => unknown, schema: T) =>
  z.optional(tidied((value) => value === undefined ? undefined : tidy(value), z.optional(schema)));
const extraText = extra(flattened, z.string());
const extraTexts = extra(
  (value) => [value ?? []].flat().map(flattened).filter((text) => text !== ""),
  z.array(z.string()),
);
const maps = (value: unknown): unknown => [value ?? []].flat().filter(isMap);

const pointing = { evidence: extraText, ref: extraText };
const criterion = z.object({
  id,
  criterion: prose,
  ...pointing,
  optional: extra((value) => booleanOf(value) === true, z.boolean()),
  anchors: extraTexts,
});
const evidence = z.object({ covers: names });
const observation = z.object({ id, statement: prose, source: prose });
const condition = z.object({ criterion: id, state: choice(STATES), because: prose, observations: names });
const work = z.object({ id, title: prose, serves: names, issue: optionalName });
const resolution = z.object({ state: choice(RESOLUTIONS), issue: name, because: prose, resolved_by: extraText });
const finding = z.object({
  id,
  class: choice(CLASSES),
  subject: prose,
  finding: prose,
  blocking: tidied(booleanOf, z.boolean()),
  resolution: tidied((value) => typeof value === "string" ? { state: value } : value ?? {}, resolution),
});

export const SCHEMAS = {
  intent: z.object({
    id,
    title: prose,
    statement: prose,
    satisfaction: listOf(criterion).check(
      z.refine((all) => new Set(all.map(({ id }) => id)).size === all.length, { error: "gives two criteria one id" }),
    ),
    milestones: names,
    cancelled: flag,
    superseded_by: optionalName,
    invariants: extraTexts,
    non_goals: extraTexts,
    governance: extraTexts,
    guards: extra(maps, z.array(z.object({ id: prose, ...pointing }))),
  }),
  milestone: z.object({
    id,
    title: prose,
    cancelled: flag,
    depends_on: extraTexts,
    superseded_by: extraText,
    evidence_required: extraTexts,
    evidence: extra(maps, z.array(z.object({ covers: extraTexts }))),
  }),
  issue: z.object({
    id,
    title: prose,
    milestone: name,
    serves: names,
    depends_on: names,
    scope: listOf(prose),
    evidence_required: listOf(prose),
    evidence: listOf(tidied((value) => typeof value === "string" ? {} : value, evidence)),
    cancelled: flag,
    started_at: name,
    verified_at: name,
    completed_at: name,
    acceptance_criteria: extraTexts,
    validation: extraTexts,
    started_event: extraText,
    verified_event: extraText,
    completed_event: extraText,
    unsealed_stamps: extraTexts,
  }),
  gap: z.object({
    intent: id,
    observed_at: name,
    recorded_by: prose,
    observations: listOf(observation),
    conditions: listOf(condition),
    risks: listOf(prose),
    work: listOf(work),
  }),
  critique: z.object({
    intent: id,
    reviewed_at: name,
    reviewed_revision: extraText,
    reviewed_by: prose,
    findings: listOf(finding),
  }),
};

/** Majordomus's own fields. It has so many more that a near miss of one says nothing. */
export const NO_TYPOS =
  /^(?:ref|optional|invariants|non_goals|governance|guards|acceptance_criteria|validation|unsealed_stamps|resolved_by|\w+_event)$/;

/** The keys of the mappings inside records, by the key they stand under. */
export const NESTED_KEYS: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    satisfaction: criterion,
    evidence,
    observations: observation,
    conditions: condition,
    work,
    findings: finding,
    resolution,
  })
    .map(([key, schema]) => [key, Object.keys(schema.shape)]),
);

export type Kind = keyof typeof SCHEMAS;

export interface Located {
  readonly file: string;
  /** The place of a key or item, or of its nearest parent that is there. */
  at(...path: PropertyKey[]): Place;
}

export type Fields<K extends Kind> = z.output<typeof SCHEMAS[K]>;
export type Intent = Fields<"intent"> & Located;
export type Milestone = Fields<"milestone"> & Located;
/** `named` is set when a commit names it, which starts it. */
export type Issue = Fields<"issue"> & Located & { readonly named?: boolean };
export type Gap = Fields<"gap"> & Located;
export type Critique = Fields<"critique"> & Located;
