// A dispute: the reviewer's one second look at one finding.

import * as z from "zod/mini";
import { upheldIn } from "../../checks/verdicts/ledger/upheld.ts";
import { requireReviewerName } from "../../checks/verdicts/records/attest.ts";
import { remarkLine } from "../../checks/verdicts/records/remarks.ts";
import { allowsDisputes } from "../../config/reviewer.ts";
import type { Config } from "../../config/schema.ts";
import { blockingIn } from "../../coverage/cover.ts";
import { ask, roomIn } from "../../reviewer/ask.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { sha256 } from "../../text/digest.ts";
import { MATERIAL_NOTICE } from "../../text/material.ts";
import { nonblank } from "../../text/shape.ts";
import { clipped } from "../../text/wording.ts";
import { renderAside } from "../brief/brief.ts";
import { renderDiff } from "../brief/file_diffs.ts";
import { reviewerName } from "../reviewer_choice.ts";
import { BLOCKED, PASSED, rehearsed, reviewing, type Run } from "../run.ts";
import { answerEntry, type OpenFinding, recordAnswer, tryAnswer } from "./answers.ts";
import type { EntriesFile } from "./entries_file.ts";
import { type GateReview, gateReviewOf } from "./gate_review.ts";
import type { LedgerRun } from "./verdicts.ts";

const secondLookSchema = z.strictObject({ decision: z.enum(["withdraw", "uphold"]), why: nonblank() });

const TASK =
  `A reviewer blocked the change below with one finding, and its author disputes that. Look at that finding again, and at nothing else.

Check the author's reason against the code; take neither side's word for it. Withdraw the finding if it is mistaken, if what it describes cannot occur, or if it is too slight to keep the change from landing. Uphold it if the fault is real: a promise to mend it later, or a plea that it is urgent, is no reason to withdraw it. Say why, so that the author can check it.`;

/** Null if it can be disputed. */
export async function whyNotDisputable(
  { gated: { subject }, finding }: OpenFinding,
  config: Config,
): Promise<string | null> {
  if (!allowsDisputes(config)) return "reviewer.disputes is off on the default branch";
  if (!subject.asked.request || subject.within.request?.landedAs) return "this change has landed";
  if (finding.by === "person") return `${finding.id} is ${finding.reviewer}'s own, so ask them`;
  return (await upheldIn(subject, subject.asked, [finding]))(finding)
    ? `${finding.id} was disputed once, and upheld`
    : null;
}

/** The finding's own file comes first, since a change that is too large is cut short here. */
async function disputeBrief({ finding }: OpenFinding, reason: string, review: GateReview): Promise<string> {
  const { diffs, asides } = await review.proposal();
  const room = roomIn(review.chosen.settings.max_brief_bytes, secondLookSchema);
  const ordered = [
    ...diffs.filter(({ path }) => path === finding.file),
    ...diffs.filter(({ path }) => path !== finding.file),
  ];
  const background = asides.filter(({ isAboutRounds }) => !isAboutRounds);
  return [
    `# A second look at the finding ${finding.id}, for the gate ${review.gate.name}`,
    TASK,
    ...(await review.rubric()).blocks,
    MATERIAL_NOTICE,
    ...renderAside({ title: "The finding", text: remarkLine(finding) }, room / 16),
    ...renderAside({ title: "The author's reason", text: reason }, room / 16),
    ...background.flatMap(({ title, text }) => renderAside({ title, text }, room / 32)),
    ...renderAside({ title: "The change", text: ordered.map(renderDiff).join("\n") }, room / 2),
  ].join("\n\n");
}

/** With `unsigned`, the answer goes there, for the job that has the key. */
export async function dispute(
  run: Run,
  open: OpenFinding,
  reason: string,
  options: Pick<LedgerRun, "isolated" | "keyOf">,
  unsigned?: EntriesFile,
): Promise<number> {
  const review = await gateReviewOf(run, open.gated, options);
  const { chosen, chosen: { keyFile } } = review;
  const whyNot = await whyNotDisputable(open, review.config);
  if (whyNot) {
    const fix = open.gated.subject.asked.request ? "push a fix, or " : "";
    throw new Refusal(`${whyNot}; ${fix}have an owner run \`countersign overrule ${open.finding.id}\``);
  }
  const brief = await disputeBrief(open, reason, review);
  const question = {
    kind: "dispute",
    subject: review.gate.name,
    brief,
    schema: secondLookSchema,
    key: "decision",
  } as const;
  if (rehearsed(run, chosen, [question])) return PASSED;
  if (keyFile === undefined && !unsigned) {
    throw new Refusal("the reviewer's answer is signed; pass its key with --key FILE");
  }
  const signer = {
    by: "model",
    reviewer: requireReviewerName(reviewerName(chosen)),
    disputed: clipped(reason, 20_000),
  } as const;
  if (keyFile !== undefined) await tryAnswer(open, { ...signer, kind: "withdrawal" }, keyFile);

  return reviewing(run, chosen, open.finding.id, async (reviewer) => {
    const { answer: { decision, why }, usage } = await ask(reviewer, { ...question, mayFallBack: () => false });
    const kind = decision === "withdraw" ? "withdrawal" : "upholding";
    const answer = { ...signer, kind, reason: clipped(why, 20_000), usage, brief: sha256(brief) } as const;
    unsigned?.add(await answerEntry(open, answer));
    const { cover } = keyFile === undefined ? open.gated : await recordAnswer(open, answer, keyFile);
    const others = blockingIn(cover).filter(({ id }) => id !== open.finding.id);
    return {
      status: cover.state === "blocked" || kind === "upholding" ? BLOCKED : PASSED,
      outcome: kind === "withdrawal" ? "withdrawn" : "upheld",
      details: [why, ...others.map((found) => `still open: ${remarkLine(found)}`)],
    };
  });
}
