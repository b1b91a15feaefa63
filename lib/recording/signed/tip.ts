// The tip of a range, whose rules or plans are to be reviewed and signed.

import type { Side } from "../../checks/check.ts";
import type { Governance } from "../../checks/signed_only.ts";
import { pastPolicy } from "../../config/past_policy.ts";
import { type RecordEntry, sealRecord } from "../../ledger/record_entry.ts";
import { Project } from "../../project/project.ts";
import { namedRange } from "../../project/scope/ranges.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { shortId } from "../../text/wording.ts";
import { commitTree } from "../../tree/stored_tree.ts";
import { requireRepository } from "../../tree/workspace.ts";
import { type Base, baseAt } from "../reviewer_choice.ts";
import { type NamedChange, NO_LEDGER, type SpanChoice, subjectFor } from "./subject.ts";
import { requireCounting, type Sealed } from "./write.ts";

export interface RangeTip {
  readonly subject: NamedChange;
  readonly side: Side;
  /** Its reviewer, checklist and terms decide. */
  readonly judge: Base;
  readonly governance: Governance;
}

export async function tipFor(project: Project, { range: written = "", request }: SpanChoice): Promise<RangeTip> {
  const repository = requireRepository(project, "--range");
  const named = await namedRange(repository, written, request, []);
  const { base, tips: [head, another] } = named.range;
  if (head === undefined || another) throw new Refusal(`'${written}' has no one tip; write it as BASE..TIP`);
  const subject = await subjectFor(repository, { base, head, files: [] }, base, named.request ?? null);
  const [policy] = subject.policies;
  const judge = await baseAt(project, subject.judge);
  if (!policy || !judge) throw new Refusal(NO_LEDGER);
  const { config } = await pastPolicy(repository, head);
  const side = { tree: commitTree(repository, repository.top, head), config, cache: project.cache, repository };
  return { subject, side, judge, governance: { repository, policy, commit: base ?? head, tip: config } };
}

export function recordEntry(
  { subject: { span, request } }: RangeTip,
  said: Pick<RecordEntry, "kind" | "subject" | "reviewer" | "record">,
  time = new Date().toISOString(),
): RecordEntry {
  const { kind, subject, reviewer, record } = said;
  return { kind, subject, base: span.base, head: span.head, request: request?.id ?? null, reviewer, time, record };
}

export async function sealedRecord({ subject }: RangeTip, entry: RecordEntry, keyFile: string): Promise<Sealed> {
  await requireCounting(subject, { kind: "verdict", reviewer: entry.reviewer }, keyFile);
  return sealRecord(entry, { file: keyFile, env: subject.repository.shell.env });
}

export const titleOfRecord = ({ kind, subject, head }: RecordEntry): string =>
  `Record a ${kind} of ${subject} on ${shortId(head)}`;
