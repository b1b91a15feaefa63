// What a reviewer of an anchor reads.

import { material, MATERIAL_NOTICE } from "../../../text/material.ts";
import { driftDiff } from "../freshness/drift_text.ts";
import { describeFragment } from "../freshness/select.ts";
import type { Fragment, SavedMark } from "./formats.ts";
import type { Briefing } from "./lifecycle.ts";

const PLACEHOLDERS = { ordinary: "", todo: ", a TODO placeholder", not_applicable: ", an N/A placeholder" };

function fragmentBlock({ path, selector, contents }: Fragment, entry: SavedMark | undefined): string {
  const title = describeFragment(path, selector).replace(/^the/, "The");
  const conditions = entry?.conditions.length ? `, under ${entry.conditions.join(" ")}` : "";
  return material(title + PLACEHOLDERS[entry?.status ?? "ordinary"] + conditions, contents.join("\n"));
}

function earlierBlocks({ earlier, earlierReads }: Briefing): string[] {
  if (!earlier?.output) return [];
  const { reviewer, report, requested_edits: edits } = earlier.output;
  const changes = [...earlier.drifts.map(({ what }) => what), "", ...driftDiff(earlier.drifts)].join("\n");
  return [
    material("The earlier report", `Reviewer: ${reviewer}\n\n${report}`),
    ...edits.length ? [material("The edits it asked for", edits.map((edit) => `- ${edit}`).join("\n"))] : [],
    ...earlierReads.length
      ? [material("What that reviewer also read (capture it again if you rely on it)", earlierReads.join("\n"))]
      : [],
    earlier.drifts.length ? material("What changed since", changes, "diff") : "Nothing that it saw has changed since.",
  ];
}

export interface Checklist {
  readonly path: string;
  /** Null where the reader is to open the file. */
  readonly text: string | null;
}

function checklistBlock({ path, text }: Checklist): string {
  if (text === null) return `Follow this repository's checklist, ${path}.`;
  const lead =
    `Follow this repository's checklist, ${path}, as it stands here. Starting and recording are done for you.`;
  return `## Checklist\n\n${lead}\n\n${text.trimEnd()}`;
}

/** The prompt and the captured inputs. How to answer is the caller's to add. Without `attempt`, no more can be captured. */
export function validationBrief(briefing: Briefing, attempt: string | null, checklist: Checklist | null): string {
  const { id, input } = briefing;
  const entries = [undefined, ...input.implementations, ...input.tests];
  return [
    `# Review of ${id}`,
    input.prompt,
    ...attempt === null
      ? []
      : [`To capture more, run: countersign review read ${id} PATH [--lines A:B | --symbol NAME] --attempt ${attempt}`],
    "Your answer may also list what to capture in `reads`, each with its `file`, and its `symbol` unless you mean the whole file.",
    ...checklist ? [checklistBlock(checklist)] : [],
    ...input.coordinator_instructions.map((text) => `## Further instructions\n\n${text.trimEnd()}`),
    MATERIAL_NOTICE,
    ...input.fragments.map((fragment, index) => fragmentBlock(fragment, entries[index])),
    ...input.implementations.length ? [] : ["No implementation is marked for this rule."],
    ...input.tests.length ? [] : ["No test that counts is marked for this rule."],
    ...earlierBlocks(briefing),
  ].join("\n\n");
}
