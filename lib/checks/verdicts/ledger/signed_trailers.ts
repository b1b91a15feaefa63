// Beside a ledger, a trailer counts only as one approval, or one block, of its own commit.

import type { Gate } from "../../../config/config.ts";
import type { Demands } from "../demands.ts";
import { readGates } from "../message/readings.ts";
import { judgeToken } from "../rules/token_rules.ts";
import type { Candidate } from "../rules/trailer_rules.ts";
import type { SignedTrailer } from "./cover.ts";

/** The trailers that meet the demands. Any other is passed over: a squash leaves stale ones in its message. */
export async function signedTrailers(candidate: Candidate, gate: Gate, demands: Demands): Promise<SignedTrailer[]> {
  const [reading] = readGates(candidate.message, [gate.name]);
  const found: SignedTrailer[] = [];
  for (const { verdict } of reading?.state === "read" ? reading.claims : []) {
    const result = await judgeToken(candidate, demands, gate.name, verdict);
    if (!("code" in result)) found.push({ verdict, key: result.keys?.[0] ?? "unsigned" });
  }
  return found;
}
