// `validations.adopt: touched`: a rule that has never been reviewed can wait until a change touches it.

import { pastPolicy } from "../../config/past_policy.ts";
import { mergeBases } from "../../git/history/ancestry.ts";
import { commitOfRef, defaultBranchName } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import { commitTree } from "../../tree/stored_tree.ts";
import type { Side } from "../check.ts";
import type { Anchor } from "./anchor.ts";
import { rememberedAbout } from "./freshness/remembered.ts";
import { type Inventory, inventoryOf } from "./inventory.ts";
import { recordFolder } from "./records/folder.ts";
import type { ReviewedAnchor } from "./reviews.ts";
import { viewOf } from "./view.ts";
import { termsUnder, watchOf } from "./watch/watch.ts";

/** Where a commit's branch left the default one. On that branch it is the commit itself. */
export async function branchPointOf(repository: Repository, commit: string): Promise<string> {
  const name = await defaultBranchName(repository);
  // What is committed on the default branch, and not pushed, is a change too.
  const main = name && await commitOfRef(repository, `refs/remotes/origin/${name}`, `refs/heads/${name}`);
  const [start = commit] = main ? await mergeBases(repository, commit, [main]) : [];
  return start;
}

/** What a change is compared with: the base of its range, or else the commit that it stands on. */
export type ChangeStart = { readonly base: string } | { readonly commit: string | null };

/** The earlier tree is read with today's settings, so that turning a format on touches none of its rules. */
export async function withWaiting(
  rules: readonly ReviewedAnchor[],
  inventory: Inventory,
  side: Side,
  start: ChangeStart,
): Promise<readonly ReviewedAnchor[]> {
  const { repository, config: { validations: settings } } = side;
  const isMissing = ({ review }: ReviewedAnchor): boolean => review.state === "missing";
  if (settings.adopt !== "touched" || !repository || !rules.some(isMissing)) return rules;
  const commit = "base" in start ? start.base : start.commit && await branchPointOf(repository, start.commit);
  if (!commit) return rules;
  const tree = commitTree(repository, side.root ?? repository.top, commit);
  const before = await inventoryOf({ ...side, tree }, await viewOf(tree, settings));
  // A change cannot make itself look smaller.
  const [own, earlier] = [termsUnder(settings), termsUnder((await pastPolicy(repository, commit)).config.validations)];
  const terms = { ...own, reach: Math.max(own.reach, earlier.reach) };

  async function digestIn(anchor: Anchor, inventory: Inventory, when: string): Promise<string> {
    const work = async (noting: Inventory): Promise<string> => (await watchOf(anchor, [], terms, noting)).digest;
    return (await rememberedAbout(anchor, `${when} ${JSON.stringify(terms)}`, inventory, work)).value;
  }

  async function isUntouched({ anchor }: ReviewedAnchor): Promise<boolean> {
    const earlier = before.anchors.get(anchor.id);
    // Deleting a record must not put its rule back among those that can wait.
    if (!earlier || !("fault" in await tree.list(`${settings.dir}/${recordFolder(anchor.id)}`))) return false;
    return await digestIn(earlier, before, "before") === await digestIn(anchor, inventory, "now");
  }

  const judged = [];
  for (const rule of rules) {
    const canWait = isMissing(rule) && await isUntouched(rule);
    judged.push(canWait ? { ...rule, review: { ...rule.review, canWait } } : rule);
  }
  return judged;
}

export function adoptionNotes(rules: readonly ReviewedAnchor[]): string[] {
  const waiting = rules.filter(({ review }) => review.canWait).length;
  const done = rules.filter(({ review }) => review.state === "accepted").length;
  const share = `${done} of ${rules.length} rules are reviewed (${Math.floor(100 * done / rules.length)}%)`;
  return waiting === 0 ? [] : [`${share}; ${waiting} can wait until a change touches them`];
}
