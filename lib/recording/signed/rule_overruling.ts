// An owner sets aside the edits that a reviewer requested for a rule. That lasts until the rule or its code changes.

import type * as z from "zod/mini";
import { signedOnly } from "../../checks/signed_only.ts";
import { takeInventory } from "../../checks/validations/inventory.ts";
import { type overrulingSchema, signedValidations } from "../../checks/validations/signed_reviews.ts";
import { fingerprintOfKey, WouldNotCount } from "./trial.ts";
import { type RangeTip, recordEntry, sealedRecord } from "./tip.ts";
import { addEntries } from "./write.ts";

export interface RuleOverruling extends Omit<z.output<typeof overrulingSchema>, "overrules"> {
  /** In any letter case. */
  readonly rule: string;
  /** The owner, or the witness. */
  readonly signer: string;
  readonly keyFile: string;
  /** When it was said. It cannot mean an objection that was made later. */
  readonly at: number;
}

/** Gives the rule's id and the entry's file. Null where the rule has no such objection. */
export async function overruleObjection(tip: RangeTip, { rule, signer, keyFile, at, reason, witness }: RuleOverruling) {
  const signed = await signedOnly("validations", tip.governance, tip.side.cache);
  if (!signed) return null;
  const inventory = await takeInventory(tip.side);
  const anchor = [...inventory.anchors.values()].find(({ id }) => id.toLowerCase() === rule.toLowerCase());
  const objections = anchor ? await signedValidations(signed, tip.side, inventory).objectionsTo(anchor) : [];
  const overrules = objections.filter(({ entry }) => Date.parse(entry.time) <= at).map(({ file }) => file);
  if (!anchor || overrules.length === 0) return null;

  const record = { overrules, reason, witness };
  const entry = recordEntry(tip, { kind: "validation", subject: anchor.id, reviewer: signer, record });
  const sealed = await sealedRecord(tip, entry, keyFile);
  const key = await fingerprintOfKey(signed.repository, keyFile);
  if (!signed.isOwners({ entry, key, file: sealed.file, removed: false }, witness?.account)) {
    throw new WouldNotCount("only one of ledger.owners can overrule a reviewer");
  }
  await addEntries(signed.repository, [sealed], `Overrule the objection to ${anchor.id}`);
  return { id: anchor.id, file: sealed.file };
}
