// The rules of a specification that rest on the changed lines.

import type { Side } from "../../checks/check.ts";
import type { Anchor } from "../../checks/validations/anchor.ts";
import { type Inventory, takeInventory } from "../../checks/validations/inventory.ts";
import { claimExtent } from "../../checks/validations/records/capture.ts";
import type { SourceFile } from "../../checks/validations/sources.ts";
import { termsUnder, watchOf } from "../../checks/validations/watch/watch.ts";
import { holdOf } from "../../checks/validations/watchers.ts";
import { Refusal } from "../../runtime/refusal.ts";
import type { Extent } from "../../source/outline.ts";
import { linesOf } from "../../text/place.ts";
import { singleSpaced } from "../../text/spacing.ts";
import { clipped, listed } from "../../text/wording.ts";
import { readText } from "../../tree/tree.ts";
import type { ChangedLine } from "./changed_lines.ts";

/** Past this many rules, following what each one's code uses would take longer than the review. */
const MOST_FOLLOWED = 200;

async function reasonsFor(
  anchor: Anchor,
  inventory: Inventory,
  side: Side,
  lines: readonly ChangedLine[],
  when: "before" | "after",
) {
  const isChanged = (file: Pick<SourceFile, "path" | "lines">, extent: Extent): boolean => {
    const { first, last } = holdOf("site", "", file, extent);
    return lines.some((changed) => {
      const { path, line } = changed[when];
      // A line that this side lacks stands between two of its lines.
      const isHere = (changed.sign === "-") === (when === "before");
      return path === file.path && line >= (isHere ? first : first + 1) && line <= last;
    });
  };
  const reasons = isChanged(anchor.file, claimExtent(anchor)) ? ["its text"] : [];
  for (const one of [...anchor.sites, ...anchor.tests]) {
    if (isChanged(one.file, one)) reasons.push(`its ${one.role} ${one.name} in ${one.file.path}`);
  }
  for (const { name, file } of anchor.sites) {
    const word = /[\p{L}_$][\p{L}\p{N}_$]{2,}$/u.exec(name)?.[0]?.replaceAll("$", "\\$");
    const use = word && new RegExp(`(?<![\\w$])${word}(?![\\w$])`);
    const using = use && when === "before" ? lines.find(({ sign, text }) => sign === "-" && use.test(text)) : null;
    if (using && reasons.length === 0) {
      reasons.push(`a line of ${using.before.path} that named its site ${name} in ${file.path}`);
    }
  }
  if (reasons.length > 0 || inventory.anchors.size > MOST_FOLLOWED) return reasons;
  const { watched } = await watchOf(anchor, [], termsUnder(side.config.validations), inventory);
  const reached = watched.filter(({ role }) => role === "site").flatMap(({ reach }) => reach.reached);
  for (
    const { name, module, piece, unit } of reached.filter(({ module }) =>
      lines.some((one) => one[when].path === module.path)
    )
  ) {
    const text = await readText(side.tree, module.path);
    const extent = unit?.whole ? { ...piece, to: piece.from } : piece;
    if (typeof text === "string" && isChanged({ path: module.path, lines: linesOf(text) }, extent)) {
      reasons.push(`${name} in ${module.path}, which its code uses`);
    }
  }
  return reasons;
}

/** One paragraph for each. A rule is given as it was before the change, which cannot talk it away. */
export async function touchedRules(before: Side | null, after: Side, lines: readonly ChangedLine[]): Promise<string> {
  const rules = new Map<string, string>();
  for (const [side, when] of [[before, "before"], [after, "after"]] as const) {
    // `check` reports settings that do not fit a tree.
    const inventory = side &&
      await takeInventory(side).catch((error) => error instanceof Refusal ? null : Promise.reject(error));
    for (const anchor of inventory?.anchors.values() ?? []) {
      const reasons = side && inventory && !rules.has(anchor.id)
        ? await reasonsFor(anchor, inventory, side, lines, when)
        : [];
      if (reasons.length === 0) continue;
      const claim = clipped(singleSpaced(anchor.claim), 1500);
      rules.set(
        anchor.id,
        `${anchor.id} (${anchor.file.path}): ${claim}\nThe change touches ${listed([...new Set(reasons)])}.`,
      );
    }
  }
  return [...rules.values()].join("\n\n");
}
