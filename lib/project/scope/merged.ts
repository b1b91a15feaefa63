// Rules are judged on the merge of a request, since a branch can break a rule that its target has gained meanwhile.

import type { Scope } from "../../checks/check.ts";
import { pastPolicy } from "../../config/past_policy.ts";
import { configOf } from "../../config/policy.ts";
import type { Config } from "../../config/schema.ts";
import { uncommittedPaths } from "../../git/files/listings.ts";
import { mergedTree } from "../../tree/merged_tree.ts";
import { commitTree } from "../../tree/stored_tree.ts";
import type { Tree } from "../../tree/tree.ts";

async function hasReviewedRules(tree: Tree, { ledger, validations }: Config): Promise<boolean> {
  if (ledger?.required.includes("validations")) return true;
  const records = await tree.list(validations.dir);
  return !("fault" in records) && records.length > 0;
}

/**
 * The same scope where it is of no request, or of one that has all of its target. Null where a conflict keeps the
 * target's rules from being judged.
 */
export async function onMerge(scope: Scope): Promise<Scope | null> {
  const { within, tip, befores: [before] } = scope;
  const [base, head] = [within?.range.base, within?.range.tips[0]];
  if (!within || !before || !base || !head || tip.commit !== head || before.commit === base) return scope;
  if (!await within.isRequest()) return scope;
  const { repository } = within;
  const uncommitted = tip.source === "a commit" ? [] : await uncommittedPaths(repository);
  const tree = await mergedTree(repository, tip.tree, { base, head }, uncommitted);
  const policy = await pastPolicy(repository, base);
  const target = { commit: base, tree: commitTree(repository, repository.top, base), policy, config: policy.config };
  if (!tree) return await hasReviewedRules(target.tree, target.config) ? null : scope;
  return { ...scope, tip: { ...tip, tree, config: await configOf(tree) }, befores: [{ ...before, ...target }] };
}
