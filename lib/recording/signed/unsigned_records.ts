// Reviews of rules and plans from an entries file.

import { planDirOf } from "../../checks/intents/check.ts";
import { loadPlan } from "../../checks/intents/records/load.ts";
import { judgedPlans } from "../../checks/intents/revision.ts";
import { signedCritiqueSchema } from "../../checks/intents/signed_critiques.ts";
import { takeInventory } from "../../checks/validations/inventory.ts";
import { isAncestor } from "../../git/history/ancestry.ts";
import type { RecordEntry } from "../../ledger/record_entry.ts";
import { signedRecords } from "../../ledger/signed_records.ts";
import { memoized, once } from "../../runtime/memoized.ts";
import { Refusal } from "../../runtime/refusal.ts";
import type { Fault } from "../../text/encoding.ts";
import { parseShape } from "../../text/shape.ts";
import { clipped } from "../../text/wording.ts";
import { ruleRecordIn } from "./rule_entries.ts";
import { type RangeTip, recordEntry } from "./tip.ts";

/** Only the review is taken from the file. It gives null for one that the ledger has already. */
export function recordChecker(tip: RangeTip): (given: RecordEntry) => Promise<RecordEntry | null> {
  const inventory = memoized(async (target: string | null) => takeInventory(await tip.mergedWith(target)));
  const known = memoized((kind: RecordEntry["kind"]) => signedRecords(tip.subject.repository, kind, tip.side.cache));
  const plan = once(async () => (await loadPlan(tip.side.tree, planDirOf(tip.side.config), tip.side.cache)).plan);

  /** The target may have moved on since the review. Then the record is signed, and is stale. */
  async function ruleIn(given: RecordEntry): Promise<{ record: unknown } | Fault> {
    const { repository, span: { base } } = tip.subject;
    let found = await ruleRecordIn(given, tip, await inventory(base));
    const earlier = given.base && await repository.commitOf(given.base);
    const wasTarget = earlier && base !== null && await isAncestor(repository, earlier, base);
    for (const target of wasTarget ? [earlier, null] : [null]) {
      if ("fault" in found) found = await ruleRecordIn(given, tip, await inventory(target));
    }
    return found;
  }

  async function recordIn(given: RecordEntry): Promise<{ record: unknown } | Fault> {
    if (given.kind === "validation") return ruleIn(given);
    const parsed = parseShape(signedCritiqueSchema, given.record);
    if ("fault" in parsed) return { fault: `is not well formed: ${parsed.fault}` };
    const intent = (await plan()).intents.get(given.subject);
    const isOfTip = intent && JSON.stringify(judgedPlans(await plan())(intent)) === JSON.stringify(parsed.value.plan);
    return isOfTip ? { record: parsed.value } : { fault: "is not a critique of that plan as the tip has it" };
  }

  return async (given) => {
    const found = await recordIn(given);
    if ("fault" in found) {
      throw new Refusal(`the entry for ${clipped(given.subject)} ${found.fault}; nothing was added`);
    }
    const isThere = (await known(given.kind)).records.some(({ entry }) =>
      entry.subject === given.subject && entry.time === given.time && entry.reviewer === given.reviewer
    );
    return isThere ? null : recordEntry(tip, { ...given, record: found.record }, given.time);
  };
}
