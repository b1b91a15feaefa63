// What a policy demands of a change: its gates, those of `--gate`, and the signers.

import { type Config, type Gate, keepsVerdictsInLedger } from "../../config/config.ts";
import { GATE_NAME_RULE, isGateName } from "../../config/gate_name.ts";
import { missingSigners, type Policy } from "../../config/policy.ts";
import { hasReviewer } from "../../config/reviewer.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { parseSigners, type Signer, withoutKeys } from "../../signing/signers.ts";

export type Demands = Omit<Config["verdicts"], "signers"> & {
  readonly signers: readonly Signer[] | null;
  /** What `run verdicts` needs on its command line for this gate, since the config does not say it. */
  runFlags(gate: string): string[];
};

function settingsOf(config: Config): Config["verdicts"] & Pick<Demands, "runFlags"> {
  const { verdicts, reviewer } = config;
  return {
    ...verdicts,
    runFlags(name) {
      const gate = findGate(verdicts.gates, name);
      return [
        ...gate ? [] : [`--gate ${name}`],
        ...hasReviewer(config, gate) ? [] : ["--reviewer-command COMMAND"],
        ...verdicts.signers && !reviewer.key ? ["--key FILE"] : [],
      ];
    },
  };
}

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

/** What a trailer must meet to count. */
export async function trailerDemands(policy: Policy, revoked: readonly string[]): Promise<Demands> {
  const settings = settingsOf(policy.config);
  const { ledger } = policy.config;
  const path = settings.signers ?? (keepsVerdictsInLedger(policy.config) ? ledger?.signers : undefined);
  if (path === undefined) return { ...settings, signers: null };
  const text = await policy.text(path);
  if (text === null) throw new Refusal(missingSigners(policy.config, path));
  return { ...settings, signers: withoutKeys(parseSigners(text), [...revoked, ...ledger?.revoked ?? []]) };
}

/** What is asked of a commit's message. With a ledger that is no verdict. */
export async function demandsOf(
  policy: Policy,
  extraGates: readonly string[],
  revoked: readonly string[] = [],
): Promise<Demands> {
  const settings = settingsOf(policy.config);
  if (keepsVerdictsInLedger(policy.config)) return { ...settings, gates: [], tokens: "present", signers: null };
  return { ...await trailerDemands(policy, revoked), gates: withGates(settings.gates, extraGates) };
}

/** The first's demands, with whatever the second adds to them. */
export function bothDemands(first: Demands, second: Demands): Demands {
  return {
    ...first,
    gates: [...first.gates, ...second.gates.filter(({ name }) => !findGate(first.gates, name))],
    tokens: first.tokens === "bound" ? "bound" : second.tokens,
    signers: first.signers ?? second.signers,
  };
}
