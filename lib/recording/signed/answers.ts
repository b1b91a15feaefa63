// Answering one finding: the author's dispute, and an owner's overruling.

import * as z from "zod/mini";
import { requireReviewerName } from "../../checks/verdicts/records/attest.ts";
import { remarkLine } from "../../checks/verdicts/records/remarks.ts";
import { allowsDisputes } from "../../config/reviewer.ts";
import type { Config } from "../../config/schema.ts";
import type { Cover } from "../../coverage/cover.ts";
import { type Entry, nameOfFinding, type RaisedFinding } from "../../coverage/entries.ts";
import { admits } from "../../coverage/people.ts";
import { ask, roomIn } from "../../reviewer/ask.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { sha256 } from "../../text/digest.ts";
import { MATERIAL_NOTICE } from "../../text/material.ts";
import { nonblank } from "../../text/shape.ts";
import { clipped, listed } from "../../text/wording.ts";
import { renderAside } from "../brief/brief.ts";
import { renderDiff } from "../brief/file_diffs.ts";
import { reviewerName } from "../reviewer_choice.ts";
import { BLOCKED, PASSED, rehearsed, reviewing, type Run } from "../run.ts";
import { type GateReview, gateReviewOf } from "./gate_review.ts";
import { entryAbout, type EntryContent, NOTHING_FOUND } from "./new_entry.ts";
import { type GatedChange, gatesOfChange, type NamedChange, NO_LEDGER } from "./subject.ts";
import { fingerprintOfKey, requireListed } from "./trial.ts";
import type { LedgerRun } from "./verdicts.ts";
import { addEntries, sealed, titleOfEntry } from "./write.ts";

export interface OpenFinding {
  readonly gated: GatedChange;
  readonly finding: RaisedFinding;
}

/** `gate` tells apart two that were given one id, as the oldest entries can have. */
export async function openFinding(
  subject: NamedChange | null,
  written: string,
  gate: string | undefined,
): Promise<OpenFinding> {
  if (!subject) throw new Refusal(NO_LEDGER);
  const gates = (await gatesOfChange(subject)).filter(({ cover }) =>
    (gate ?? cover.span.gate.name).toLowerCase() === cover.span.gate.name.toLowerCase()
  );
  const all = gates.flatMap((gated) =>
    [...gated.cover.open, ...gated.cover.standing].map((finding) => ({ gated, finding }))
  );
  const named = all.filter(({ finding }) => finding.id.toLowerCase() === written.toLowerCase());
  const [first] = named;
  const names = [...new Set(named.map(({ gated }) => gated.cover.span.gate.name))];
  if (names.length > 1) {
    throw new Refusal(`${listed(names)} each have a finding ${clipped(written)}; name one with --gate`);
  }
  if (first) return first;
  const others = [...new Set(all.map(({ finding }) => finding.id))];
  const hint = others.length > 0
    ? `those that do are ${listed(others)}`
    : "nothing does, as far as this clone's ledger knows";
  throw new Refusal(`no finding '${clipped(written)}' blocks this change; ${hint}`);
}

type Answer = Pick<EntryContent, "kind" | "by" | "reviewer" | "reason" | "disputed" | "usage" | "brief">;

/** The entry, with what the ledger would then say. One that would not lift the finding is refused. */
async function tryAnswer(
  { gated, finding }: OpenFinding,
  answer: Answer,
  keyFile: string,
): Promise<{ entry: Entry; cover: Cover }> {
  const { subject, cover: { span: { gate } } } = gated;
  const key = await fingerprintOfKey(subject.within.repository, keyFile);
  const about = nameOfFinding(finding);
  const entry = await entryAbout(gated, { ...answer, ...NOTHING_FOUND, about });
  const signed = { id: "", file: "", bucket: finding.bucket, entry, key };
  const { gates } = await subject.decide(subject.asked, [signed]);
  const { cover } = gates.find(({ cover }) => cover.span.gate.scope === gate.scope) ?? gated;
  if (entry.kind === "upholding" || ![...cover.open, ...cover.standing].some((one) => nameOfFinding(one) === about)) {
    return { entry, cover };
  }
  requireListed(subject.history.defaultBranch.policy, entry.reviewer, key);
  const who = entry.kind === "overruling"
    ? "only one of ledger.owners can overrule a finding"
    : `only ${finding.reviewer} can withdraw it, so the dispute needs that name and key`;
  throw new Refusal(`the entry would count for nothing: ${who}`);
}

export async function recordAnswer(
  open: OpenFinding,
  answer: Answer,
  keyFile: string,
): Promise<{ file: string; cover: Cover }> {
  const { repository } = open.gated.subject.within;
  const { entry, cover } = await tryAnswer(open, answer, keyFile);
  const signed = await sealed(repository, open.finding.bucket, entry, keyFile);
  await addEntries(repository, [signed], titleOfEntry(entry));
  return { file: signed.file, cover };
}

const secondLookSchema = z.strictObject({ decision: z.enum(["withdraw", "uphold"]), why: nonblank() });

const TASK =
  `A reviewer blocked the change below with one finding, and its author disputes that. Look at that finding again, and at nothing else.

Check the author's reason against the code; take neither side's word for it. Withdraw the finding if it is mistaken, if what it describes cannot occur, or if it is too slight to keep the change from landing. Uphold it if the fault is real: a promise to mend it later, or a plea that it is urgent, is no reason to withdraw it. Say why, so that the author can check it.`;

async function requireDisputable({ gated: { subject, rounds }, finding }: OpenFinding, config: Config): Promise<void> {
  const otherwise = `push a fix, or have an owner run \`countersign overrule ${finding.id}\``;
  if (!allowsDisputes(config)) throw new Refusal(`reviewer.disputes is off on the default branch; ${otherwise}`);
  if (!subject.asked.request) {
    throw new Refusal("this change has landed, so only an owner can overrule or waive its block");
  }
  if (finding.by === "person") {
    throw new Refusal(`${finding.id} is ${finding.reviewer}'s own, so ask them; or ${otherwise}`);
  }
  const isUpheld = rounds.some(({ entry }) => entry.kind === "upholding" && entry.about?.endsWith(`#${finding.id}`)) ||
    (await subject.ledger.inBucket(finding.bucket)).some((signed) =>
      signed.entry.kind === "upholding" && signed.entry.about === nameOfFinding(finding) &&
      admits(subject.history.defaultBranch.policy, signed)
    );
  if (isUpheld) throw new Refusal(`${finding.id} was disputed once, and upheld; ${otherwise}`);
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

export async function dispute(
  run: Run,
  open: OpenFinding,
  reason: string,
  options: Pick<LedgerRun, "isolated" | "keyOf">,
): Promise<number> {
  const review = await gateReviewOf(run, open.gated, options);
  const { chosen, chosen: { keyFile } } = review;
  await requireDisputable(open, review.config);
  const brief = await disputeBrief(open, reason, review);
  const question = {
    kind: "dispute",
    subject: review.gate.name,
    brief,
    schema: secondLookSchema,
    key: "decision",
  } as const;
  if (rehearsed(run, chosen, [question])) return PASSED;
  if (keyFile === undefined) throw new Refusal("the reviewer's answer is signed; pass its key with --key FILE");
  const signer = {
    by: "model",
    reviewer: requireReviewerName(reviewerName(chosen)),
    disputed: clipped(reason, 20_000),
  } as const;
  await tryAnswer(open, { ...signer, kind: "withdrawal" }, keyFile);

  return reviewing(run, chosen, open.finding.id, async (reviewer) => {
    const { answer: { decision, why }, usage } = await ask(reviewer, { ...question, mayFallBack: () => false });
    const kind = decision === "withdraw" ? "withdrawal" : "upholding";
    const { cover } = await recordAnswer(open, {
      ...signer,
      kind,
      reason: clipped(why, 20_000),
      usage,
      brief: sha256(brief),
    }, keyFile);
    const others = [...cover.open, ...cover.standing].filter(({ id }) => id !== open.finding.id);
    return {
      status: cover.state === "blocked" || kind === "upholding" ? BLOCKED : PASSED,
      outcome: kind === "withdrawal" ? "withdrawn" : "upheld",
      details: [why, ...others.map((found) => `still open: ${remarkLine(found)}`)],
    };
  });
}
