// An entry that answers one finding: it withdraws, upholds or overrules it.

import { blockingIn, type Cover } from "../../coverage/cover.ts";
import { type Entry, nameOfFinding, type RaisedFinding } from "../../coverage/entries.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { clipped, listed } from "../../text/wording.ts";
import { entryAbout, type EntryContent, NOTHING_FOUND } from "./new_entry.ts";
import { type GatedChange, gatesOfChange, type NamedChange, NO_LEDGER } from "./subject.ts";
import { fingerprintOfKey, requireListed, tried, WouldNotCount } from "./trial.ts";
import { addEntry } from "./write.ts";

export const FINDING_ID = /^f\d+$/i;

export interface OpenFinding {
  readonly gated: GatedChange;
  readonly finding: RaisedFinding;
}

export const openFindingsOf = (gates: readonly GatedChange[]): OpenFinding[] =>
  gates.flatMap((gated) => blockingIn(gated.cover).map((finding) => ({ gated, finding })));

/** `gate` tells apart two that were given one id, as the oldest entries can have. */
export async function openFinding(
  subject: NamedChange | null,
  written: string,
  gate: string | undefined,
): Promise<OpenFinding> {
  if (!subject) throw new Refusal(NO_LEDGER);
  const gates = (await gatesOfChange(subject)).filter(({ cover }) =>
    (gate ?? cover.span.gate.name).toLowerCase() === cover.span.gate.name.toLowerCase()
  );
  const all = openFindingsOf(gates);
  const named = all.filter(({ finding }) => finding.id.toLowerCase() === written.toLowerCase());
  const [first] = named;
  const names = [...new Set(named.map(({ gated }) => gated.cover.span.gate.name))];
  if (names.length > 1) {
    throw new Refusal(`${listed(names)} each have a finding ${clipped(written)}; name one with --gate`);
  }
  if (first) return first;
  const others = [...new Set(all.map(({ finding }) => finding.id))];
  const hint = others.length > 0
    ? `those that do are ${listed(others)}`
    : `nothing does${gate ? ` in the gate ${clipped(gate)}` : ""}, as far as this clone's ledger knows`;
  throw new Refusal(`no finding '${clipped(written)}' blocks this change; ${hint}`);
}

export type FindingAnswer = Omit<EntryContent, keyof typeof NOTHING_FOUND | "about">;

export const answerEntry = ({ gated, finding }: OpenFinding, answer: FindingAnswer): Promise<Entry> =>
  entryAbout(gated, { ...answer, ...NOTHING_FOUND, about: nameOfFinding(finding) });

/** The entry, with what the ledger would then say. One that would not lift the finding is refused. */
export async function tryAnswer(
  { gated, finding }: OpenFinding,
  answer: FindingAnswer,
  keyFile: string,
): Promise<{ entry: Entry; cover: Cover }> {
  const { subject } = gated;
  const key = await fingerprintOfKey(subject.within.repository, keyFile);
  const entry = await answerEntry({ gated, finding }, answer);
  const { cover } = await tried(gated, entry, key, finding.bucket);
  const isLifted = blockingIn(cover).every((one) => nameOfFinding(one) !== entry.about);
  if (entry.kind === "upholding" || isLifted) return { entry, cover };
  requireListed(subject.history.defaultBranch.policy, entry.reviewer, key);
  const who = entry.kind === "overruling"
    ? "only one of ledger.owners can overrule a finding"
    : `only ${finding.reviewer} can withdraw it, so the dispute needs that name and key`;
  throw new WouldNotCount(who);
}

export async function recordAnswer(
  open: OpenFinding,
  answer: FindingAnswer,
  keyFile: string,
): Promise<{ file: string; cover: Cover }> {
  const { repository } = open.gated.subject.within;
  const { entry, cover } = await tryAnswer(open, answer, keyFile);
  return { file: await addEntry(repository, open.finding.bucket, entry, keyFile), cover };
}
