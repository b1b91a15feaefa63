// CI's key: it signs as the reviewer, and as the witness of what people did.

import { requires } from "../checks/signed_only.ts";
import { pastPolicy } from "../config/past_policy.ts";
import type { Entry, SignedEntry } from "../coverage/entries.ts";
import { POLICY_APPROVAL } from "../coverage/gates.ts";
import { isListed } from "../coverage/people.ts";
import type { Post } from "../forge/forge.ts";
import { patchOf } from "../ledger/answers.ts";
import type { EntriesText } from "../recording/signed/entries_file.ts";
import type { GatedChange } from "../recording/signed/subject.ts";
import { fingerprintOfKey } from "../recording/signed/trial.ts";
import { Refusal } from "../runtime/refusal.ts";
import { parseSigners } from "../signing/signers.ts";
import type { Job } from "./job.ts";
import { accountAsPerson } from "./permission.ts";
import { ledgerNow } from "./request_view.ts";

export interface SigningJob extends Job {
  readonly keyFile: string;
  /** A name that the signers file has for the key. */
  readonly signer: string;
  /** The one among `ledger.witnesses`, if there is one. */
  readonly witness: string | null;
  /** What `ci review` wrote. */
  readonly file: EntriesText;
}

export const NO_WITNESS = "`ledger.witnesses` does not name CI's key, so it cannot sign for an account";

/** Of two keys, it signs with the one that the default branch lists now. */
export async function withKey(job: Job, keyFiles: readonly string[], file: EntriesText): Promise<SigningJob> {
  const { repository, policy, config, kept: [main] } = job;
  const { text } = await pastPolicy(repository, main.tip);
  const principals = parseSigners(await text(config.ledger?.signers ?? "") ?? "").flatMap((line) =>
    line.principals.split(",")
  );
  const names = [...policy.witnesses, config.reviewer.name ?? [], ...principals].flat();
  const keys = [];
  for (const keyFile of keyFiles) {
    const key = await fingerprintOfKey(repository, keyFile);
    const signer = policy.revoked.includes(key) ? undefined : names.find((name) => policy.lists(name, key));
    if (signer !== undefined) {
      return { ...job, keyFile, signer, witness: policy.witnesses.includes(signer) ? signer : null, file };
    }
    keys.push(key);
  }
  throw new Refusal(
    `the signers file on ${main.name} does not list the key ${
      keys.join(" or ")
    }, or it is revoked; give this job CI's present key`,
  );
}

/** The keys of an entry that say whose act it is. */
export async function witnessOf(
  job: SigningJob,
  post: Post,
): Promise<Required<Pick<Entry, "reviewer" | "witness" | "by">>> {
  // On Gitea an author can make a review unofficial, by asking for it again. That must not undo a block.
  const writes = (post.vote?.says !== "approve" || post.vote.isOfficial) && await job.forge.canWrite(post.author);
  const { reviewer, witness } = accountAsPerson(post.author, writes);
  return { reviewer, by: "person", witness: { ...witness, name: job.witness ?? "", link: post.link } };
}

export interface Witnessed {
  /** The present witness has signed it. */
  readonly isSigned: boolean;
  /** What any witness has signed of it. */
  readonly entries: readonly SignedEntry[];
}

export async function witnessed(
  job: Job,
  post: Post,
  kinds: readonly Entry["kind"][],
): Promise<Witnessed> {
  // One search serves all the posts of a request.
  const linkOfRequest = `"link":${JSON.stringify(post.link.replace(/#.*/, "")).slice(0, -1)}${
    post.link.includes("#") ? "#" : ""
  }`;
  const all = await (await ledgerNow(job.project, null)).saying([linkOfRequest]);
  const { policy } = job;
  const entries = all.filter(({ entry }) => entry.witness?.link === post.link && kinds.includes(entry.kind));
  return {
    entries,
    isSigned: entries.some((signed) => isListed(policy, signed) && !policy.revoked.includes(signed.key)),
  };
}

/** An act is bound to a change when it is first signed. A new witness signs it again for that change alone. */
export async function isBoundTo(
  { entries }: Witnessed,
  { subject, cover: { span: { gate, files } } }: GatedChange,
): Promise<boolean> {
  if (entries.length === 0) return true;
  const patch = await patchOf(subject.within.repository, gate.name, files);
  return entries.some(({ entry }) => entry.patch === patch);
}

/** Whether this is the owners' gate, and their word matters. Where rules or plans are signed, it may drop an objection. */
export function wantsOwner({ config }: Job, { cover: { span }, isOwed }: GatedChange): boolean {
  const hasObjections = requires(config, "validations") || requires(config, "intents");
  return span.gate === POLICY_APPROVAL && span.files.length > 0 && (isOwed || hasObjections);
}
