// Whether a token fits a change.

import type { Change } from "../../../git/change.ts";
import type { Repository } from "../../../git/repository.ts";
import { exactDigest, patchDigest, type ReadBlob } from "../../../signing/change_digests.ts";
import type { Verdict } from "../message/grammar.ts";
import { parseToken } from "./token.ts";

export type Fit = "exact" | "rebased";

export const blobsOf = (repository: Repository): ReadBlob => (id) => repository.blob(id);

/** `scopes` are already cut to the gate's paths. File contents are read only when no exact digest fits. */
export async function fitOf(
  gate: string,
  verdict: Verdict,
  scopes: readonly Change[],
  read: ReadBlob,
): Promise<Fit | null> {
  const token = parseToken(verdict.token);
  if (!token) return null;
  const changes = scopes.flatMap((scope) => scope.plain ? [scope, { ...scope, files: scope.plain }] : scope);
  if (changes.some((change) => exactDigest(gate, verdict, change) === token.exact)) return "exact";
  for (const change of changes) if (await patchDigest(gate, verdict, change, read) === token.patch) return "rebased";
  return null;
}
