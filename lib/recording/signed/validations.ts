// `run validations --range`: a signed review of each rule that the tip lacks one for.

import { signedOnly } from "../../checks/signed_only.ts";
import { withWaiting } from "../../checks/validations/adoption.ts";
import type { Anchor } from "../../checks/validations/anchor.ts";
import { takeInventory } from "../../checks/validations/inventory.ts";
import type { Answer } from "../../checks/validations/records/formats.ts";
import type { ReviewedAnchor } from "../../checks/validations/reviews.ts";
import { NO_REVIEW, reviewOf } from "../../checks/validations/rules/review_rules.ts";
import { signedValidations } from "../../checks/validations/signed_reviews.ts";
import { termsUnder } from "../../checks/validations/watch/watch.ts";
import { briefingOf } from "../rules/briefing.ts";
import { leadFinder } from "../rules/leads.ts";
import { owedAmongRules, type RuleChoice, workThrough } from "../rules/queue.ts";
import type { OpenRule } from "../rules/together.ts";
import type { Recorded } from "../rules/wanted.ts";
import { BLOCKED, PASSED, type Run, worstOf } from "../run.ts";
import { checklistIn, requireAnchors } from "../validations.ts";
import { answeredRule } from "./rule_entries.ts";
import { type RecordRun, signingFor } from "./signing.ts";
import { tipForRules } from "./tip.ts";

export async function runLedgerValidations(run: Run, choice: RuleChoice, options: RecordRun): Promise<number> {
  const tip = await tipForRules(run.project, options.choice);
  const signing = signingFor(run, tip, options);
  if (tip.subject.request?.isClosed) return PASSED;
  const signed = await signedOnly("validations", tip.governance, tip.side.cache);
  if (!signed) {
    run.progress.note("ledger.required does not name validations, so no rule is reviewed here");
    return PASSED;
  }
  const inventory = await takeInventory(tip.side);
  requireAnchors(choice.named, [...inventory.anchors.keys()]);
  const { recordFor } = signedValidations(signed, tip.side, inventory);
  const checklist = await checklistIn(tip.judge);
  const terms = termsUnder(tip.judge.config.validations);

  const leadsFor = leadFinder(tip.side.tree, tip.side.config.validations.dir);

  async function open(anchor: Anchor): Promise<OpenRule> {
    const briefing = await briefingOf(anchor, await recordFor(anchor), terms, inventory);
    async function record(answer: Answer): Promise<Recorded> {
      const { record, ...recorded } = await answeredRule(tip, briefing.watch, answer, inventory);
      await signing.add({ kind: "validation", subject: anchor.id, record });
      return recorded;
    }
    return { briefing, attempt: null, leads: await leadsFor(anchor), record };
  }

  const rules: ReviewedAnchor[] = [];
  for (const anchor of inventory.anchors.values()) {
    const last = await recordFor(anchor);
    rules.push({ anchor, review: last ? await reviewOf(last, anchor, inventory) : NO_REVIEW });
  }
  const { base, head } = tip.subject.span;
  const owed = owedAmongRules(
    await withWaiting(rules, inventory, tip.side, base ? { base } : { commit: head }),
    choice,
  );
  const refused = owed.filter(({ review }) =>
    review.state === "edits_requested" && review.output?.requested_edits.length
  );
  for (const { anchor, review } of refused) {
    run.progress.end(
      anchor.id,
      "edits were requested already, and it is not asked again",
      review.output?.requested_edits,
    );
  }
  const asked = owed.filter((rule) => !refused.includes(rule));
  if (asked.length > 0 && !run.printBrief) await signing.prepare();
  const status = await workThrough(run, { chosen: signing.chosen, checklist, open }, asked, choice.limit);
  return worstOf([status, refused.length > 0 ? BLOCKED : PASSED]);
}
