// A policy, as the decision takes it.

import type { Gate } from "../config/config.ts";
import { type Policy, policyRoles } from "../config/policy.ts";
import type { GateTerms, LedgerPolicy } from "../coverage/facts.ts";
import { pathspecMatcher } from "../git/pathspec.ts";
import { memoized } from "../runtime/memoized.ts";
import { LEDGER_NAMESPACE } from "../signing/namespaces.ts";
import { keysOf, parseSigners } from "../signing/signers.ts";

const scopeOfGate = ({ name, paths }: Gate): string => JSON.stringify([name.toLowerCase(), ...paths]);

function termsOfGate(gate: Gate): GateTerms {
  const { name, paths, reviewers = [], approvals = 1 } = gate;
  return {
    name,
    scope: scopeOfGate(gate),
    paths,
    reviewers,
    approvals,
    covers: paths.length ? pathspecMatcher(paths) : () => true,
  };
}

/** Null for one with no ledger. `gates` stand in for its own. */
export async function ledgerPolicyOf(
  { config, text }: Policy,
  gates: readonly Gate[] = config.verdicts.gates,
): Promise<LedgerPolicy | null> {
  if (!config.ledger) return null;
  const { owners, witnesses = [], revoked } = config.ledger;
  const signersText = await text(config.ledger.signers) ?? "";
  const signers = parseSigners(signersText);
  const keysFor = memoized((name: string) => keysOf(signers, [name], LEDGER_NAMESPACE));
  const roleOf = policyRoles(config);
  const reviewers = config.verdicts.gates.flatMap(({ name, reviewers }) => reviewers?.length ? [name, reviewers] : []);
  return {
    version: config.version,
    gates: gates.map(termsOfGate),
    owners,
    witnesses,
    revoked,
    refusesRebased: config.verdicts.rebased === "refuse",
    people: JSON.stringify([signersText, owners, witnesses, revoked, reviewers]),
    lists: (name, key) => keysFor(name).has(key),
    guards: memoized((path) => roleOf(path) !== undefined),
  };
}
