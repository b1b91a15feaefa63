// `run validations --range`: a signed review of each rule that the tip lacks one for.

import { signedOnly } from "../../checks/signed_only.ts";
import type { Anchor } from "../../checks/validations/anchor.ts";
import { takeInventory } from "../../checks/validations/inventory.ts";
import type { Validation } from "../../checks/validations/records/record.ts";
import type { ReviewedAnchor } from "../../checks/validations/reviews.ts";
import { NO_REVIEW, reviewOf } from "../../checks/validations/rules/review_rules.ts";
import { signedValidations } from "../../checks/validations/signed_reviews.ts";
import { termsUnder } from "../../checks/validations/watch/watch.ts";
import { ask } from "../../reviewer/ask.ts";
import { briefingOf } from "../rules/briefing.ts";
import { type RuleChoice, workThrough } from "../rules/queue.ts";
import { BLOCKED, PASSED, rehearsed, reviewing, type Run } from "../run.ts";
import { checklistIn, endingWith, requireAnchors, validationQuestion } from "../validations.ts";
import { answeredRule } from "./rule_entries.ts";
import { type RecordRun, signingFor } from "./signing.ts";
import { tipFor } from "./tip.ts";

export async function runLedgerValidations(run: Run, choice: RuleChoice, options: RecordRun): Promise<number> {
  const tip = await tipFor(run.project, options.choice);
  const signing = signingFor(run, tip, options);
  if (tip.subject.request?.isClosed) return PASSED;
  const signed = await signedOnly("validations", tip.governance, tip.side.cache);
  if (!signed) {
    run.progress.note("ledger.required does not name validations, so no rule is reviewed here");
    return PASSED;
  }
  const inventory = await takeInventory(tip.side);
  requireAnchors(choice.named, [...inventory.anchors.keys()]);
  const recordFor = signedValidations(signed, tip.side, inventory);
  const checklist = await checklistIn(tip.judge);
  const terms = termsUnder(tip.judge.config.validations);

  async function review(anchor: Anchor, last: Validation | null): Promise<number> {
    const briefing = await briefingOf(anchor, last, terms, inventory);
    const question = validationQuestion(briefing, null, checklist);
    if (rehearsed(run, signing.chosen, [question])) return PASSED;
    await signing.prepare();
    return reviewing(run, signing.chosen, anchor.id, async (reviewer) => {
      const { answer } = await ask(reviewer, question);
      const { record, objections } = await answeredRule(tip, briefing.watch, answer, inventory);
      await signing.add({ kind: "validation", subject: anchor.id, record });
      return endingWith(objections);
    });
  }

  const rules: ReviewedAnchor[] = [];
  for (const anchor of inventory.anchors.values()) {
    const last = await recordFor(anchor);
    rules.push({ anchor, review: last ? await reviewOf(last, anchor, inventory) : NO_REVIEW });
  }
  return workThrough(run, rules, choice, async ({ anchor, review: { state, output } }) => {
    if (state !== "edits_requested" || !output?.requested_edits.length) return review(anchor, await recordFor(anchor));
    run.progress.end(anchor.id, "edits were requested already, and it is not asked again", output.requested_edits);
    return BLOCKED;
  });
}
