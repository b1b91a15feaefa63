// Each anchor paired with its record.

import type { Finding } from "../../findings/finding.ts";
import { inBatches } from "../../runtime/batches.ts";
import { byText } from "../../text/wording.ts";
import type { Side } from "../check.ts";
import type { Anchor } from "./anchor.ts";
import type { Inventory } from "./inventory.ts";
import { skimRecords } from "./records/directory.ts";
import { recordFolder } from "./records/folder.ts";
import { readValidation } from "./records/record.ts";
import { wholeFilesHold } from "./records/skim.ts";
import {
  type AnchorReview,
  brokenFinding,
  NO_REVIEW,
  orphanFinding,
  reviewFinding,
  reviewOf,
} from "./rules/review_rules.ts";
import { withNamed } from "./watch/watch.ts";

export interface ReviewedAnchor {
  readonly anchor: Anchor;
  readonly review: AnchorReview;
}

export async function judgeReviews(
  { tree, cache }: Side,
  dir: string,
  inventory: Inventory,
  checklist: string,
): Promise<{ anchors: ReviewedAnchor[]; orphans: string[]; findings: Finding[] }> {
  const inOrder = [...inventory.anchors.values()].sort((a, b) => byText(a.id, b.id));
  const entries = await skimRecords(tree, dir, cache);
  if (!Array.isArray(entries)) {
    const anchors = inOrder.map((anchor) => ({ anchor, review: NO_REVIEW }));
    return { anchors, orphans: [], findings: [{ ...brokenFinding(dir, entries, checklist), target: null }] };
  }

  const findings: Finding[] = [];
  const reviews = new Map<string, AnchorReview>();
  const orphans: string[] = [];
  const byFolder = new Map(inOrder.map((anchor) => [recordFolder(anchor.id), anchor]));
  const folders = new Map<string, string>();
  const holds = wholeFilesHold(inventory.sources);
  await inBatches(entries, async ({ name, kind, skimmed }) => {
    const directory = `${dir}/${name}`;
    const record = await holds(skimmed) ? skimmed.record : await readValidation(tree, directory, name);
    const anchor = inventory.anchors.get(name) ?? byFolder.get(name);
    if (anchor) folders.set(anchor.id, name);
    if (anchor) {
      const review = await reviewOf(record, anchor, inventory);
      const leftOut = skimmed.wholeFiles.map(([path]) => path);
      reviews.set(anchor.id, { ...review, quoted: [...review.quoted ?? [], ...leftOut] });
    } else if (kind === "directory" && inventory.complete) orphans.push(name);
    if ("code" in record) findings.push(brokenFinding(anchor?.id ?? name, record, checklist));
    else if (!anchor && inventory.complete) {
      findings.push(
        orphanFinding(
          ("summary" in record && record.summary?.anchor) || name,
          directory,
          inventory,
          checklist,
          inventory.anchors.size <= 500,
        ),
      );
    }
  }, 64);

  const anchors = inOrder.map((anchor) => {
    const review = reviews.get(anchor.id) ?? NO_REVIEW;
    return { anchor: withNamed(anchor, review.named), review };
  });
  for (const { anchor, review } of anchors) {
    const found = await reviewFinding(anchor, review, inventory, `${dir}/${folders.get(anchor.id)}`, checklist);
    if (found) findings.push(found);
  }
  return { anchors, orphans: orphans.sort(byText), findings };
}
