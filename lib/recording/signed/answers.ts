// An entry that answers one finding: it withdraws, upholds or overrules it.

import type { Cover } from "../../coverage/cover.ts";
import { type Entry, nameOfFinding, type RaisedFinding } from "../../coverage/entries.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { clipped, listed } from "../../text/wording.ts";
import { entryAbout, type EntryContent, NOTHING_FOUND } from "./new_entry.ts";
import { type GatedChange, gatesOfChange, type NamedChange, NO_LEDGER } from "./subject.ts";
import { fingerprintOfKey, requireListed } from "./trial.ts";
import { addEntries, sealed, titleOfEntry } from "./write.ts";

export interface OpenFinding {
  readonly gated: GatedChange;
  readonly finding: RaisedFinding;
}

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
  const all = gates.flatMap((gated) =>
    [...gated.cover.open, ...gated.cover.standing].map((finding) => ({ gated, finding }))
  );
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

type Answer = Pick<EntryContent, "kind" | "by" | "reviewer" | "reason" | "disputed" | "usage" | "brief">;

/** The entry, with what the ledger would then say. One that would not lift the finding is refused. */
export async function tryAnswer(
  { gated, finding }: OpenFinding,
  answer: Answer,
  keyFile: string,
): Promise<{ entry: Entry; cover: Cover }> {
  const { subject, cover: { span: { gate } } } = gated;
  const key = await fingerprintOfKey(subject.within.repository, keyFile);
  const about = nameOfFinding(finding);
  const entry = await entryAbout(gated, { ...answer, ...NOTHING_FOUND, about });
  const signed = { id: "", file: "", bucket: finding.bucket, entry, key };
  const { gates } = await subject.decide(subject.asked, [signed]);
  const { cover } = gates.find(({ cover }) => cover.span.gate.scope === gate.scope) ?? gated;
  if (entry.kind === "upholding" || ![...cover.open, ...cover.standing].some((one) => nameOfFinding(one) === about)) {
    return { entry, cover };
  }
  requireListed(subject.history.defaultBranch.policy, entry.reviewer, key);
  const who = entry.kind === "overruling"
    ? "only one of ledger.owners can overrule a finding"
    : `only ${finding.reviewer} can withdraw it, so the dispute needs that name and key`;
  throw new Refusal(`the entry would count for nothing: ${who}`);
}

export async function recordAnswer(
  open: OpenFinding,
  answer: Answer,
  keyFile: string,
): Promise<{ file: string; cover: Cover }> {
  const { repository } = open.gated.subject.within;
  const { entry, cover } = await tryAnswer(open, answer, keyFile);
  const signed = await sealed(repository, open.finding.bucket, entry, keyFile);
  await addEntries(repository, [signed], titleOfEntry(entry));
  return { file: signed.file, cover };
}
