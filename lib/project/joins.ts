// What the plan needs of the other two checks, which is worked out even where those are not asked for.

import type { Scope } from "../checks/check.ts";
import type { IntentsOutcome } from "../checks/intents/check.ts";
import type { ValidationsOutcome } from "../checks/validations/check.ts";
import type { VerdictsOutcome } from "../checks/verdicts/outcome.ts";
import type { Finding } from "../findings/finding.ts";
import { once } from "../runtime/memoized.ts";
import { lossyText } from "../text/encoding.ts";
import { runCheck } from "./run_check.ts";
import { CHECK_LOADERS, loadProof } from "./lazy.ts";

/** Whether a commit message has anything to do with the plan. */
export function namesPlannedWork({ message, tip }: Scope): boolean {
  return message !== null &&
    (Boolean(tip.config.intents.paths?.length) || /plan-issue:/i.test(lossyText(message.bytes)));
}

/** `verdicts` gives that check's outcome, if it is run. */
export function withReviewedSpans(scope: Scope, verdicts: () => Promise<VerdictsOutcome | undefined>): Scope {
  async function judged(): Promise<VerdictsOutcome | undefined> {
    const within = scope.message || !scope.tip.config.ledger ? null : await scope.commits?.();
    if (!within) return undefined;
    return await verdicts() ?? (await runCheck(await CHECK_LOADERS.verdicts(), { ...scope, within })).outcome;
  }
  const reviewedSpans = once(async () =>
    (await judged())?.ledger?.reviews.map(({ commit, carried, entries }) => (
      { commits: [commit, ...carried], issues: entries.flatMap(({ plan_issues }) => plan_issues) }
    )) ?? []
  );
  return { ...scope, reviewedSpans };
}

export async function provenBy(scope: Scope, intents: IntentsOutcome, validations: ValidationsOutcome | undefined) {
  if (!intents.active || scope.message) return null;
  const { namesRules, proofFindings, proofOf, statusesOf } = await loadProof();
  const needed = !validations && namesRules(intents.plan);
  const proof = proofOf(
    intents,
    (needed ? (await runCheck(await CHECK_LOADERS.validations(), scope)).outcome : validations) ?? null,
  );
  return {
    findings: [...proofFindings(intents.plan, proof)],
    statuses: (findings: readonly Finding[]) => statusesOf(intents.plan, findings, proof),
  };
}
