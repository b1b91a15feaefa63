// Beside a ledger, a trailer counts only as one approval, or one block, of its own commit.

import type { SignedTrailer } from "../../../coverage/facts.ts";
import type { Demands } from "../demands.ts";
import { readGates } from "../message/readings.ts";
import { judgeToken } from "../rules/token_rules.ts";
import type { Candidate } from "../rules/trailer_rules.ts";

/** The trailers that meet the demands. Any other is passed over: a squash leaves stale ones in its message. */
export async function signedTrailers(candidate: Candidate, gate: string, demands: Demands): Promise<SignedTrailer[]> {
  const [reading] = readGates(candidate.message, [gate]);
  const found: SignedTrailer[] = [];
  for (const { verdict } of reading?.state === "read" ? reading.claims : []) {
    const result = await judgeToken(candidate, demands, gate, verdict);
    if (!("code" in result)) found.push({ ...verdict, key: result.keys?.[0] ?? "unsigned" });
  }
  return found;
}
