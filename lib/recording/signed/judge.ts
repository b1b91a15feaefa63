// Whose reviewer and rubric judge a change.

import type { RangeScope } from "../../checks/check.ts";
import { pastPolicy } from "../../config/past_policy.ts";
import { hasReviewer } from "../../config/reviewer.ts";
import { commitsIn } from "../../git/history/ancestry.ts";
import type { Span } from "../../git/history/spans.ts";
import { isOnAny } from "../../project/scope/landed.ts";

/**
 * The default branch picks the reviewer, whatever the target and the head: otherwise an author would push a base with a
 * lenient one. What has landed on the default branch's own line is judged by what that had before.
 */
export async function judgingCommit(within: RangeScope, { base, head }: Omit<Span, "files">): Promise<string | null> {
  const { repository } = within;
  const main = await within.defaultBranch();
  if (!main) return await within.isRequest() ? within.range.base : base;
  if (base === null || await within.isRequest() || !await isOnAny(repository, head, [main.tip])) return main.tip;
  const line = await commitsIn(repository, ["--first-parent", main.tip]);
  const { config } = await pastPolicy(repository, base);
  const canReview = [undefined, ...config.verdicts.gates].some((gate) => hasReviewer(config, gate));
  return canReview && line.includes(base) ? base : main.tip;
}
