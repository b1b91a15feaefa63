// `run verdicts` with a ledger: an entry for each gate of each change that is owed one.

import { requireReviewerName } from "../../checks/verdicts/records/attest.ts";
import { countsOf } from "../../checks/verdicts/records/remarks.ts";
import type { Config } from "../../config/config.ts";
import { type Entry, nameOfFinding } from "../../coverage/entries.ts";
import { versionOf } from "../../coverage/gates.ts";
import { exactOf } from "../../ledger/answers.ts";
import { forgetFailure, keepFailure } from "../../ledger/failed_reviews.ts";
import { CouldNotReview, ReviewerDown } from "../../reviewer/failures.ts";
import { memoized } from "../../runtime/memoized.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { listed, shortId } from "../../text/wording.ts";
import { verdictBriefs } from "../brief/brief.ts";
import { changedLines } from "../brief/changed_lines.ts";
import { endingOf, reviewChange, roomFor, withCost } from "../change_review.ts";
import { isBy, reviewerName } from "../reviewer_choice.ts";
import { BLOCKED, type Ending, PASSED, rehearsed, reviewing, type Run, worstOf } from "../run.ts";
import { verdictQuestion } from "../verdict_question.ts";
import { alreadyReviewed, canPass } from "./already_reviewed.ts";
import { openEntriesFile } from "./entries_file.ts";
import { newIds, numbered } from "./finding_ids.ts";
import { gateReviewOf } from "./gate_review.ts";
import { bucketFor, entryAbout, type EntryContent, NOTHING_FOUND } from "./new_entry.ts";
import { openToModel } from "./story.ts";
import { type GatedChange, gatesOfChange, type NamedChange } from "./subject.ts";
import { fingerprintOfKey, tried } from "./trial.ts";
import { addEntry } from "./write.ts";

export const UNSIGNED = "every entry is signed; pass --key FILE, or --entries FILE to have another job sign";

export interface LedgerRun {
  /** Where to write unsigned entries; without it they are signed and added. */
  readonly entriesFile: string | undefined;
  /** Whether the changes were named with `--range`. */
  readonly isolated: boolean;
  keyOf(config: Config): string | undefined;
  /** In CI, a change that an owner has waived must not fail for want of a review. */
  readonly isAuto: boolean;
}

export async function runLedgerVerdicts(run: Run, owed: readonly GatedChange[], options: LedgerRun): Promise<number> {
  const { entriesFile, isolated, isAuto } = options;
  const unsigned = entriesFile === undefined ? null : openEntriesFile(entriesFile, run.printBrief !== null);
  const keyOf = (config: Config): string | undefined => unsigned ? undefined : options.keyOf(config);
  const idsFor = memoized(async (subject: NamedChange) => newIds(await gatesOfChange(subject), unsigned?.earlier));

  async function review(gated: GatedChange): Promise<number> {
    const { subject, cover } = gated;
    const { within: { repository }, span } = subject;
    const { gate, chosen, trees, ...shown } = await gateReviewOf(run, gated, { isolated, keyOf });
    const { keyFile } = chosen;
    const exact = exactOf(gate.name, cover.span.files);
    const label = owed.some((other) => other.subject.span.head !== span.head)
      ? `${gate.name} on ${shortId(span.head)}`
      : gate.name;
    const end = ({ status, outcome, details }: Ending): number => {
      run.progress.end(label, outcome, details);
      return status;
    };

    /** A name or key that cannot be used is found out before the review is paid for. */
    async function signerOf(kind: Entry["kind"]): Promise<EntryContent> {
      const content = {
        kind,
        by: "model",
        reviewer: requireReviewerName(reviewerName(chosen)),
        ...NOTHING_FOUND,
      } as const;
      if (keyFile === undefined && !unsigned) throw new Refusal(UNSIGNED);
      if (keyFile !== undefined) {
        await tried(gated, await entryAbout(gated, content), await fingerprintOfKey(repository, keyFile));
      }
      return content;
    }

    async function record(content: EntryContent): Promise<Entry> {
      const [entry, bucket] = [await entryAbout(gated, content), bucketFor(gated)];
      if (keyFile !== undefined) await addEntry(repository, bucket, entry, keyFile);
      unsigned?.add({ ...entry, bucket });
      forgetFailure(repository, exact);
      return entry;
    }

    function keepingWhy(error: unknown): never {
      if (!(error instanceof ReviewerDown || error instanceof CouldNotReview)) throw error;
      const failed = { exact, is_down: error instanceof ReviewerDown, reason: error.message };
      keepFailure(repository, failed);
      unsigned?.addFailure(failed);
      if (failed.is_down && cover.state !== "waived") {
        error.message += "; an owner can waive a hotfix, and `countersign check` prints the command";
      }
      throw error;
    }

    if (cover.span.files.length === 0) {
      if (run.printBrief) return PASSED;
      await record(await signerOf("undoing"));
      return end({
        status: PASSED,
        outcome: "the request undoes everything that was reviewed earlier; that is now recorded",
      });
    }
    const rubric = await shown.rubric();
    const isSame = (entry: Entry): boolean =>
      isBy(chosen, entry.reviewer) && !entry.incomplete && entry.rubric === rubric.digest;
    const already = alreadyReviewed(gated, unsigned?.earlier ?? [], isSame);
    if (already) return end(already);
    const hasProgram = Boolean(chosen.settings.agent ?? chosen.settings.command);
    if (hasProgram ? !canPass(gated, reviewerName(chosen)) : cover.state === "waived") {
      const why = hasProgram ? `only ${listed(cover.span.gate.reviewers)} can pass it` : "it is waived";
      return end({ status: PASSED, outcome: `not asked, since ${why}` });
    }
    const proposal = await shown.proposal();
    const briefsIn = (room: number) => verdictBriefs(repository, gate, rubric, proposal, room);
    const parts = await briefsIn(roomFor(gate, chosen));
    if (rehearsed(run, chosen, parts.briefs.map((brief) => verdictQuestion(gate, brief)))) return PASSED;
    const signer = await signerOf("verdict");

    const status = await reviewing(run, chosen, label, async (reviewer) => {
      const open = openToModel(gated);
      const needsEarlier = reviewer.agent !== null && versionOf(cover.span) > 1;
      const expected = { trees, open: open.map(({ id }) => id), needsEarlier };
      const said = await reviewChange(run, { repository, reviewer, gate, keyFile, expected, briefsIn }, parts).catch(
        keepingWhy,
      );
      const findings = numbered(gated, said, changedLines(proposal.diffs), await idsFor(subject));
      const { unread, incomplete, usage, brief } = said;
      const fixed = open.filter(({ id }) => !said.open.includes(id)).map(nameOfFinding);
      const entry = await record({
        ...signer,
        ...countsOf(findings),
        findings,
        fixed,
        rubric: rubric.digest,
        unread,
        incomplete,
        usage,
        brief,
      });
      said.forgetParts();
      return withCost(endingOf(entry, findings, unread, entry.standing?.filter(({ by }) => by === "model")), usage);
    });
    return cover.state === "waived" && (status === BLOCKED || isAuto) ? PASSED : status;
  }

  const statuses = [];
  for (const gated of owed) {
    statuses.push(await review(gated));
    run.scratch.clear();
  }
  return worstOf(statuses);
}
