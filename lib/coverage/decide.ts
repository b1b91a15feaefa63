// The decision of docs/coverage.md: one function, from facts to what covers each change and what is still owed.

import { memoized } from "../runtime/memoized.ts";
import { type Acceptance, acceptanceOf } from "./accepted.ts";
import { Asking, type ChangeTerms, type Context, type JudgedLine, type JudgedSpan, type Position } from "./context.ts";
import { type Cover, coverOf, withoutEntries } from "./cover.ts";
import type { RaisedFinding, SignedEntry } from "./entries.ts";
import type { AskedChange, Branch, CommitFacts, Facts, Need } from "./facts.ts";
import { type Covers, GateLine } from "./gate_line.ts";
import { filesFor, gatesIn, hasGate, owes } from "./gates.ts";
import { ancestryOf, lineOf } from "./history.ts";
import { coverLine } from "./landings.ts";
import { coverRequest, roundsOf, standingIn, whyNotRebased } from "./request.ts";

export interface GateDecision {
  readonly cover: Cover;
  /** False for a gate that the change could do without. */
  readonly isOwed: boolean;
  /** With `wantsRounds`: the earlier rounds, and the findings that the next one must copy. */
  readonly rounds: readonly SignedEntry[];
  readonly standing: readonly RaisedFinding[];
}

export interface Decision extends Acceptance {
  /** Of commits: for each gate, the cover of each commit that owes one. */
  readonly landings: readonly Covers[];
  /** Of commits: those that the ledger judges, each with its landing. */
  readonly judged: ReadonlyMap<string, string>;
  /** Of one change: each gate of its policies. */
  readonly gates: readonly GateDecision[];
  readonly notRebased: ReturnType<typeof whyNotRebased>;
}

function decideLandings(context: Context, line: JudgedLine, asked: ReadonlySet<string>) {
  const judged = new Map<string, string>();
  const wanted: number[] = [];
  for (const [index, { commit, brought, terms }] of line.landings.entries()) {
    const ids = [commit, ...brought].map(({ id }) => id);
    if (terms.policies.length === 0 || !ids.some((id) => asked.has(id))) continue;
    wanted.push(index);
    for (const id of ids) judged.set(id, commit.id);
  }
  const policies = new Set(wanted.flatMap((index) => line.landings[index]?.terms.policies ?? []));
  return {
    judged,
    landings: gatesIn([...policies]).map((gate) => coverLine(new GateLine(context, line, gate), wanted)),
  };
}

/** A request is the next landing. Any other change starts with the first landing that its base does not hold. */
function startOf(context: Context, line: JudgedLine, change: AskedChange): Position | null {
  const { branch, defaultBranch } = context.facts;
  const { base, head, files, request } = change;
  if (!request) {
    const index = line.landings.findIndex(({ commit, brought }) =>
      [commit, ...brought].some(({ id }) => context.holds(head, id) && !context.holds(base, id))
    );
    return index < 0 ? null : { line, index };
  }
  const policies = [branch.policy, defaultBranch.policy].filter((policy) => policy !== null);
  const terms = {
    policies,
    present: defaultBranch.policy,
    branches: [branch],
    isOnDefaultLine: false,
    isExcused: false,
  };
  const commit = { id: head, parents: [], files, before: branch.policy, after: request.policy, mentionsVerdict: false };
  const landing = { commit: { ...commit, isExcused: false }, brought: [], terms: { ...terms, request } };
  return { line: { landings: [...line.landings, landing], outer: null }, index: line.landings.length };
}

function decideChange(context: Context, line: JudgedLine, change: AskedChange): GateDecision[] {
  const start = startOf(context, line, change);
  const landing = start?.line.landings[start.index];
  if (!start || !landing) return [];
  const { base, head, request, commits } = change;
  const asOneLanding = { ...landing, commit: { ...landing.commit, files: change.files } };
  return gatesIn(landing.terms.policies).filter((gate) => hasGate(context, landing.terms, gate)).map((gate) => {
    const span: JudgedSpan = { gate, base, head, files: filesFor(gate, change.files), terms: landing.terms, start };
    const isEmpty = span.files.length === 0;
    const cover = request
      ? coverRequest(context, span, change)
      : isEmpty
      ? withoutEntries(span, "empty")
      : coverOf(context, span);
    const rounds = change.wantsRounds ? roundsOf(context, span, request?.id ?? null, commits) : [];
    const isOwed = isEmpty ? cover.state === "missing" : owes(context, asOneLanding, gate);
    return { cover, isOwed, rounds, standing: request ? standingIn(context, span, rounds) : [] };
  });
}

/** What follows from the commits alone. */
function linesIn(facts: Facts) {
  const { commits, defaultBranch, branch } = facts;
  const landedOn = memoized((tip: string) => lineOf(commits, tip));
  const idsOn = memoized((tip: string) => new Set(landedOn(tip).map(({ commit }) => commit.id)));
  const othersFor = (judged: Branch) => (commit: string): Branch[] =>
    judged.isDefault ? [] : [defaultBranch, ...facts.kept].filter(({ tip }) => idsOn(tip).has(commit));

  function termsOf(judged: Branch, { id, before, isExcused }: CommitFacts): ChangeTerms {
    const isOnDefaultLine = idsOn(defaultBranch.tip).has(id);
    const present = isOnDefaultLine ? before : defaultBranch.policy;
    const branches = [judged, ...othersFor(judged)(id)];
    return { policies: before ? [before] : [], present, branches, isOnDefaultLine, isExcused, request: null };
  }
  const lineFor = memoized((judged: Branch): JudgedLine => (
    {
      landings: landedOn(judged.tip).map((landed) => ({ ...landed, terms: termsOf(judged, landed.commit) })),
      outer: null,
    }
  ));

  return { lineFor, othersFor, holds: ancestryOf(commits, [landedOn(defaultBranch.tip), landedOn(branch.tip)]) };
}

/** One set of facts is decided several times, with more answers each time. */
const LINES = new WeakMap<Facts, ReturnType<typeof linesIn>>();

/** With needs, the caller adds their answers to the facts, and asks again. */
export function decide(facts: Facts): Decision | { readonly needs: readonly Need[] } {
  const { defaultBranch, branch, asked } = facts;
  const lines = LINES.get(facts) ?? linesIn(facts);
  LINES.set(facts, lines);
  const { lineFor, othersFor, holds } = lines;
  const ask = new Asking(facts.answers);
  const start: Context = { facts, ask, holds, accepted: [], revoked: [], othersWith: othersFor(defaultBranch) };
  const acceptance = acceptanceOf(start, lineFor(defaultBranch));
  if (ask.isWaiting) return { needs: [...ask.needs.values()] };

  // Rule 2.
  const revoked = defaultBranch.policy?.revoked ?? [];
  const context = { ...start, accepted: acceptance.accepted, revoked, othersWith: othersFor(branch) };
  const nothing = { landings: [], judged: new Map(), gates: [], notRebased: null };
  const decided = "head" in asked
    ? {
      gates: decideChange(context, lineFor(branch), asked),
      notRebased: asked.request && whyNotRebased(context, asked),
    }
    : decideLandings(context, lineFor(branch), asked);
  return ask.isWaiting ? { needs: [...ask.needs.values()] } : { ...acceptance, ...nothing, ...decided };
}
