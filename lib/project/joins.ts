// What the plan needs of the other two checks, which is worked out even where those are not asked for.

import type { Scope } from "../checks/check.ts";
import type { IntentsOutcome } from "../checks/intents/check.ts";
import type { PlanCommits } from "../checks/intents/work.ts";
import type { ValidationsOutcome } from "../checks/validations/check.ts";
import type { VerdictsOutcome } from "../checks/verdicts/outcome.ts";
import type { Finding } from "../findings/finding.ts";
import { defaultRange } from "../git/history/range.ts";
import { once } from "../runtime/memoized.ts";
import { lossyText } from "../text/encoding.ts";
import { loadProof } from "./lazy.ts";
import { type CheckRun, ledgerCoverage, runValidationsCheck, runVerdictsCheck } from "./run_check.ts";
import type { CheckOptions } from "./scope/options.ts";
import { rangeScope } from "./scope/ranges.ts";

/** Whether a commit message has anything to do with the plan. */
export function namesPlannedWork({ message, tip }: Scope): boolean {
  return message !== null &&
    (Boolean(tip.config.intents.paths?.length) || /plan-issue:/i.test(lossyText(message.bytes)));
}

/** `verdicts` is that check's outcome; null where it is not run. */
export function planCommitsOf(
  scope: Scope,
  options: CheckOptions,
  verdicts: Promise<CheckRun<VerdictsOutcome> | null>,
): PlanCommits {
  const { workspace: { repository }, tip, within, message } = scope;
  const range = once(async () => {
    if (within || !repository || (options.staged && !message)) return within;
    const named = await defaultRange(repository, options.rev === undefined ? null : tip.commit);
    return rangeScope(repository, { range: named }, options);
  });

  async function judged(): Promise<VerdictsOutcome | undefined> {
    const commits = message || !tip.config.ledger ? null : await range();
    if (!commits) return undefined;
    const widened = { ...scope, within: commits };
    const run = await verdicts ?? await runVerdictsCheck(widened, { coverage: await ledgerCoverage(widened) });
    return run.outcome;
  }

  const reviewedSpans = once(async () => {
    const reviews = (await judged())?.ledger?.reviews ?? [];
    return reviews.map(({ commit, carried, entries }) => (
      { commits: [commit, ...carried], issues: entries.flatMap(({ plan_issues }) => plan_issues) }
    ));
  });
  return { range, reviewedSpans };
}

export async function provenBy(scope: Scope, intents: IntentsOutcome, validations: ValidationsOutcome | undefined) {
  if (!intents.active || scope.message) return null;
  const { namesRules, proofFindings, proofOf, statusesOf } = await loadProof();
  const needed = !validations && namesRules(intents.plan);
  const proof = proofOf(
    intents,
    (needed ? (await runValidationsCheck(scope)).outcome : validations) ?? null,
  );
  return {
    findings: [...proofFindings(intents.plan, proof)],
    statuses: (findings: readonly Finding[]) => statusesOf(intents.plan, findings, proof),
  };
}
