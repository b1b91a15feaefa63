// Works through the rules that need a review: what is owed first, at most so many, with an estimate.

import type { ReviewedAnchor } from "../../checks/validations/reviews.ts";
import { missingFinding } from "../../checks/validations/rules/review_rules.ts";
import { BASELINE_FILE } from "../../config/config.ts";
import { policyText } from "../../config/policy.ts";
import { fingerprinted } from "../../findings/fingerprint.ts";
import { fingerprintsIn } from "../../project/baseline.ts";
import { eachAtOnce } from "../../runtime/workers.ts";
import { counted } from "../../text/wording.ts";
import { FAILED, type Run, worstOf } from "../run.ts";

export interface RuleChoice {
  /** Empty for all. */
  readonly named: readonly string[];
  readonly limit: number;
}

function inWords(milliseconds: number): string {
  const minutes = milliseconds / 60_000;
  if (minutes < 1) return "under a minute";
  return minutes < 90 ? `about ${counted(Math.round(minutes), "minute")}` : `about ${Math.round(minutes / 60)} hours`;
}

/** Debt that the baseline accepts can wait. So can a rule that is still as its reviewer refused it. */
async function inOrderOfNeed(run: Run, rules: readonly ReviewedAnchor[]): Promise<ReviewedAnchor[]> {
  const accepted = fingerprintsIn(await policyText(run.project.onDisk(), BASELINE_FILE));
  const rankOf = ({ anchor, review: { state } }: ReviewedAnchor): number => {
    if (state === "edits_requested") return 2;
    const [[, fingerprint = ""] = []] = fingerprinted([missingFinding(anchor)]);
    return state === "missing" && accepted instanceof Set && accepted.has(fingerprint) ? 1 : 0;
  };
  const ranked = rules.map((rule) => ({ rule, rank: rankOf(rule) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ rule }) => rule);
}

export async function workThrough(
  run: Run,
  rules: readonly ReviewedAnchor[],
  { named, limit }: RuleChoice,
  review: (rule: ReviewedAnchor) => Promise<number>,
): Promise<number> {
  const owed = rules.filter(({ anchor, review }) =>
    review.state !== "accepted" && (named.length === 0 || named.includes(anchor.id))
  );
  const queue = (await inOrderOfNeed(run, owed)).slice(0, limit);
  const statuses: number[] = [];
  const started = Date.now();
  const timeFor = (count: number): string => inWords((Date.now() - started) / statuses.length * count);
  const showsProgress = !run.printBrief && (limit < Infinity || queue.length > 5);
  await eachAtOnce(queue, run.printBrief ? 1 : run.jobs, async (rule) => {
    statuses.push(await review(rule));
    const left = queue.length - statuses.length;
    if (!showsProgress || run.signal.aborted) return;
    run.progress.note(`${statuses.length} of ${queue.length} done${left > 0 ? `; ${timeFor(left)} to go` : ""}`);
  });
  const failed = statuses.filter((status) => status === FAILED).length;
  if (failed > 0 && showsProgress) run.progress.note(`${counted(failed, "review")} failed`);
  const waiting = owed.length - queue.length + failed;
  if (waiting > 0 && showsProgress && !run.signal.aborted) {
    run.progress.note(`${counted(waiting, "rule")} left to review: ${timeFor(waiting)} at this pace`);
  }
  return worstOf(statuses);
}
