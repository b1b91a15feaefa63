// What a person or another tool says about a change: a review, an approval of policy, or a waiver.

import { findGate } from "../../checks/verdicts/demands.ts";
import { POLICY_GATE } from "../../config/config.ts";
import { pastPolicy } from "../../config/past_policy.ts";
import { type Cover, isCovered } from "../../coverage/cover.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { didYouMean } from "../../text/nearest.ts";
import { newIds } from "./finding_ids.ts";
import { bucketFor, entryAbout, type EntryContent } from "./new_entry.ts";
import { type GatedChange, gatesOfChange, type NamedChange, NO_LEDGER } from "./subject.ts";
import { fingerprintOfKey, requireHelpful, tried } from "./trial.ts";
import { addEntry } from "./write.ts";

/** Adds the entry, and returns its file with what the ledger now says about that change. */
export async function state(
  gated: GatedChange,
  content: EntryContent,
  keyFile: string,
): Promise<{ file: string; cover: Cover }> {
  const { repository } = gated.subject.within;
  // A person's block is one finding, so that an owner can overrule it.
  const findings = content.findings ??
    (content.major > 0
      ? [{ severity: "major", message: "", id: newIds(await gatesOfChange(gated.subject))() } as const]
      : []);
  const entry = await entryAbout(gated, { ...content, findings });
  const trial = await tried(gated, entry, await fingerprintOfKey(repository, keyFile));
  await requireHelpful(gated, trial);
  return { file: await addEntry(repository, bucketFor(gated), entry, keyFile), cover: trial.cover };
}

/** A gate that no policy declares would be a typo that stays in the ledger. */
export async function declaredGate(subject: NamedChange | null, name: string): Promise<GatedChange> {
  if (!subject) throw new Refusal(NO_LEDGER);
  const gates = await gatesOfChange(subject);
  const named = gates.filter(({ cover }) => cover.span.gate.name.toLowerCase() === name.toLowerCase());
  // Two policies may give one gate other paths, and then each change needs its entry.
  const found = named.find(({ cover }) => !isCovered(cover)) ?? named.find(({ isOwed }) => isOwed) ?? named[0];
  if (found) return found;
  if (subject.span.files.length === 0) throw new Refusal("that change is empty, and needs no entry");
  const isJudged = subject.asked.request || subject.commits.every(({ id }) => subject.history.commits.get(id)?.before);
  if (!isJudged) throw new Refusal("that change starts before the ledger's root of trust, so no entry can cover it");
  const hint = name.toLowerCase() === POLICY_GATE
    ? "; a change of policy needs approval only with ledger.owners"
    : didYouMean(name, gates.map(({ cover }) => cover.span.gate.name));
  throw new Refusal(`no gate is called '${name}' in the policy that has landed${hint}`);
}

/** As the policies of the change declare it. */
export async function isAdvisory({ subject: { within, span, history }, cover }: GatedChange): Promise<boolean> {
  const commits = [span.base ?? [], history.defaultBranch.tip].flat();
  const policies = await Promise.all(commits.map((commit) => pastPolicy(within.repository, commit)));
  return findGate(policies.flatMap(({ config }) => config.verdicts.gates), cover.span.gate.name)?.advisory ?? false;
}
