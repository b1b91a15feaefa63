// The verdict rules in force: a policy's gates, those of `--gate`, and the signers.

import type { Config, Gate } from "../../config/config.ts";
import { GATE_NAME_RULE, isGateName } from "../../config/gate_name.ts";
import type { Policy } from "../../config/policy.ts";
import { Refusal } from "../../runtime/refusal.ts";
import type { Token } from "./token/token.ts";

/** Why a token's signature is not that of this reviewer at this time, or null. */
type SignatureFault = (reviewer: string, token: Token, time: number) => Promise<string | null>;

export type Demands = Omit<Config["verdicts"], "signers"> & { readonly signers: SignatureFault | null };

export const findGate = (gates: readonly Gate[], name: string): Gate | undefined =>
  gates.find((gate) => gate.name.toLowerCase() === name.toLowerCase());

/** A gate as it is declared; an undeclared one covers everything. */
export function gateNamed(gates: readonly Gate[], name: string): Gate {
  if (!isGateName(name)) throw new Refusal(`'${name}' is not a gate name; use ${GATE_NAME_RULE}`);
  return findGate(gates, name) ?? { name, paths: [], rubric: [], advisory: false };
}

export function withGates(declared: readonly Gate[], names: readonly string[]): Gate[] {
  return names.reduce((gates, name) => findGate(gates, name) ? gates : [...gates, gateNamed(gates, name)], [
    ...declared,
  ]);
}

async function verifierOf(allowedSigners: string): Promise<SignatureFault> {
  const { parseSigners, signatureFault } = await import("../../signing/signers.ts");
  return signatureFault.bind(null, parseSigners(allowedSigners));
}

/** A signers file that is absent is refused, except in `history`, where it cannot be mended and allows nobody. */
export async function demandsOf(policy: Policy, extraGates: readonly string[], history = false): Promise<Demands> {
  const settings = policy.config.verdicts;
  const text = settings.signers === undefined ? undefined : await policy.text(settings.signers);
  if (text === null && !history) {
    throw new Refusal(
      `verdicts.signers names ${settings.signers}, which does not exist beside that config; add the file`,
    );
  }
  const signers = text === undefined ? null : await verifierOf(text ?? "");
  return { ...settings, gates: withGates(settings.gates, extraGates), signers };
}
