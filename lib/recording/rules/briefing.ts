// What a review starts from.

import type { Anchor } from "../../checks/validations/anchor.ts";
import { earlierSubjects } from "../../checks/validations/freshness/earlier_reads.ts";
import type { Inventory } from "../../checks/validations/inventory.ts";
import { filesOf } from "../../checks/validations/records/capture.ts";
import type { Broken, Validation } from "../../checks/validations/records/record.ts";
import { type AnchorReview, reviewOf } from "../../checks/validations/rules/review_rules.ts";
import { type Terms, type Watch, watchOf } from "../../checks/validations/watch/watch.ts";
import { distinct } from "./wanted.ts";

export interface Briefing {
  readonly watch: Watch;
  readonly instructions: readonly string[];
  /** The text of each file that is reached. */
  readonly texts: ReadonlyMap<string, string>;
  /** The last recorded review, unless it was accepted and is still fresh. */
  readonly earlier: AnchorReview | null;
  /** What that reviewer read or named beyond the marked evidence, and that is not watched again. */
  readonly earlierReads: readonly string[];
}

export async function briefingOf(
  anchor: Anchor,
  last: Validation | Broken | null,
  terms: Terms,
  inventory: Inventory,
  instructions: readonly string[] = [],
): Promise<Briefing> {
  const review = last && await reviewOf(last, anchor, inventory);
  const earlier = review?.output && review.state !== "accepted" ? review : null;
  const { kept, lost } = last && "input" in last
    ? await earlierSubjects(last, inventory, terms.compare)
    : { kept: [], lost: [] };
  const watch = await watchOf(anchor, distinct(kept, anchor), terms, inventory);
  const files = await Promise.all(filesOf(watch).map((path) => inventory.sources(path)));
  const texts = new Map(files.flatMap((file) => "fault" in file ? [] : [[file.path, file.text]]));
  return { watch, instructions, texts, earlier, earlierReads: lost };
}
