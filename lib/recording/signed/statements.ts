// What a person or another tool says about a change: a review, an approval of policy, or a waiver.

import { type Cover, POLICY_APPROVAL } from "../../checks/verdicts/ledger/cover.ts";
import { type Gate, POLICY_GATE } from "../../config/config.ts";
import { openLedger } from "../../ledger/ledger.ts";
import { Project } from "../../project/project.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { didYouMean } from "../../text/nearest.ts";
import { gateOf, type NamedChange, NO_LEDGER, standingOf } from "./subject.ts";
import { addEntries, entryAbout, type EntryContent, requireCounting, sealed, titleOfEntry } from "./write.ts";

/** Adds the entry, and returns it with what the ledger now says about that change. */
export async function state(
  project: Project,
  subject: NamedChange,
  gate: Gate,
  content: EntryContent,
  keyFile: string,
): Promise<{ file: string; cover: Cover }> {
  const { repository } = subject;
  await requireCounting(subject, content, keyFile);
  const entry = await entryAbout(await openLedger(repository, project.cache), subject, gate, content);
  const signed = await sealed(subject, gate, entry, keyFile);
  await addEntries(repository, [signed], titleOfEntry(entry));
  return { file: signed.file, cover: await standingOf(await openLedger(repository, project.cache), subject, gate) };
}

/** A gate that no policy declares would be a typo that stays in the ledger. */
export function declaredGate(subject: NamedChange, name: string): Gate {
  if (subject.policies.length === 0) throw new Refusal(NO_LEDGER);
  const gate = gateOf(subject, name);
  const names = subject.policies.flatMap(({ config }) => config.verdicts.gates.map((gate) => gate.name));
  if (gate === POLICY_APPROVAL || names.includes(gate.name)) return gate;
  const hint = name.toLowerCase() === POLICY_GATE
    ? "; a change of policy needs approval only with ledger.owners"
    : didYouMean(name, names);
  throw new Refusal(`no gate is called '${name}' in the policy that has landed${hint}`);
}
