// Where the records of a run with `--range` go: signed into the ledger, or unsigned into a file.

import { requireReviewerName } from "../../checks/verdicts/records/attest.ts";
import { reviewerOf } from "../../config/reviewer.ts";
import type { RecordEntry } from "../../ledger/record_entry.ts";
import { inTurn } from "../../runtime/in_turn.ts";
import { once } from "../../runtime/memoized.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { type ReviewerChoice, reviewerName, withFlags } from "../reviewer_choice.ts";
import type { Run } from "../run.ts";
import { openEntriesFile } from "./entries_file.ts";
import type { SpanChoice } from "./subject.ts";
import { type RangeTip, recordEntry, requireSigner, sealedRecord, titleOfRecord } from "./tip.ts";
import { type LedgerRun, UNSIGNED } from "./verdicts.ts";
import { addEntries } from "./write.ts";

export interface RecordRun extends Pick<LedgerRun, "entriesFile" | "keyOf"> {
  readonly choice: SpanChoice;
}

export interface Signing {
  readonly chosen: ReviewerChoice;
  /** Refuses a name or key that cannot be used, before a review is paid for. */
  prepare(): Promise<void>;
  add(said: Pick<RecordEntry, "kind" | "subject" | "record">): Promise<void>;
}

export function signingFor(run: Run, tip: RangeTip, { entriesFile, keyOf }: RecordRun): Signing {
  const { subject, judge, side } = tip;
  const keyFile = entriesFile === undefined ? keyOf(judge.config) : undefined;
  const settings = withFlags(run, reviewerOf(judge.config));
  const chosen = { settings, base: judge.commit, proposed: side.tree, isolated: true, keyFile };
  const unsigned = entriesFile === undefined ? null : openEntriesFile(entriesFile, run.printBrief !== null);
  const reviewer = (): string => requireReviewerName(reviewerName(chosen));
  const adding = inTurn();
  return {
    chosen,
    prepare: once(async () => {
      if (keyFile !== undefined) return await requireSigner(tip, reviewer(), keyFile);
      if (entriesFile === undefined) throw new Refusal(UNSIGNED);
    }),
    async add(said) {
      const entry = recordEntry(tip, { ...said, reviewer: reviewer() });
      if (keyFile !== undefined) {
        const sealed = await sealedRecord(tip, entry, keyFile);
        await adding(() => addEntries(subject.repository, [sealed], titleOfRecord(entry)));
      }
      unsigned?.add(entry);
    },
  };
}
