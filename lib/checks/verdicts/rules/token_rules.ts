// Whether a verdict is about a change, and who issued it. It does not matter where the verdict is kept.

import { rulesOf } from "../../../findings/rule.ts";
import { signerOf } from "../../../signing/signers.ts";
import { clipped, listed } from "../../../text/wording.ts";
import { type Demands, findGate } from "../demands.ts";
import type { Verdict } from "../message/grammar.ts";
import type { Fit } from "../token/fit.ts";
import { isOurs, parseToken, signedIn } from "../token/token.ts";

export const TOKEN_RULES = rulesOf("verdicts", {
  verdict_unbound: {
    level: "error",
    what: "`tokens: bound` is set, and the token is not bound to content.",
    why: "Anyone can type such a token, and it still passes after an edit.",
    mend: "have the change reviewed with `countersign run verdicts`",
  },
  verdict_stale: {
    level: "error",
    what: "The token does not fit this change or these fields.",
    why: "The change, the reviewer or the counts are not the ones that were attested.",
    mend: "have the change reviewed again with `countersign run verdicts`",
  },
  verdict_unsigned: {
    level: "error",
    what: "`signers` is set, and the token has no signature.",
    why: "Only a signature shows who issued a verdict.",
    mend: "have the reviewer sign it with `countersign run verdicts --key FILE`",
  },
  verdict_bad_signature: {
    level: "error",
    what: "No key allowed for this reviewer made the signature.",
    why: "The verdict may not come from the reviewer it names.",
    mend: "sign with a listed key, or first land the key in the signers file in a change of its own",
  },
});

/** The questions about a change that only its source can answer. */
export interface JudgedChange {
  /** In seconds; keys are held to their validity at this time. */
  readonly time: number;
  /** Whether a gate with these paths owes a verdict. */
  owes(paths: readonly string[]): boolean | Promise<boolean>;
  /** `paths` is null for an undeclared gate. */
  fit(gate: string, verdict: Verdict, paths: readonly string[] | null): Promise<Fit | "unknown" | null>;
  /** The files that differ from the change a token was issued for, as far as that is known. */
  differences(gate: string, verdict: Verdict, paths: readonly string[]): Promise<readonly string[] | null>;
}

export interface Pass {
  readonly standing: "signed" | "bound" | "present";
  readonly rebased: boolean;
  /** The fingerprints of the keys that signed. */
  readonly keys?: readonly string[];
}

interface TokenFault {
  readonly code: keyof typeof TOKEN_RULES;
  readonly reason: string;
}

const stale = (reason: string): TokenFault => ({ code: "verdict_stale", reason });

const unsigned = ({ reviewer }: Verdict): TokenFault => ({
  code: "verdict_unsigned",
  reason: `nothing shows that ${clipped(reviewer)} issued this token`,
});

function whyStale(files: readonly string[] | null): string {
  if (files === null) return "the token was not issued for this change with these fields";
  if (files.length > 0) return `changed since the review: ${listed(files)}`;
  return "the files are the reviewed ones, but the gate, the reviewer or the counts are not";
}

export async function judgeToken(
  change: JudgedChange,
  demands: Demands,
  gate: string,
  verdict: Verdict,
): Promise<Pass | TokenFault> {
  if (!isOurs(verdict.token)) {
    if (demands.tokens === "bound") return { code: "verdict_unbound", reason: "the token is not bound to the change" };
    return demands.signers ? unsigned(verdict) : { standing: "present", rebased: false };
  }
  const token = parseToken(verdict.token);
  if (!token) return stale("the token is cut short or damaged");
  const paths = findGate(demands.gates, gate)?.paths ?? null;
  const fit = await change.fit(gate, verdict, paths);
  if (fit === null) return stale(whyStale(await change.differences(gate, verdict, paths ?? [])));
  const rebased = fit === "rebased";
  if (rebased && demands.rebased === "refuse") {
    return stale("the change was rebased after the review, and `rebased: refuse` is set");
  }
  if (!demands.signers) return { standing: fit === "unknown" ? "present" : "bound", rebased };
  const signed = signedIn(token);
  if (signed === null) return unsigned(verdict);
  const signer = await signerOf(demands.signers, verdict.reviewer, signed, change.time);
  if ("fault" in signer) return { code: "verdict_bad_signature", reason: signer.fault };
  return { standing: "signed", rebased, keys: [signer.key] };
}
