// Reviews of rules and plans from an entries file.

import { planDirOf } from "../../checks/intents/check.ts";
import { loadPlan } from "../../checks/intents/records/load.ts";
import { judgedPlans } from "../../checks/intents/revision.ts";
import { signedCritiqueSchema } from "../../checks/intents/signed_critiques.ts";
import { takeInventory } from "../../checks/validations/inventory.ts";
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
  const inventory = once(() => takeInventory(tip.side));
  const known = memoized((kind: RecordEntry["kind"]) => signedRecords(tip.subject.repository, kind, tip.side.cache));
  const plan = once(async () => (await loadPlan(tip.side.tree, planDirOf(tip.side.config), tip.side.cache)).plan);

  async function recordIn(given: RecordEntry): Promise<{ record: unknown } | Fault> {
    if (given.kind === "validation") return ruleRecordIn(given, tip, await inventory());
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
