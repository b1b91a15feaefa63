// The change that a command about the ledger names: a request, a range, or one commit.

import type { RangeScope, Scope } from "../../checks/check.ts";
import { type BranchLedger, ledgerOfBranch } from "../../checks/verdicts/ledger/branch_ledger.ts";
import { openRequest, policiesOfRequest } from "../../checks/verdicts/ledger/coverage.ts";
import { wholeCommit } from "../../checks/verdicts/records/attest.ts";
import type { GateDecision } from "../../coverage/decide.ts";
import type { AskedChange } from "../../coverage/facts.ts";
import type { Commit } from "../../git/history/commits.ts";
import { commitsOfSpan, landedSpans, requestSpan, type Span } from "../../git/history/spans.ts";
import { requireCommit } from "../../git/refs.ts";
import { exactOf } from "../../ledger/answers.ts";
import { branchNamed } from "../../ledger/branches.ts";
import { Project } from "../../project/project.ts";
import type { CheckOptions } from "../../project/scope/options.ts";
import { resolveScope } from "../../project/scope/scope.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { requireRepository } from "../../tree/workspace.ts";

export type SpanChoice = Pick<CheckOptions, "range" | "rev" | "request" | "target" | "root" | "gates">;

export interface NamedChange extends BranchLedger {
  readonly within: RangeScope;
  readonly span: Span;
  readonly asked: AskedChange;
  /** Its commits, newest first. */
  readonly commits: readonly Commit[];
}

/** One gate's part of a change, with what the ledger says about it. */
export interface GatedChange extends GateDecision {
  readonly subject: NamedChange;
}

export const exactOfGate = ({ cover: { span } }: GatedChange): string => exactOf(span.gate.name, span.files);

export const NO_LEDGER = "no ledger is turned on there; run `countersign init --ledger`, and land what it writes first";

export async function scopeOfChoice(project: Project, choice: SpanChoice): Promise<Scope & { within: RangeScope }> {
  const scope = await resolveScope(project, { ...choice, rev: undefined }, ["verdicts"]);
  if (!scope.within) throw new Error("a range has no commits");
  const { within } = scope;
  // An entry for a misspelt branch would stay in the ledger, and count for nothing.
  if (choice.target !== undefined && !await branchNamed(within.repository, await within.branch())) {
    throw new Refusal(`--target names no branch of this clone: '${choice.target}'; fetch it, or check its spelling`);
  }
  return { ...scope, within };
}

export async function subjectFor(
  opened: BranchLedger,
  within: RangeScope,
  span: Span,
  isRequest: boolean,
): Promise<NamedChange> {
  const commits = await commitsOfSpan(within.repository, span);
  const policy = opened.history.commits.get(span.head)?.after ?? null;
  const request = isRequest ? await openRequest(within, span, policy) : null;
  const asked = { ...span, commits: new Set(commits.map(({ id }) => id)), request, wantsRounds: true };
  const { ledger, history, decide } = opened;
  return { ledger, history, decide, within, span, asked, commits };
}

async function spanNamed({ repository, range }: RangeScope, rev: string | undefined): Promise<Span> {
  if (rev !== undefined) {
    const [span] = await landedSpans(repository, [await wholeCommit(repository, rev)]);
    if (!span) throw new Error(`no change for ${rev}`);
    return span;
  }
  const { base, tips: [tip, another], text } = range;
  if (base === null || tip === undefined || another) {
    throw new Refusal(`'${text}' has no one base; write it as BASE..TIP`);
  }
  return requestSpan(repository, base, tip);
}

/** Each gate that the change is held to, and the owners' approval. Empty where no ledger has a say. */
export async function gatesOfChange(subject: NamedChange): Promise<GatedChange[]> {
  return (await subject.decide(subject.asked)).gates.map((gate) => ({ ...gate, subject }));
}

/** Null where no ledger has a say. */
export async function subjectOf(project: Project, choice: SpanChoice): Promise<NamedChange | null> {
  const { range, rev } = choice;
  const repository = requireRepository(project, range === undefined ? "--rev" : "--range");
  if ((range === undefined) === (rev === undefined)) throw new Refusal("name the change with one of --range and --rev");
  if (rev !== undefined) await requireCommit(repository, rev);
  const scope = await scopeOfChoice(
    project,
    rev === undefined ? choice : { ...choice, range: rev, request: undefined },
  );
  const { within } = scope;
  const span = await spanNamed(within, rev);
  const target = rev === undefined && await within.isRequest() ? within.range.base : null;
  if (target !== null && (await policiesOfRequest(scope, within)).length === 0) return null;
  const opened = await ledgerOfBranch(scope, within, target ?? span.head, target === null ? null : span.head);
  if (rev !== undefined && !opened?.history.commits.get(span.head)?.before) return null;
  return opened && subjectFor(opened, within, span, target !== null);
}
