// What the ledger covers of commits that have landed.

import { type Policy, policyRoles } from "../../../config/policy.ts";
import type { Landing } from "../../../config/timeline.ts";
import { touches } from "../../../git/change.ts";
import { changesOf } from "../../../git/history/commits.ts";
import { isAllHistory } from "../../../git/history/range.ts";
import { landedSpans } from "../../../git/history/spans.ts";
import type { Ledger, SignedEntry } from "../../../ledger/ledger.ts";
import { type Trust, trustOf } from "../../../ledger/trust.ts";
import { memoized, once } from "../../../runtime/memoized.ts";
import type { RangeScope, Scope } from "../../check.ts";
import { candidates } from "../commit_candidates.ts";
import { findGate, trailerDemands, withGates } from "../demands.ts";
import { commitsBeforeSince, movedSince } from "../history.ts";
import { storedMessage } from "../message/message.ts";
import { type Cover, isCovered, type Lookup, POLICY_APPROVAL } from "./cover.ts";
import type { Coverage } from "./coverage.ts";
import { coverLine, type FirstParentLine, type LineGate, type Step } from "./line.ts";
import { signedTrailers } from "./signed_trailers.ts";
import { landedBefore } from "./used.ts";

async function stepsOf(scope: Scope, { repository }: RangeScope, landings: readonly Landing[]): Promise<Step[]> {
  const base = scope.policies.base?.config.ledger ? scope.policies.base : null;
  const held = landings.filter(({ before }) => base || before.config.ledger);
  const spans = await landedSpans(repository, held.map(({ commit }) => commit));
  return held.flatMap((landing, index) => {
    const policy = landing.before.config.ledger ? landing.before : base;
    const span = spans[index];
    return policy && span ? [{ landing, policy, span }] : [];
  });
}

function approvalGate(): LineGate {
  const rolesUnder = memoized(({ config }: Policy) => policyRoles(config));
  return {
    at: ({ policy }) => policy.config.ledger?.owners.length ? POLICY_APPROVAL : null,
    owes: ({ policy, landing }, { files }) =>
      files.some(({ path }) => rolesUnder(policy)(path) ?? rolesUnder(landing.after)(path)),
    trailersOf: () => Promise.resolve([]),
    addsNothing: () => Promise.resolve(false),
  };
}

export async function ofHistory(
  scope: Scope,
  within: RangeScope,
  ledgerOf: () => Promise<Ledger>,
): Promise<Coverage | null> {
  const { repository, range } = within;
  const { landings } = await within.timeline();
  const root = landings.find(({ before, after }) => after.config.ledger && !before.config.ledger)?.commit.id ?? null;
  const steps = await stepsOf(scope, within, landings);
  if (steps.length === 0 && root === null) return null;
  const ledger = await ledgerOf();
  await (isAllHistory(range) ? ledger.all() : ledger.buckets());

  const indexes = new Map<string | null, number>();
  const judged = new Map<string, string>();
  for (const [index, { landing }] of steps.entries()) {
    for (const { id } of [landing.commit, ...landing.brought]) {
      indexes.set(id, index);
      judged.set(id, landing.commit.id);
    }
  }
  const rejected = new Map<SignedEntry, string>();
  // After a fast-forward to a branch that merged it, the range's base is no longer on the line.
  const isUsed = landedBefore(repository, range.base && (landings[0]?.commit.parents[0] ?? null));
  const revoked = [scope.policies.forCommits, scope.policies.proposed].flatMap(({ config }) =>
    config.ledger?.revoked ?? []
  );

  /** `later` are the policies that an owner approved, each with the index of the step that brought it. */
  async function lineOf(
    withdrawn: readonly string[],
    later: readonly [number, Policy][],
    reject: Lookup["reject"],
  ): Promise<FirstParentLine> {
    const trusts = new Map<Policy, Trust>();
    for (const policy of new Set([...steps.map(({ policy }) => policy), ...later.map(([, policy]) => policy)])) {
      trusts.set(policy, await trustOf(policy, withdrawn));
    }
    const lookupAt = (index: number): Lookup => {
      const policies = [steps[index]?.policy, ...later.filter(([at]) => at >= index).map(([, policy]) => policy)];
      const [own, ...others] = policies.flatMap((policy) => policy && trusts.get(policy) || []);
      if (!own) throw new Error(`no step has the index ${index}`);
      return { repository, ledger, trusts: [own, ...others], isUsed, reject };
    };
    return { steps, indexOf: (commit) => indexes.get(commit), lookupAt };
  }

  /** The chain of approvals ends at the first change that lacks one: nobody can approve their own way in. */
  const line = once(async () => {
    const approvals = await coverLine(await lineOf([], [], () => {}), approvalGate());
    const later: [number, Policy][] = [];
    for (const [index, { landing }] of steps.entries()) {
      const cover = approvals.get(landing.commit.id);
      if (cover && !isCovered(cover)) break;
      if (cover?.state === "signed" && cover.span.head === landing.commit.id) later.push([index, landing.after]);
    }
    return lineOf(revoked, later, (signed, why) => rejected.set(signed, why));
  });

  async function verdicts(): Promise<Map<string, Cover>[]> {
    const history = await commitsBeforeSince(scope, within);
    const since = scope.policies.forCommits.config.verdicts.since;
    const changeOf = changesOf(repository, await within.log.read());
    const candidateOf = candidates(repository, changeOf);
    // A range cannot drop its base's gates for itself.
    const ofBase = scope.policies.base?.config.ledger ? scope.policies.base.config.verdicts.gates : [];
    const gatesUnder = memoized(({ config: { verdicts } }: Policy) =>
      withGates([...ofBase, ...verdicts.gates.filter(({ name }) => !findGate(ofBase, name))], scope.gates)
    );
    const demandsUnder = memoized((policy: Policy) => trailerDemands(policy, revoked));
    const names = new Set(
      [...new Set(steps.map(({ policy }) => policy))].flatMap(gatesUnder).map(({ name }) => name.toLowerCase()),
    );
    const covers = [];
    for (const name of names) {
      const gateUnder = memoized((policy: Policy) => findGate(gatesUnder(policy), name) ?? null);
      covers.push(
        await coverLine(await line(), {
          at: ({ policy }) => gateUnder(policy),
          owes: ({ landing }, { files }) =>
            files.length > 0 && (!history.has(landing.commit) || movedSince(landing, since)),
          trailersOf: async (commit, { policy }, gate) =>
            /reviewed-/i.test(commit.text)
              ? signedTrailers(candidateOf(commit, storedMessage(commit.text)), gate, await demandsUnder(policy))
              : [],
          addsNothing: async (merge, gate) => {
            const original = (await within.log.read()).find(({ id }) => id === merge.id) ?? merge;
            return !touches(await changeOf(original), gate.paths);
          },
        }),
      );
    }
    return covers;
  }

  return {
    ledger,
    isRequest: false,
    judged,
    root,
    verdicts: once(verdicts),
    approvals: once(async () => coverLine(await line(), approvalGate())),
    rejected,
  };
}
