// Over all history there is no base. A commit is held to what the first-parent line demanded when it landed there, so
// that a branch from before a gate is held to it, and to whatever its own branch had added by then.

import type { Policy } from "../../config/policy.ts";
import type { Landing, Timeline } from "../../config/timeline.ts";
import type { Commit } from "../../git/history/commits.ts";
import { memoized } from "../../runtime/memoized.ts";
import type { Scope } from "../check.ts";
import { bothDemands, type Demands, demandsOf } from "./demands.ts";

export function pastDemands(scope: Scope, timeline: Timeline): (commit: Commit) => Promise<Demands> {
  // A config that was never committed has no history: it is being tried out on all of it.
  const isTrial = !timeline.landings.at(-1)?.after.written;
  const demandsBy = memoized((policy: Policy) =>
    demandsOf(
      isTrial && !policy.written ? scope.policies.forCommits : policy,
      scope.gates,
      scope.policies.forCommits.config.ledger?.revoked,
    )
  );
  const landedBy = new Map<Policy, Landing>();
  const order = new Map(timeline.landings.map((landing, index) => [landing, index]));
  for (const landing of timeline.landings) if (!landedBy.has(landing.after)) landedBy.set(landing.after, landing);

  return async (commit) => {
    const landing = timeline.landingOf(commit.id);
    const own = timeline.policyUnder(commit);
    if (!landing || landing.before === own) return demandsBy(own);
    const first = landedBy.get(own);
    const isOutdated = first !== undefined && (order.get(first) ?? 0) < (order.get(landing) ?? 0);
    if (isOutdated) return demandsBy(landing.before);
    return bothDemands(await demandsBy(landing.before), await demandsBy(own));
  };
}
