// What the ledger covers of a range: of a request as a whole, or of each landing.

import { type Gate, keepsVerdictsInLedger } from "../../../config/config.ts";
import { pastPolicy } from "../../../config/past_policy.ts";
import { type Policy, policyRoles } from "../../../config/policy.ts";
import { isAllHistory } from "../../../git/history/range.ts";
import { requestSpan } from "../../../git/history/spans.ts";
import { Repository } from "../../../git/repository.ts";
import { type Ledger, openLedger, type SignedEntry } from "../../../ledger/ledger.ts";
import { trustOf } from "../../../ledger/trust.ts";
import { once } from "../../../runtime/memoized.ts";
import type { RangeScope, Scope } from "../../check.ts";
import { withGates } from "../demands.ts";
import { type Cover, coverOf, cutTo, isCovered, type Lookup, POLICY_APPROVAL } from "./cover.ts";
import { ofHistory } from "./history_coverage.ts";
import { landedBefore } from "./used.ts";

export interface Coverage {
  readonly ledger: Ledger;
  readonly isRequest: boolean;
  /** The commits that the ledger judges, each with its landing's commit. The others are judged by their trailers. */
  readonly judged: ReadonlyMap<string, string>;
  /** The landing that introduced the ledger, if it is in the range. */
  readonly root: string | null;
  /** For each gate, the cover of each commit that owes one. */
  verdicts(): Promise<Map<string, Cover>[]>;
  /** The same for the owners' approval of each change of policy. */
  approvals(): Promise<Map<string, Cover>>;
  /** The entries that are about a judged change and do not count, with the reason. */
  readonly rejected: ReadonlyMap<SignedEntry, string>;
}

const hasLedger = ({ config }: Policy): boolean => config.ledger !== undefined;

/** The target's policy, and the default branch's, since an author can push a target of their own making. */
export async function policiesOfRequest(
  repository: Repository,
  target: Policy,
  main: string | null,
): Promise<Policy[]> {
  const policies = [target, ...main === null ? [] : [await pastPolicy(repository, main)]].filter(hasLedger);
  const texts = await Promise.all(
    policies.map(async ({ config, text }) => JSON.stringify(config) + await text(config.ledger?.signers ?? "")),
  );
  return policies.filter((_, index) => texts.indexOf(texts[index] ?? "") === index);
}

async function ofRequest(
  scope: Scope,
  within: RangeScope,
  ledger: Ledger,
  policies: readonly Policy[],
): Promise<Coverage> {
  const { repository, range: { base, tips: [tip = ""] } } = within;
  const span = await requestSpan(repository, base ?? tip, tip);
  const rejected = new Map<SignedEntry, string>();
  const reject: Lookup["reject"] = (signed, why) => rejected.set(signed, why);
  const isUsed = landedBefore(repository, base);

  /** Of the policies that ask for a gate, the first that is not content decides. */
  async function covers(gatesOf: (policy: Policy) => Gate[]): Promise<Map<string, Cover>[]> {
    const byGate = new Map<string, Cover>();
    for (const policy of policies) {
      const lookup: Lookup = { repository, ledger, trusts: [await trustOf(policy, [])], isUsed, reject };
      for (const gate of gatesOf(policy)) {
        const earlier = byGate.get(gate.name.toLowerCase());
        const cover = await coverOf(lookup, gate, cutTo(gate, span));
        const decides = !earlier || earlier.state === "empty" || (isCovered(earlier) && !isCovered(cover));
        if (decides) byGate.set(gate.name.toLowerCase(), cover);
      }
    }
    return [...byGate.values()].filter(({ state }) => state !== "empty").map((cover) => new Map([[tip, cover]]));
  }

  const needsApproval = ({ config }: Policy): boolean =>
    Boolean(config.ledger?.owners.length) && span.files.some(({ path }) => policyRoles(config, scope.tip.config)(path));
  return {
    ledger,
    isRequest: true,
    judged: new Map((await within.log.read()).map(({ id }) => [id, tip])),
    root: null,
    verdicts: once(() => covers(({ config }) => withGates(config.verdicts.gates, scope.gates))),
    approvals: once(async () =>
      (await covers((policy) => needsApproval(policy) ? [POLICY_APPROVAL] : []))[0] ?? new Map()
    ),
    rejected,
  };
}

/** Null when no ledger has a say about the scope's commits. */
export async function coverageOf(scope: Scope): Promise<Coverage | null> {
  const { within, tip, policies: { base: basePolicy, forCommits, proposed } } = scope;
  if (!within || within.range.tips.length === 0) return null;
  const { repository, range } = within;
  const ledgerOf = once(() => openLedger(repository, tip.cache));
  const isOn = hasLedger(forCommits) || hasLedger(proposed);
  if (basePolicy && range.explicit && (isOn || (await ledgerOf()).exists) && await within.isRequest()) {
    const policies = await policiesOfRequest(repository, basePolicy, await within.defaultBranch());
    if (policies.length === 0) return null;
    if (policies.some(({ config }) => keepsVerdictsInLedger(config))) {
      return ofRequest(scope, within, await ledgerOf(), policies);
    }
  }
  if (!isOn && !isAllHistory(range)) return null;
  if (isOn && isAllHistory(range)) {
    // The entries are verified while git lists the commits. A failure is met again by whoever needs them.
    (await ledgerOf()).all().catch(() => {});
  }
  return ofHistory(scope, within, ledgerOf);
}
