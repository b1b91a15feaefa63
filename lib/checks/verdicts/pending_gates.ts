// The gates of a commit that is being made. CI will judge it by its base's config, and its successors by its own.

import { type Gate, keepsVerdictsInLedger } from "../../config/config.ts";
import { writtenPolicy } from "../../config/past_policy.ts";
import { Repository } from "../../git/repository.ts";
import { findGate } from "./demands.ts";

/** Those of both configs. Where their paths differ a gate covers the whole change, which satisfies either. */
export async function pendingGates(
  repository: Repository | null,
  own: readonly Gate[],
  parent: string | null,
): Promise<Gate[]> {
  const earlier = repository && parent ? await writtenPolicy(repository, parent) : null;
  const theirs = earlier && !("fault" in earlier) && !keepsVerdictsInLedger(earlier.config)
    ? earlier.config.verdicts.gates
    : [];
  const gates = own.map((gate) => {
    const paths = findGate(theirs, gate.name)?.paths ?? gate.paths;
    return String(paths) === String(gate.paths) ? gate : { ...gate, paths: [] };
  });
  return [...gates, ...theirs.filter(({ name }) => !findGate(own, name))];
}
