// What a reviewer of a plan reads, and the record that its answer becomes.

import * as z from "zod/mini";
import { isMap } from "../../../text/is_map.ts";
import { material, MATERIAL_NOTICE } from "../../../text/material.ts";
import { yamlDocument } from "../../../text/yaml.ts";
import { readText, type Tree } from "../../../tree/tree.ts";
import { intentsServed, isNamed, type Plan, readable } from "../plan.ts";
import { type Critique, type Gap, type Intent, SCHEMAS } from "./records.ts";
import type { Objection } from "./rounds.ts";

export type ReviewKind = "gap" | "critique";

const TASKS: Record<ReviewKind, string> = {
  gap: [
    "Look at this repository as it is now, and record how far each criterion of the intent already holds.",
    "",
    "- Each observation states one thing you saw, with a source: file:PATH, command:COMMAND, test:PATH or url:URL.",
    "- Give every criterion exactly one condition. Any state but unknown must cite observations by id. If you did not look, say unknown.",
    "- Each work item lists the ids of the criteria it serves. Name an issue only if one below does that work.",
  ].join("\n"),
  critique: [
    "Try to find what is wrong with this plan before anyone works on it: what it misses, assumes, overdoes or could break.",
    "",
    "- A finding's subject is intent#criterion, an issue or a milestone.",
    "- It is blocking if work must not start until it is settled.",
    "- Leave its resolution open, unless an issue below already addresses it: then it is planned into that issue.",
  ].join("\n"),
};

/** The tool fills in the intent, the commit and the reviewer, so an answer's own are dropped. Other fields are refused. */
const answer = <T extends z.core.$ZodLooseShape>(shape: T) =>
  z.pipe(
    z.transform((value) =>
      isMap(value)
        ? Object.fromEntries(
          Object.entries(value).filter(([key]) => !/^(?:intent|schema|reviewed_revision|\w+_(?:at|by))$/.test(key)),
        )
        : value
    ),
    z.strictObject(shape),
  );

const { observations, conditions, risks, work } = SCHEMAS.gap.shape;
const present = (field: typeof SCHEMAS.critique.shape.findings) =>
  z.pipe(z.custom(Array.isArray, { error: "must be a list" }), field);

export const ANSWERS = {
  gap: { key: "conditions", schema: answer({ observations, conditions, risks, work }) },
  critique: { key: "findings", schema: answer({ findings: present(SCHEMAS.critique.shape.findings) }) },
};

export async function planBrief(
  kind: ReviewKind,
  intent: Intent,
  plan: Plan,
  tree: Tree,
  earlier: readonly Objection[] = [],
): Promise<string> {
  const issues = readable(plan.issues).filter((issue) =>
    intent.milestones.includes(issue.milestone) || intentsServed(issue).includes(intent.id)
  );
  const records = [
    intent,
    ...intent.milestones.map((id) => plan.milestones.get(id)),
    ...issues,
    kind === "critique" ? plan.gaps.get(intent.id) : null,
  ];
  const blocks = await Promise.all(
    records.flatMap((record) => record ?? []).map(async ({ file }) => {
      const text = await readText(tree, file);
      return material(file, typeof text === "string" ? text : text.fault, "yaml");
    }),
  );
  const before = earlier.length === 0 ? [] : [
    "The plan has changed since its last critique. Repeat each of these findings that still holds word for word, so that its resolution is kept.",
    material("The earlier findings", yamlDocument(withoutEmptyTexts({ findings: earlier })), "yaml"),
  ];
  return [`# The ${kind} of the intent ${intent.id}`, TASKS[kind], MATERIAL_NOTICE, ...blocks, ...before].join("\n\n");
}

/** Whether a record is still only a scaffold, so that replacing it loses nothing. */
export function isScaffold(record: Gap | Critique): boolean {
  if ("findings" in record) return !isNamed(record.reviewed_by) && record.findings.length === 0;
  return !isNamed(record.recorded_by) && record.observations.length + record.risks.length + record.work.length === 0 &&
    record.conditions.every(({ state, because }) => state === "unknown" && because === "");
}

function withoutEmptyTexts(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutEmptyTexts);
  if (!isMap(value)) return value;
  const fields = Object.entries(value).filter(([, field]) => field !== "" && field !== undefined);
  return Object.fromEntries(fields.map(([key, field]) => [key, withoutEmptyTexts(field)]));
}

export function recordText(
  kind: ReviewKind,
  intent: string,
  commit: string,
  reviewer: string,
  answer: object,
  revision = "",
): string {
  const stamp = kind === "gap"
    ? { observed_at: commit, recorded_by: reviewer }
    : { reviewed_at: commit, reviewed_revision: revision, reviewed_by: reviewer };
  return yamlDocument(withoutEmptyTexts({ intent, ...stamp, ...answer }));
}
