// Works through the rules that need a review: what is owed first, at most so many, with an estimate.

import type { ReviewedAnchor } from "../../checks/validations/reviews.ts";
import { missingFinding } from "../../checks/validations/rules/review_rules.ts";
import { BASELINE_FILE } from "../../config/config.ts";
import { policyText } from "../../config/policy.ts";
import { fingerprinted } from "../../findings/fingerprint.ts";
import { fingerprintsIn } from "../../project/baseline.ts";
import { eachAtOnce } from "../../runtime/workers.ts";
import { encodeText } from "../../text/encoding.ts";
import { counted } from "../../text/wording.ts";
import { FAILED, type Run, worstOf } from "../run.ts";
import { type RuleGroup, ruleGroups } from "./groups.ts";
import { reviewTogether, type RuleKeeper } from "./together.ts";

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
  const rankOf = ({ anchor, review: { state, canWait } }: ReviewedAnchor): number => {
    if (state === "edits_requested") return 2;
    const [[, fingerprint = ""] = []] = fingerprinted([missingFinding(anchor)]);
    return canWait || (state === "missing" && accepted instanceof Set && accepted.has(fingerprint)) ? 1 : 0;
  };
  const ranked = rules.map((rule) => ({ rule, rank: rankOf(rule) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ rule }) => rule);
}

/** Of a rule that can wait, only a name or a limit asks for the review. */
export function owedAmongRules(rules: readonly ReviewedAnchor[], { named, limit }: RuleChoice): ReviewedAnchor[] {
  return rules.filter(({ anchor, review: { state, canWait } }) =>
    state !== "accepted" && (named.length > 0 ? named.includes(anchor.id) : !canWait || limit < Infinity)
  );
}

/** The same run, which also sums up what a dry run prints. */
function withBill(run: Run): { run: Run; bill: { calls: number; bytes: number } } {
  const bill = { calls: 0, bytes: 0 };
  function printBrief(brief: string): void {
    bill.calls++;
    bill.bytes += encodeText(brief).length;
    run.printBrief?.(brief);
  }
  return { run: run.printBrief ? { ...run, printBrief } : run, bill };
}

export async function workThrough(
  given: Run,
  keeper: RuleKeeper,
  owed: readonly ReviewedAnchor[],
  limit: number,
): Promise<number> {
  const { run, bill } = withBill(given);
  const queue = (await inOrderOfNeed(run, owed)).slice(0, limit).map(({ anchor }) => anchor);
  const statuses = new Map<string, number>();
  const started = Date.now();
  const timeFor = (count: number): string => inWords((Date.now() - started) / statuses.size * count);
  const showsProgress = !run.printBrief && (limit < Infinity || queue.length > 5);
  let answersOnlyOne = false;

  async function review(group: RuleGroup): Promise<void> {
    const result = await reviewTogether(run, keeper, answersOnlyOne ? [group[0]] : group);
    answersOnlyOne ||= result.wasIgnored;
    for (const [id, status] of result.statuses) statuses.set(id, status);
    const left = queue.length - statuses.size;
    if (!showsProgress || run.signal.aborted) return;
    run.progress.note(`${statuses.size} of ${queue.length} done${left > 0 ? `; ${timeFor(left)} to go` : ""}`);
  }

  const jobs = run.printBrief ? 1 : run.jobs;
  await eachAtOnce(ruleGroups(queue), jobs, review);
  await eachAtOnce(queue.filter(({ id }) => !statuses.has(id)), jobs, (anchor) => review([anchor]));

  if (bill.calls > 0) {
    const sum = `${counted(queue.length, "rule")} would take ${counted(bill.calls, "call")}`;
    run.progress.note(`${sum}, with ${bill.bytes.toLocaleString("en")} bytes of briefs; --limit N reviews N rules`);
  }
  const failed = [...statuses.values()].filter((status) => status === FAILED).length;
  if (failed > 0 && showsProgress) run.progress.note(`${counted(failed, "review")} failed`);
  const waiting = owed.length - queue.length + failed;
  if (waiting > 0 && showsProgress && !run.signal.aborted) {
    run.progress.note(`${counted(waiting, "rule")} left to review: ${timeFor(waiting)} at this pace`);
  }
  return worstOf([...statuses.values()]);
}
