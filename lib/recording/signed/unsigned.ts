// Entries on their way from the job that has the reviewer to the job that has the key.

import * as z from "zod/mini";
import { planDirOf } from "../../checks/intents/check.ts";
import { loadPlan } from "../../checks/intents/records/load.ts";
import { judgedPlans } from "../../checks/intents/revision.ts";
import { signedCritiqueSchema } from "../../checks/intents/signed_critiques.ts";
import { takeInventory } from "../../checks/validations/inventory.ts";
import { cutTo, exactOf } from "../../checks/verdicts/ledger/cover.ts";
import { renderCounts } from "../../checks/verdicts/message/grammar.ts";
import { countsOf } from "../../checks/verdicts/records/remarks.ts";
import { isAncestor } from "../../git/history/ancestry.ts";
import { requestSpan } from "../../git/history/spans.ts";
import { bucketOf } from "../../ledger/bucket.ts";
import { type Entry, entrySchema } from "../../ledger/entry.ts";
import { type Ledger, openLedger } from "../../ledger/ledger.ts";
import { type RecordEntry, recordEntrySchema } from "../../ledger/record_entry.ts";
import { signedRecords } from "../../ledger/signed_records.ts";
import { Project } from "../../project/project.ts";
import { isOnAny } from "../../project/scope/landed.ts";
import { memoized, once } from "../../runtime/memoized.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { decodeText, type Fault } from "../../text/encoding.ts";
import { parseJson, prettyJson } from "../../text/json.ts";
import { parseShape } from "../../text/shape.ts";
import { clipped } from "../../text/wording.ts";
import { type LedgerRange, ledgerRange, owedBy } from "./owed.ts";
import { ruleRecordIn } from "./rule_entries.ts";
import { type SpanChoice, subjectFor } from "./subject.ts";
import { type RangeTip, recordEntry, sealedRecord, tipFor, titleOfRecord } from "./tip.ts";
import { addEntries, entryAbout, type Sealed, sealed, titleOfEntry } from "./write.ts";

const FORMAT = "countersign.entries/v1";

const entriesSchema = z.object({
  format: z.literal(FORMAT),
  entries: z.array(z.discriminatedUnion("kind", [entrySchema, recordEntrySchema])),
});

export type Unsigned = Entry | RecordEntry;

export const renderEntries = (entries: readonly Unsigned[]): string => prettyJson({ format: FORMAT, entries });

export function parseEntries(bytes: Uint8Array): Unsigned[] | Fault {
  const text = decodeText(bytes);
  const json = typeof text === "string" ? parseJson(text) : text;
  const parsed = "fault" in json ? json : parseShape(entriesSchema, json.value);
  return "fault" in parsed ? parsed : parsed.value.entries;
}

async function isInRange({ within }: LedgerRange, { base, head }: Entry): Promise<boolean> {
  const { repository, range, log } = within;
  if (base !== null && !await repository.commitOf(base)) return false;
  // The target may have moved on since the review.
  if (await within.isRequest()) {
    return head === range.tips[0] && base !== null && isOnAny(repository, base, range.excluded);
  }
  const commits = new Set((await log.read()).map(({ id }) => id));
  if (base === null || !commits.has(head)) return false;
  return (commits.has(base) || await isOnAny(repository, base, range.excluded)) && isAncestor(repository, base, head);
}

/** The file comes from a job that ran an agent. Only the review in it is taken; the rest is worked out again. */
async function checked(range: LedgerRange, ledger: Ledger, given: Entry) {
  const refuse = (reason: string): never => {
    throw new Refusal(`the entry for ${clipped(given.gate)} ${reason}; nothing was added`);
  };
  if (given.kind !== "verdict") refuse("is a waiver or an approval of policy, which only an owner can make");
  if (renderCounts(countsOf(given.findings)) !== renderCounts(given)) {
    refuse("has counts that are not those of its findings");
  }
  if (given.base === null || !await isInRange(range, given)) return refuse(`is not about ${range.within.range.text}`);
  const { repository, range: { base: target }, request } = range.within;
  const span = await requestSpan(repository, given.base, given.head);
  const subject = await subjectFor(repository, span, await range.within.isRequest() ? target : span.base, request);
  const owed = owedBy(subject, []).find(({ gate }) =>
    gate.name === given.gate && exactOf(gate, cutTo(gate, span)) === given.exact
  );
  if (!owed) return refuse("is for no gate of the policy, or for another change");
  const { reviewer, major, moderate, minor, findings, rubric, unread, time } = given;
  const entry = await entryAbout(ledger, subject, owed.gate, {
    kind: "verdict",
    reviewer,
    major,
    moderate,
    minor,
    findings,
    rubric,
    unread,
    time,
  });
  if (entry.patch !== given.patch) refuse("is for another change");
  const isThere = (await ledger.inBucket(bucketOf(given.gate, cutTo(owed.gate, span).files))).some((signed) =>
    signed.entry.exact === entry.exact && signed.entry.time === time && signed.entry.reviewer === reviewer
  );
  return isThere ? null : { ...owed, entry };
}

/** The same for a record. It gives null for one that the ledger has already. */
function recordChecker(tip: RangeTip): (given: RecordEntry) => Promise<RecordEntry | null> {
  const inventory = once(() => takeInventory(tip.side));
  const known = memoized((kind: RecordEntry["kind"]) => signedRecords(tip.subject.repository, kind, tip.side.cache));
  const plan = once(async () => (await loadPlan(tip.side.tree, planDirOf(tip.side.config), tip.side.cache)).plan);

  async function recordIn(given: RecordEntry): Promise<{ record: unknown } | Fault> {
    if (given.head !== tip.subject.span.head) return { fault: "is not about the tip of the range" };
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
    const isThere = (await known(given.kind)).records.some(({ entry, removed }) =>
      !removed && entry.subject === given.subject && entry.time === given.time && entry.reviewer === given.reviewer
    );
    return isThere ? null : recordEntry(tip, { ...given, record: found.record }, given.time);
  };
}

/** Signs and adds all of the entries, or none. Returns the new ones. */
export async function addUnsigned(
  project: Project,
  given: readonly Unsigned[],
  choice: SpanChoice,
  keyFile: string,
): Promise<Unsigned[]> {
  const range = await ledgerRange(project, choice);
  const { repository } = range.within;
  const ledger = await openLedger(repository, project.cache);
  const added: Unsigned[] = [];
  const files: Sealed[] = [];
  const tip = once(() => tipFor(project, choice));
  const checkedRecord = once(async () => recordChecker(await tip()));
  for (const one of given) {
    if ("record" in one) {
      const entry = await (await checkedRecord())(one);
      if (entry) files.push(await sealedRecord(await tip(), entry, keyFile));
      if (entry) added.push(entry);
      continue;
    }
    const found = await checked(range, ledger, one);
    if (!found) continue;
    files.push(await sealed(found.subject, found.gate, found.entry, keyFile));
    added.push(found.entry);
  }
  const [first] = added;
  if (first) {
    const title = "record" in first ? titleOfRecord(first) : titleOfEntry(first);
    await addEntries(repository, files, added.length > 1 ? `Record ${added.length} reviews` : title);
  }
  return added;
}
