// What an entry would do. It stays for good, so one that would count for nothing is never added.

import { isKeyFault, unacceptedNote, whySilent } from "../../checks/verdicts/ledger/ledger_rules.ts";
import { type Cover, isCovered } from "../../coverage/cover.ts";
import type { Entry, SignedEntry } from "../../coverage/entries.ts";
import type { LedgerPolicy } from "../../coverage/facts.ts";
import { admits } from "../../coverage/people.ts";
import { Repository } from "../../git/repository.ts";
import { LIMITS } from "../../runtime/limits.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { LEDGER_NAMESPACE } from "../../signing/namespaces.ts";
import { sign } from "../../signing/sign.ts";
import { fingerprintOf } from "../../signing/sshsig.ts";
import { listed } from "../../text/wording.ts";
import { bucketFor } from "./new_entry.ts";
import { type GatedChange, NO_LEDGER } from "./subject.ts";

export async function fingerprintOfKey({ shell }: Repository, keyFile: string): Promise<string> {
  return fingerprintOf((await sign(LEDGER_NAMESPACE, "", { file: keyFile, env: shell.env })).key);
}

export class WouldNotCount extends Refusal {
  constructor(readonly reason: string) {
    super(`the entry would count for nothing: ${reason}`);
  }
}

function refuse(reason: string, remedy: string): never {
  throw new WouldNotCount(`${reason}; ${remedy}`);
}

const NAME_THE_HOLDER =
  "--reviewer must name the key's holder in the signers file, as that has landed on the default branch";

/** For what counts by the keys at the default branch's tip alone. */
export function requireListed(policy: LedgerPolicy | null, reviewer: string, key: string): void {
  if (!policy) throw new Refusal(NO_LEDGER);
  if (policy.lists(reviewer, key) && !policy.revoked.includes(key)) return;
  refuse(whySilent({ entry: { kind: "verdict", reviewer }, key }, "unlisted"), NAME_THE_HOLDER);
}

export interface Trial {
  readonly signed: SignedEntry;
  /** Of its change, with the entry. */
  readonly cover: Cover;
}

/** Refuses an entry whose key would not count. */
export async function tried(gated: GatedChange, entry: Entry, key: string, bucket = bucketFor(gated)): Promise<Trial> {
  const { subject, cover: { span: { gate } } } = gated;
  const { defaultBranch } = subject.history;
  if (entry.kind === "undoing") requireListed(defaultBranch.policy, entry.reviewer, key);
  const signed = { id: "", file: "", bucket, entry, key };
  const { gates, unaccepted } = await subject.decide(subject.asked, [signed]);
  const { cover } = gates.find(({ cover }) => cover.span.gate.scope === gate.scope) ?? gated;
  const silence = cover.silent.get(signed);
  if (!silence || !isKeyFault(silence)) return { signed, cover };
  const isTooNew = unaccepted !== null && silence !== "revoked" && admits(defaultBranch.policy, signed);
  if (isTooNew) {
    refuse("this change is older than that key's right to sign", unacceptedNote(unaccepted, defaultBranch.name));
  }
  refuse(whySilent(signed, silence), silence === "no_owner" ? "only an owner can make it" : NAME_THE_HOLDER);
}

/** Refuses also a person's entry that is signed well, and could not help. */
export async function requireHelpful({ subject }: GatedChange, { signed, cover }: Trial): Promise<void> {
  const { span: { gate }, approvals } = cover;
  const silence = cover.silent.get(signed);
  if (silence) refuse(whySilent(signed, silence), "name the change as `countersign check` does");
  const uncounted = approvals.uncounted.get(signed);
  // It still lifts its reviewer's own block of an earlier push.
  if (uncounted && !signed.entry.fixed?.length) {
    const reason = uncounted === "own_work"
      ? `${signed.entry.reviewer} wrote this request, or last pushed to it`
      : `${signed.entry.reviewer} is not among the reviewers of ${gate.name} (${listed(approvals.gate.reviewers)})`;
    refuse(reason, "have another reviewer approve it");
  }
  if (subject.asked.request || !isCovered(cover)) return;
  const { landings } = await subject.decide(subject.asked.commits, [signed]);
  const covers = landings.flatMap((ofGate) => [...ofGate]).filter(([id]) => subject.asked.commits.has(id));
  if (covers.some(([, landed]) => landed.span.gate.scope === gate.scope && !isCovered(landed))) {
    refuse(
      `that range is not one landing, or up to ${LIMITS.runCommits} in a row on ${subject.history.branch.name}`,
      "name the change as `countersign check` does",
    );
  }
}
