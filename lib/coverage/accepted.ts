// Rule 5: the policies of the default branch whose people count on every branch, and for all time.

import { LIMITS } from "../runtime/limits.ts";
import type { AcceptedPolicy, Context, JudgedLanding, JudgedLine } from "./context.ts";
import type { Cover } from "./cover.ts";
import type { GateTerms, LedgerPolicy } from "./facts.ts";
import { GateLine, sideOf } from "./gate_line.ts";
import { POLICY_APPROVAL } from "./gates.ts";
import { coverLine } from "./landings.ts";

export interface Acceptance {
  readonly accepted: readonly AcceptedPolicy[];
  /** The landing that first changed the people of the last one, and is not accepted. */
  readonly unaccepted: string | null;
}

const peopleOf = (policy: LedgerPolicy | null | undefined): string | undefined => policy?.people;

function gatesThatAccept({ commit: { files, after } }: JudgedLanding, before: LedgerPolicy): readonly GateTerms[] {
  if (before.owners.length > 0) return [POLICY_APPROVAL];
  const guarded = files.filter(({ path }) => before.guards(path) || after?.guards(path));
  return before.gates.filter((gate) => guarded.some(({ path }) => gate.covers(path)));
}

/** The index of the landing whose policy is accepted for the one at `index`; null if none is. */
function acceptedEnd(context: Context, line: JudgedLine, index: number): number | null {
  const landing = line.landings[index];
  const before = landing?.commit.before;
  // After an accepted policy with no ledger, a new ledger starts as the first did.
  if (!landing || !before) return index;
  const judging = { ...context, revoked: before.revoked };
  const covers = gatesThatAccept(landing, before).flatMap((
    gate,
  ) => [...coverLine(new GateLine(judging, line, gate), [index]).values()]);
  // While answers are lacking, going on finds what the later landings need too.
  const isPassed = ({ state, span }: Cover): boolean =>
    state === "signed" && peopleOf(span.terms.policies[0]) === peopleOf(landing.terms.policies[0]);
  if (!context.ask.isWaiting && !covers.every(isPassed)) return null;
  const heads = new Set(covers.map(({ span }) => span.head));
  const following = line.landings.slice(index, index + LIMITS.runCommits);
  return index + Math.max(0, following.findLastIndex(({ commit }) => heads.has(commit.id)));
}

/** `context` has no accepted policy yet. */
export function acceptanceOf(context: Context, defaultLine: JudgedLine): Acceptance {
  const { root } = context.facts;
  const accepted: AcceptedPolicy[] = [{ policy: root.policy, since: root.id, until: null }];
  const soFar = { ...context, accepted };
  const lastPeople = (): string | undefined => peopleOf(accepted.at(-1)?.policy);
  let unaccepted: string | null = null;

  function accept(id: string, { commit: { after } }: JudgedLanding): void {
    const last = accepted.pop();
    accepted.push(...last ? [{ ...last, until: id }] : [], { policy: after, since: id, until: null });
  }

  function follow(line: JudgedLine): void {
    let next = 0;
    for (const [index, landing] of line.landings.entries()) {
      const { id, parents, before, after } = landing.commit;
      if (peopleOf(after) === lastPeople()) unaccepted = null;
      if (index < next || peopleOf(before) !== lastPeople() || peopleOf(after) === lastPeople()) continue;
      const end = acceptedEnd(soFar, line, index);
      const ending = line.landings[end ?? -1];
      if (ending) accept(id, ending);
      next = (end ?? index) + 1;
      const source = parents.slice(1).find((id) => peopleOf(context.facts.commits.get(id)?.after) === peopleOf(after));
      if (!ending && source) {
        follow(sideOf(soFar, { line, index }, source, new Set(landing.brought.map(({ id }) => id))));
      }
      if (!ending && peopleOf(after) !== lastPeople()) unaccepted = id;
    }
  }

  follow(defaultLine);
  return { accepted, unaccepted };
}
