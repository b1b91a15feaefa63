// The gates that a change is held to.

import type { ChangeTerms, Context, JudgedLanding, JudgedSpan } from "./context.ts";
import type { SignedEntry } from "./entries.ts";
import type { ChangedFile, GateTerms, LedgerPolicy } from "./facts.ts";

/** Rule 15. An owner approves the whole change, so that nothing which the policy points to can be swapped afterwards. */
export const POLICY_APPROVAL: GateTerms = {
  name: "policy",
  scope: "",
  paths: [],
  reviewers: [],
  approvals: 1,
  covers: () => true,
};

export const versionOf = ({ terms }: JudgedSpan): number => Math.max(...terms.policies.map(({ version }) => version));

export const isOfGate = ({ entry }: SignedEntry, gate: GateTerms): boolean =>
  entry.gate.toLowerCase() === gate.name.toLowerCase() &&
  (entry.kind === "undoing" || (gate === POLICY_APPROVAL) === (entry.kind === "policy"));

/** The span's gate, as each of its policies has it. */
export function gatesOf({ gate, terms }: JudgedSpan): GateTerms[] {
  if (gate === POLICY_APPROVAL) return [gate];
  return terms.policies.flatMap(({ gates }) => gates.filter(({ scope }) => scope === gate.scope));
}

export const filesFor = (gate: GateTerms, files: readonly ChangedFile[]): ChangedFile[] =>
  files.filter(({ path }) => gate.covers(path));

/** The gates of these policies, each once, and then the owners' approval. */
export function gatesIn(policies: readonly LedgerPolicy[]): GateTerms[] {
  const byScope = new Map(policies.flatMap(({ gates }) => gates).map((gate) => [gate.scope, gate]));
  return [...byScope.values(), POLICY_APPROVAL];
}

export function hasGate({ facts }: Context, { policies, isOnDefaultLine }: ChangeTerms, gate: GateTerms): boolean {
  if (gate !== POLICY_APPROVAL) return policies.some(({ gates }) => gates.some(({ scope }) => scope === gate.scope));
  // Rule 15.
  const canBeGiven = isOnDefaultLine || Boolean(facts.defaultBranch.policy?.owners.length);
  return canBeGiven && policies.some(({ owners }) => owners.length > 0);
}

/** Rules 14.1 and 15. */
export function owes(context: Context, { commit: { files, after }, terms }: JudgedLanding, gate: GateTerms): boolean {
  if (!hasGate(context, terms, gate)) return false;
  if (gate !== POLICY_APPROVAL) return !terms.isExcused && files.some(({ path }) => gate.covers(path));
  return files.some(({ path }) => after?.guards(path) || terms.policies.some((policy) => policy.guards(path)));
}
