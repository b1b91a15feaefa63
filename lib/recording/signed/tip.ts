// The tip of a range, whose rules or plans are to be reviewed and signed.

import type { RequestFacts, Side } from "../../checks/check.ts";
import { type Governance, signersOf } from "../../checks/signed_only.ts";
import { pastPolicy } from "../../config/past_policy.ts";
import { configOf } from "../../config/policy.ts";
import { isAncestor } from "../../git/history/ancestry.ts";
import type { Span } from "../../git/history/spans.ts";
import { Repository } from "../../git/repository.ts";
import { ledgerPolicyOf } from "../../ledger/policy_facts.ts";
import { type RecordEntry, sealRecord } from "../../ledger/record_entry.ts";
import { Project } from "../../project/project.ts";
import { namedRange, rangeScope } from "../../project/scope/ranges.ts";
import { memoized } from "../../runtime/memoized.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { shortId } from "../../text/wording.ts";
import { mergedTree } from "../../tree/merged_tree.ts";
import { commitTree } from "../../tree/stored_tree.ts";
import { requireRepository } from "../../tree/workspace.ts";
import { type Base, baseAt } from "../reviewer_choice.ts";
import { judgingCommit } from "./judge.ts";
import { NO_LEDGER, type SpanChoice } from "./subject.ts";
import { fingerprintOfKey, requireListed } from "./trial.ts";
import type { Sealed } from "./write.ts";

export interface RangeTip {
  readonly subject: {
    readonly repository: Repository;
    readonly span: Omit<Span, "files">;
    readonly request: RequestFacts | null;
  };
  readonly side: Side;
  /** The same with a request's target merged in, which is where its rules are judged. */
  mergedWith(target: string | null): Promise<Side>;
  /** Its reviewer, checklist and terms decide. */
  readonly judge: Base;
  readonly governance: Governance;
}

export async function tipFor(project: Project, choice: SpanChoice): Promise<RangeTip> {
  const { range: written = "" } = choice;
  const repository = requireRepository(project, "--range");
  const within = rangeScope(repository, await namedRange(repository, written, choice.request, []), choice);
  const { base, tips: [head, another] } = within.range;
  if (head === undefined || another) throw new Refusal(`'${written}' has no one tip; write it as BASE..TIP`);
  const subject = { repository, span: { base, head }, request: within.request };
  const commits = [base ?? [], (await within.defaultBranch())?.tip ?? []].flat();
  const policies = await Promise.all(commits.map((commit) => pastPolicy(repository, commit)));
  const policy = policies.find(({ config }) => config.ledger);
  const judge = await baseAt(project, await judgingCommit(within, subject.span));
  if (!policy || !judge) throw new Refusal(NO_LEDGER);
  const { config } = await pastPolicy(repository, head);
  const side = { tree: commitTree(repository, repository.top, head), config, cache: project.cache, repository };
  const governance = { repository, policy, commit: base ?? head, tip: config, defaultBranch: within.defaultBranch };
  const mergedWith = memoized(async (target: string | null): Promise<Side> => {
    if (target === null || !await within.isRequest() || await isAncestor(repository, target, head)) return side;
    const tree = await mergedTree(repository, side.tree, { base: target, head });
    return tree ? { ...side, tree, config: await configOf(tree) } : side;
  });
  return { subject, side, mergedWith, judge, governance };
}

export async function requireSigner(
  { subject, governance }: RangeTip,
  reviewer: string,
  keyFile: string,
): Promise<void> {
  const { policy } = await signersOf(subject.repository, governance);
  requireListed(await ledgerPolicyOf(policy), reviewer, await fingerprintOfKey(subject.repository, keyFile));
}

export function recordEntry(
  { subject: { span, request } }: RangeTip,
  said: Pick<RecordEntry, "kind" | "subject" | "reviewer" | "record">,
  time = new Date().toISOString(),
): RecordEntry {
  const { kind, subject, reviewer, record } = said;
  return { kind, subject, base: span.base, head: span.head, request: request?.id ?? null, reviewer, time, record };
}

export async function sealedRecord(tip: RangeTip, entry: RecordEntry, keyFile: string): Promise<Sealed> {
  await requireSigner(tip, entry.reviewer, keyFile);
  return sealRecord(entry, { file: keyFile, env: tip.subject.repository.shell.env });
}

export const titleOfRecord = ({ kind, subject, head }: RecordEntry): string =>
  `Record a ${kind} of ${subject} on ${shortId(head)}`;

/** With the files that its rules are judged on. */
export async function tipForRules(project: Project, choice: SpanChoice): Promise<RangeTip> {
  const tip = await tipFor(project, choice);
  return { ...tip, side: await tip.mergedWith(tip.subject.span.base) };
}
