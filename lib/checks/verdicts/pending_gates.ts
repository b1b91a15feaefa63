// The gates of a commit that is being made. CI will judge it by its base's config, and its successors by its own.

import { type Gate, keepsVerdictsInLedger } from "../../config/config.ts";
import { writtenPolicy } from "../../config/past_policy.ts";
import { mergeBases } from "../../git/history/ancestry.ts";
import { refsNamed } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import { findGate } from "./demands.ts";

/** Asked for at once, since every commit pays for it. */
const DEFAULT_BRANCHES = [
  "remotes/origin/HEAD",
  "remotes/origin/main",
  "heads/main",
  "remotes/origin/master",
  "heads/master",
]
  .map((name) => `refs/${name}`);

async function gatesAt(repository: Repository, commit: string | null | undefined): Promise<readonly Gate[]> {
  const policy = commit ? await writtenPolicy(repository, commit) : null;
  return policy && !("fault" in policy) && !keepsVerdictsInLedger(policy.config) ? policy.config.verdicts.gates : [];
}

/** Where the branch left the default one. */
async function forkPoint(repository: Repository, commit: string): Promise<string | undefined> {
  const refs = await refsNamed(repository, DEFAULT_BRANCHES);
  const [main] = DEFAULT_BRANCHES.flatMap((name) => refs.get(name) ?? []);
  return main && main !== commit ? (await mergeBases(repository, commit, [main]))[0] : undefined;
}

/** Those of both configs. Where the branch has changed a gate's paths it covers the whole change, which satisfies any. */
export async function pendingGates(
  repository: Repository | null,
  own: readonly Gate[],
  parent: string | null,
): Promise<Gate[]> {
  if (!repository || parent === null) return [...own];
  const hasPaths = own.some(({ paths }) => paths.length > 0);
  const [ofParent, fork] = await Promise.all([
    gatesAt(repository, parent),
    hasPaths ? forkPoint(repository, parent) : null,
  ]);
  const ofFork = await gatesAt(repository, fork);
  const gates = own.map((gate) => {
    const earlier = [ofParent, ofFork].flatMap((others) => findGate(others, gate.name) ?? []);
    return earlier.every(({ paths }) => String(paths) === String(gate.paths)) ? gate : { ...gate, paths: [] };
  });
  return [...gates, ...ofParent.filter(({ name }) => !findGate(own, name))];
}
