// What has changed between a review and the repository. Nothing, when the review is fresh.

import { insidePath } from "../core/paths.ts";
import type { Place } from "../core/place.ts";
import { withLf } from "../core/text.ts";
import { type Drift, evidenceDrift } from "./evidence_drift.ts";
import type { Selector } from "./formats.ts";
import type { Anchor, Inventory } from "./inventory.ts";
import type { Validation } from "./record.ts";
import { describeFragment, select } from "./select.ts";

/** Whether lines joined by LF are the text, without joining them: a record can hold megabytes. */
function spells(lines: readonly string[], text: string): boolean {
  let at = 0;
  for (const line of lines) {
    if ((at > 0 && text.charCodeAt(at - 1) !== 10) || !text.startsWith(line, at)) return false;
    at += line.length + 1;
  }
  return at === text.length + 1;
}

async function fragmentDrift(
  inventory: Inventory,
  path: string,
  selector: Selector,
  contents: readonly string[],
): Promise<Drift | null> {
  const file = await inventory.sources(insidePath(path) ?? path);
  const now = "fault" in file ? file : await select(inventory, file, selector, contents[0]);
  if ("text" in now && spells(contents, now.text)) return null;
  // The reviewer's checkout may have had other line endings, or a byte order mark.
  const before = withLf(contents.join("\n")).replace(/^\ufeff/, "");
  const name = describeFragment(path, selector);
  if ("fault" in now || "fault" in file) {
    const what = "absent" in now
      ? `${path} is gone`
      : `${name} cannot be read as it was: ${"fault" in now ? now.fault : ""}`;
    return { what, path, before, after: null, place: { file: path } };
  }
  const place: Place = file.placeAt(now.offset);
  return before === now.text ? null : { what: `${name} changed`, path, before, after: now.text, place };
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
