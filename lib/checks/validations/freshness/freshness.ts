// What has changed between a review and the repository. Nothing, when the review is fresh.

import { insidePath } from "../../../text/paths.ts";
import type { Anchor, Inventory } from "../inventory.ts";
import { savedText, type Selector } from "../records/formats.ts";
import type { Validation } from "../records/record.ts";
import { type Drift, evidenceDrift } from "./evidence_drift.ts";
import { describeFragment, select } from "./select.ts";

async function fragmentDrift(
  inventory: Inventory,
  path: string,
  selector: Selector,
  contents: readonly string[],
): Promise<Drift | null> {
  const file = await inventory.sources(insidePath(path) ?? path);
  const now = "fault" in file ? file : await select(inventory, file, selector, contents[0]);
  const before = savedText(contents);
  if ("text" in now && (before === now.text || contents.join("\n") === now.text)) return null;
  const name = describeFragment(path, selector);
  if ("fault" in now || "fault" in file) {
    const what = "cause" in file && file.cause === "absent"
      ? `${path} is gone`
      : `${name} cannot be read as it was: ${"fault" in now ? now.fault : ""}`;
    return { what, path, before, after: null, place: { file: path } };
  }
  return { what: `${name} changed`, path, before, after: now.text, place: file.placeAt(now.offset) };
}

export async function driftOf(validation: Validation, anchor: Anchor, inventory: Inventory): Promise<Drift[]> {
  const drifts: Drift[] = [];
  for (const { path, selector, contents } of validation.input.fragments) {
    if (selector.kind === "marked_site" || selector.kind === "marked_test") continue;
    const drift = await fragmentDrift(inventory, path, selector, contents);
    if (drift) drifts.push(drift);
  }
  return [...drifts, ...await evidenceDrift(validation, anchor)];
}
