// The change that a command about the ledger names: a request, a range, or one commit.

import type { RangeScope } from "../../checks/check.ts";
import { gateNamed } from "../../checks/verdicts/demands.ts";
import { type Cover, coverOf, cutTo, type Lookup, POLICY_APPROVAL } from "../../checks/verdicts/ledger/cover.ts";
import { policiesOfRequest } from "../../checks/verdicts/ledger/coverage.ts";
import { landedBefore } from "../../checks/verdicts/ledger/used.ts";
import { wholeCommit } from "../../checks/verdicts/records/attest.ts";
import { type Gate, POLICY_GATE } from "../../config/config.ts";
import { NO_POLICY, pastPolicy } from "../../config/past_policy.ts";
import type { Policy } from "../../config/policy.ts";
import { hasReviewer } from "../../config/reviewer.ts";
import { landedSpans, requestSpan, type Span } from "../../git/history/spans.ts";
import { Repository } from "../../git/repository.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { type Trust, trustOf } from "../../ledger/trust.ts";
import { Project } from "../../project/project.ts";
import { defaultBranchTips, isOnAny } from "../../project/scope/landed.ts";
import { namedRange } from "../../project/scope/ranges.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { requireRepository } from "../../tree/workspace.ts";

export interface SpanChoice {
  readonly range?: string;
  readonly rev?: string;
  readonly request?: string;
}

export interface NamedChange {
  readonly repository: Repository;
  readonly span: Span;
  /** What it lands on. */
  readonly target: string | null;
  readonly request: RangeScope["request"];
  /** The target's, then the default branch's. Empty when neither has a ledger. */
  readonly policies: readonly Policy[];
  /** The commit whose reviewer and rubric judge it. */
  readonly judge: string | null;
}

export const NO_LEDGER = "no ledger is turned on there; run `countersign init --ledger`, and land what it writes first";

/**
 * The default branch picks the reviewer, whatever the target: otherwise an author would push a base with a lenient one.
 * What has landed on it is judged by what it had before.
 */
async function judgeOf(repository: Repository, span: Span, target: string | null, mains: readonly string[]) {
  const [main = target] = mains;
  if (span.base === null || !await isOnAny(repository, span.head, mains)) return main;
  const { config } = await pastPolicy(repository, span.base);
  return [undefined, ...config.verdicts.gates].some((gate) => hasReviewer(config, gate)) ? span.base : main;
}

export async function subjectFor(
  repository: Repository,
  span: Span,
  target: string | null,
  request: NamedChange["request"],
): Promise<NamedChange> {
  const mains = await defaultBranchTips(repository);
  const own = target === null ? NO_POLICY : await pastPolicy(repository, target);
  const policies = await policiesOfRequest(repository, own, mains[0] ?? null);
  return { repository, span, target, request, policies, judge: await judgeOf(repository, span, target, mains) };
}

export async function subjectOf(project: Project, { range: written, rev, request }: SpanChoice): Promise<NamedChange> {
  const repository = requireRepository(project, written === undefined ? "--rev" : "--range");
  if ((written === undefined) === (rev === undefined)) {
    throw new Refusal("name the change with one of --range and --rev");
  }
  if (written === undefined) {
    const [span] = await landedSpans(repository, [await wholeCommit(repository, rev ?? "HEAD")]);
    if (!span) throw new Error(`no change for ${rev}`);
    return subjectFor(repository, span, span.base, null);
  }
  const named = await namedRange(repository, written, request, []);
  const { base, tips: [tip, another] } = named.range;
  if (base === null || tip === undefined || another) {
    throw new Refusal(`'${written}' has no one base; write it as BASE..TIP`);
  }
  return subjectFor(repository, await requestSpan(repository, base, tip), base, named.request ?? null);
}

/** A gate as the first of the subject's policies to declare it has it. */
export function gateOf({ policies }: NamedChange, name: string): Gate {
  const gates = policies.flatMap(({ config }) => config.verdicts.gates);
  const hasOwners = policies.some(({ config }) => config.ledger?.owners.length);
  if (hasOwners && name.toLowerCase() === POLICY_GATE) return POLICY_APPROVAL;
  return gateNamed(gates, name);
}

/** A key that the default branch has revoked counts under none of them. */
export function trustsOf({ policies }: NamedChange): Promise<Trust[]> {
  const revoked = policies.flatMap(({ config }) => config.ledger?.revoked ?? []);
  return Promise.all(policies.map((policy) => trustOf(policy, revoked)));
}

/** What the ledger says about the subject already. The keys of any of its policies count. */
export async function standingOf(ledger: Ledger, subject: NamedChange, gate: Gate): Promise<Cover> {
  const { repository, target, span } = subject;
  const [first, ...others] = await trustsOf(subject);
  if (!first) throw new Refusal(NO_LEDGER);
  const lookup: Lookup = {
    repository,
    ledger,
    trusts: [first, ...others],
    isUsed: landedBefore(repository, target),
    reject() {},
  };
  return coverOf(lookup, gate, cutTo(gate, span));
}
