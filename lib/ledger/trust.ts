// Whose entries count under one policy.

import type { Config } from "../config/config.ts";
import type { Policy } from "../config/policy.ts";
import { memoized } from "../runtime/memoized.ts";
import { LEDGER_NAMESPACE } from "../signing/namespaces.ts";
import { keysOf, parseSigners, withoutKeys } from "../signing/signers.ts";
import { clipped } from "../text/wording.ts";
import type { Entry } from "./entry.ts";

export interface Trust {
  readonly config: Config;
  /** Whether the key may sign as this reviewer. */
  lists(reviewer: string, key: string): boolean;
}

/** `revoked` are keys that count nowhere, besides those that the policy itself revokes. */
export async function trustOf(policy: Policy, revoked: readonly string[]): Promise<Trust> {
  const { ledger } = policy.config;
  const listed = parseSigners(ledger && await policy.text(ledger.signers) || "");
  const signers = withoutKeys(listed, [...revoked, ...ledger?.revoked ?? []]);
  const keysFor = memoized((reviewer: string) => keysOf(signers, [reviewer], LEDGER_NAMESPACE));
  return { config: policy.config, lists: (reviewer, key) => keysFor(reviewer).has(key) };
}

/** Why an entry does not count under this policy, or null. */
export function distrust(
  { config, lists }: Trust,
  { entry, key }: { entry: Pick<Entry, "kind" | "reviewer">; key: string },
): string | null {
  if (!lists(entry.reviewer, key)) return `its key ${key} is not listed for ${clipped(entry.reviewer)}, or is revoked`;
  if (entry.kind === "verdict" || config.ledger?.owners.includes(entry.reviewer)) return null;
  return `${clipped(entry.reviewer)} is not among ledger.owners`;
}
