// The signed review of a rule: made from a reviewer's answer, or checked against the tip before it is signed.

import { watchAgain } from "../../checks/validations/freshness/freshness.ts";
import type { Inventory } from "../../checks/validations/inventory.ts";
import { filesOf, inputOf } from "../../checks/validations/records/capture.ts";
import type { Answer, Input } from "../../checks/validations/records/formats.ts";
import { signedValidationSchema } from "../../checks/validations/signed_reviews.ts";
import type { Subject } from "../../checks/validations/watch/subjects.ts";
import { termsUnder, type Watch, watchOf } from "../../checks/validations/watch/watch.ts";
import type { RecordEntry } from "../../ledger/record_entry.ts";
import type { Fault } from "../../text/encoding.ts";
import { parseShape } from "../../text/shape.ts";
import { distinct, namedIn, outputOf, recordedAs, wantedSubject } from "../rules/wanted.ts";
import type { RangeTip } from "./tip.ts";

async function inputAt(inventory: Inventory, watch: Watch): Promise<Input> {
  const blobs = new Map<string, string>();
  for (const path of filesOf(watch)) {
    const blob = await inventory.tree.versionOf?.(path);
    if (blob) blobs.set(path, blob);
  }
  return inputOf(watch, inventory, blobs);
}

export async function answeredRule(
  tip: RangeTip,
  { anchor, watched, terms }: Watch,
  answer: Answer,
  inventory: Inventory,
) {
  const bounds = { inventory, recordsDir: tip.side.config.validations.dir, checkout: null };
  const named: Subject[] = watched.filter((one) => one.named);
  for (const one of namedIn(answer)) named.push(await wantedSubject(one, terms.compare, bounds));
  const watch = await watchOf(anchor, distinct(named, anchor), terms, inventory);
  return {
    record: { input: await inputAt(inventory, watch), output: outputOf(answer) },
    ...recordedAs(watch, answer),
  };
}

/** Only the answer and what it named are taken from the entry; the rest is worked out again. */
export async function ruleRecordIn(
  given: RecordEntry,
  tip: RangeTip,
  inventory: Inventory,
): Promise<{ record: unknown } | Fault> {
  const parsed = parseShape(signedValidationSchema, given.record);
  if ("fault" in parsed) return { fault: `is not well formed: ${parsed.fault}` };
  const { input, output } = parsed.value;
  const anchor = inventory.anchors.get(given.subject);
  const { compare, reach } = termsUnder(tip.judge.config.validations);
  const watch = anchor && await watchAgain({ ...input, compare, reach }, anchor, inventory);
  if (watch?.digest !== input.digest) return { fault: "is not a review of that rule as the tip has it" };
  return { record: { input: await inputAt(inventory, watch), output } };
}
