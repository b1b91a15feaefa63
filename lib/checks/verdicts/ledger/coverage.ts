// Asks the decision about a scope's range: about a request as a whole, or about each landing.

import { keepsVerdictsInLedger } from "../../../config/config.ts";
import { pastPolicy } from "../../../config/past_policy.ts";
import type { Policy } from "../../../config/policy.ts";
import type { Decision } from "../../../coverage/decide.ts";
import type { AskedChange, LedgerPolicy, OpenRequest } from "../../../coverage/facts.ts";
import type { Covers } from "../../../coverage/gate_line.ts";
import { filesChanged } from "../../../git/files/listings.ts";
import { mergeBases } from "../../../git/history/ancestry.ts";
import { isAllHistory } from "../../../git/history/range.ts";
import { requestSpan, type Span } from "../../../git/history/spans.ts";
import { ledgerTips } from "../../../ledger/branch/files.ts";
import { Refusal } from "../../../runtime/refusal.ts";
import type { RangeScope, Scope } from "../../check.ts";
import { type BranchLedger, ledgerOfBranch } from "./branch_ledger.ts";

export interface Coverage extends BranchLedger {
  readonly within: RangeScope;
  /** Null for what has landed. */
  readonly request: AskedChange | null;
  readonly decision: Decision;
  /** The commits that the ledger judges, each with its landing. The others are judged by their trailers. */
  readonly judged: ReadonlyMap<string, string>;
  /** For each gate, and for the owners' approval: the cover of each commit that owes one. */
  readonly covers: readonly Covers[];
}

export async function openRequest(
  { repository, request }: RangeScope,
  span: Span,
  policy: LedgerPolicy | null,
): Promise<OpenRequest> {
  const [start = null] = span.base === null ? [] : await mergeBases(repository, span.head, [span.base]);
  const ownFiles = start === null || start === span.base
    ? span.files
    : await filesChanged(repository, start, span.head);
  return { id: request?.id ?? null, authors: [request?.author ?? [], request?.pusher ?? []].flat(), policy, ownFiles };
}

export async function coverageOfRequest(
  scope: Scope,
  within: RangeScope,
  base: string,
  head: string,
): Promise<Coverage | null> {
  const opened = await ledgerOfBranch(scope, within, base, head);
  if (!opened) return null;
  const commits = new Set((await within.log.read()).map(({ id }) => id));
  const span = await requestSpan(within.repository, base, head);
  const request: AskedChange = {
    ...span,
    commits,
    request: await openRequest(within, span, await opened.history.factsOf(scope.policies.proposed)),
    wantsRounds: false,
  };
  const decision = await opened.decide(request);
  const eachCommit = <T>(value: T): Map<string, T> => new Map([...commits].map((id) => [id, value]));
  const covers = decision.gates.filter(({ isOwed }) => isOwed).map(({ cover }) => eachCommit(cover));
  return { ...opened, within, request, decision, judged: eachCommit(head), covers };
}

async function ofLandings(scope: Scope, within: RangeScope, tip: string): Promise<Coverage | null> {
  const opened = await ledgerOfBranch(scope, within, tip, null);
  if (!opened) return null;
  const isWanted = await scope.focus?.isWanted;
  const asked = (await within.log.read()).filter((commit) => isWanted?.(commit) ?? true).map(({ id }) => id);
  let decision = await opened.decide(new Set(asked));
  // What is said about a run stands on its last commit.
  const ends = isWanted ? decision.landings.flatMap((covers) => [...covers.values()].map(({ span }) => span.head)) : [];
  if (ends.some((id) => !decision.judged.has(id))) decision = await opened.decide(new Set([...asked, ...ends]));
  return { ...opened, within, request: null, decision, judged: decision.judged, covers: decision.landings };
}

const hasLedger = ({ config }: Policy): boolean => config.ledger !== undefined;

/** The target's policy and the default branch's, as far as they have a ledger. */
export async function policiesOfRequest({ policies: { base } }: Scope, within: RangeScope): Promise<Policy[]> {
  const main = await within.defaultBranch();
  return [...base ? [base] : [], ...main ? [await pastPolicy(within.repository, main.tip)] : []].filter(hasLedger);
}

/** Null when no ledger has a say about the scope's commits. */
export async function coverageOf(scope: Scope): Promise<Coverage | null> {
  const { within, policies: { forCommits, proposed } } = scope;
  const [tip, ...others] = within?.range.tips ?? [];
  if (!within || tip === undefined) return null;
  const { repository, range } = within;
  const isOn = hasLedger(forCommits) || hasLedger(proposed) || within.root !== undefined;
  const mayBeOn = isOn || (await ledgerTips(repository)).length > 0 ||
    (isAllHistory(range) && (await within.timeline()).landings.some(({ after }) => hasLedger(after)));
  if (!mayBeOn) return null;

  const isRequest = range.base !== null && range.explicit && await within.isRequest();
  const policies = isRequest ? await policiesOfRequest(scope, within) : [];
  if (isRequest ? policies.length === 0 : !isOn && !isAllHistory(range)) return null;
  const incomplete = await within.log.incompleteness();
  if (incomplete) throw new Refusal(incomplete);
  if (range.base !== null && policies.some(({ config }) => keepsVerdictsInLedger(config))) {
    return coverageOfRequest(scope, within, range.base, tip);
  }
  let coverage = await ofLandings(scope, within, tip);
  for (const other of others) {
    const more = await ofLandings(scope, within, other);
    coverage = coverage && more ? withOtherTip(coverage, more) : coverage ?? more;
  }
  return coverage;
}

/** What both tips hold is judged with the first. */
function withOtherTip(first: Coverage, other: Coverage): Coverage {
  const covers = other.covers.map((all) => new Map([...all].filter(([id]) => !first.judged.has(id))));
  return { ...first, judged: new Map([...other.judged, ...first.judged]), covers: [...first.covers, ...covers] };
}
