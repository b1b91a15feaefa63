// `ledger add`: signs what the job that has the reviewer found.

import { ledgerOfBranch } from "../../checks/verdicts/ledger/branch_ledger.ts";
import { requireCommit } from "../../git/refs.ts";
import { type Ledger, openLedger } from "../../ledger/ledger.ts";
import type { RecordEntry } from "../../ledger/record_entry.ts";
import { Project } from "../../project/project.ts";
import { HeadIsGone } from "../../project/scope/head_is_gone.ts";
import { once } from "../../runtime/memoized.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { requireRepository } from "../../tree/workspace.ts";
import type { Unsigned, UnsignedEntry } from "./entries_file.ts";
import { ledgerRange } from "./owed.ts";
import { NO_LEDGER, scopeOfChoice, type SpanChoice } from "./subject.ts";
import { type RangeTip, sealedRecord, tipFor, titleOfRecord } from "./tip.ts";
import { fingerprintOfKey } from "./trial.ts";
import { recordChecker } from "./unsigned_records.ts";
import {
  blockOfLostHead,
  type Checked,
  requireReview,
  type VerdictChecker,
  verdictChecker,
} from "./unsigned_verdicts.ts";
import { addEntries, type Sealed, sealed, titleOfEntry } from "./write.ts";

export interface Added {
  readonly added: readonly Unsigned[];
  /** Those that are not about the range: an earlier run left them in the file, or a force push took their commits. */
  readonly left: readonly Unsigned[];
  /** As it was understood. Null where its head is gone. */
  readonly range: string | null;
}

interface Checkers {
  readonly verdict: VerdictChecker;
  /** Null where the request's head is gone. */
  readonly tip: (() => Promise<RangeTip>) | null;
  readonly range: string;
}

async function checkersFor(project: Project, choice: SpanChoice, key: string): Promise<Checkers> {
  try {
    const range = await ledgerRange(project, choice);
    const checker = once(() => verdictChecker(range, key));
    const tip = once(() => tipFor(project, choice));
    return { verdict: async (given) => (await checker())(given), tip, range: range.within.range.text };
  } catch (error) {
    if (!(error instanceof HeadIsGone)) throw error;
    const { base, request, branch } = error.found;
    const scope = await scopeOfChoice(project, { range: base, target: choice.target ?? branch, root: choice.root });
    const { repository } = scope.within;
    const opened = await ledgerOfBranch(scope, scope.within, await requireCommit(repository, base), null);
    if (!opened) throw new Refusal(NO_LEDGER);
    return {
      verdict: (given) => blockOfLostHead(repository, opened.history, request, given, key),
      tip: null,
      range: "",
    };
  }
}

/** Whether this very review has been signed. */
export async function hasEntry(ledger: Ledger, { entry, bucket }: Checked): Promise<boolean> {
  return (await ledger.inBucket(bucket)).some(({ entry: { exact, time, reviewer } }) =>
    exact === entry.exact && time === entry.time && reviewer === entry.reviewer
  );
}

/** Signs and adds all of the entries that are about the range, or none. */
export async function addUnsigned(
  project: Project,
  given: readonly Unsigned[],
  choice: SpanChoice,
  keyFile: string,
): Promise<Added> {
  const repository = requireRepository(project, "--range");
  const { verdict, tip, range } = await checkersFor(project, choice, await fingerprintOfKey(repository, keyFile));
  const checkedRecord = tip && once(async () => recordChecker(await tip()));
  const ledger = await openLedger(repository, project.cache);
  const isThere = (checked: Checked): Promise<boolean> => hasEntry(ledger, checked);
  const [added, left, files]: [Unsigned[], Unsigned[], Sealed[]] = [[], [], []];

  async function signRecord(record: RecordEntry): Promise<void> {
    if (!tip || !checkedRecord || record.head !== (await tip()).subject.span.head) return void left.push(record);
    const entry = await (await checkedRecord())(record);
    if (!entry) return;
    files.push(await sealedRecord(await tip(), entry, keyFile));
    added.push(entry);
  }

  async function signVerdict(unsigned: UnsignedEntry): Promise<void> {
    requireReview(unsigned);
    const { bucket } = unsigned;
    if (bucket !== undefined && await isThere({ entry: unsigned, bucket })) return;
    const checked = await verdict(unsigned);
    if (!checked) return void left.push(unsigned);
    if (checked === "known" || await isThere(checked)) return;
    files.push(await sealed(repository, checked.bucket, checked.entry, keyFile));
    added.push(checked.entry);
  }

  for (const one of given) await ("record" in one ? signRecord(one) : signVerdict(one));
  const [first] = added;
  if (first) {
    const title = "record" in first ? titleOfRecord(first) : titleOfEntry(first);
    await addEntries(repository, files, added.length > 1 ? `Record ${added.length} reviews` : title);
  }
  return { added, left, range: tip && range };
}
