// The gates of a commit that is being made. CI will judge it by its base's config, and its successors by its own.

import { type Gate, keepsVerdictsInLedger } from "../../config/config.ts";
import { writtenPolicy } from "../../config/past_policy.ts";
import { mergeBases } from "../../git/ancestry.ts";
import { commitOfRef, defaultBranchName } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import { findGate } from "./demands.ts";

async function gatesAt(repository: Repository, commit: string | null | undefined): Promise<readonly Gate[]> {
  const policy = commit ? await writtenPolicy(repository, commit) : null;
  return policy && !("fault" in policy) && !keepsVerdictsInLedger(policy.config) ? policy.config.verdicts.gates : [];
}

/** Where the branch left the default one. */
async function forkPoint(repository: Repository, commit: string): Promise<string | undefined> {
  const name = await defaultBranchName(repository);
  const main = name && await commitOfRef(repository, `refs/remotes/origin/${name}`, `refs/heads/${name}`);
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
