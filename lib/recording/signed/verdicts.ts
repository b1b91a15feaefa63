// `run verdicts` with a ledger: an entry for each gate of each change that is owed one.

import { gateNamed } from "../../checks/verdicts/demands.ts";
import { whyMissing } from "../../checks/verdicts/ledger/ledger_rules.ts";
import { requireReviewerName } from "../../checks/verdicts/records/attest.ts";
import { countsOf, remarkLine } from "../../checks/verdicts/records/remarks.ts";
import type { Config } from "../../config/config.ts";
import { NO_POLICY, pastPolicy } from "../../config/past_policy.ts";
import { reviewerOf } from "../../config/reviewer.ts";
import { laterBlock } from "../../coverage/cover.ts";
import type { Entry, EntryFinding } from "../../coverage/entries.ts";
import { exactOf } from "../../ledger/answers.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { shortId } from "../../text/wording.ts";
import { commitTree } from "../../tree/stored_tree.ts";
import { verdictBriefs } from "../brief/brief.ts";
import { rubricOf } from "../brief/rubric.ts";
import { endingOf, reviewChange, roomFor, verdictQuestion } from "../change_review.ts";
import { ledgerProposal } from "../proposals.ts";
import { isBy, reviewerName, withFlags } from "../reviewer_choice.ts";
import { BLOCKED, type Ending, PASSED, rehearsed, reviewing, type Run, worstOf } from "../run.ts";
import { openEntriesFile, type Unsigned } from "./entries_file.ts";
import { judgingCommit } from "./judge.ts";
import { bucketFor, entryAbout, type EntryContent, lastRound, NOTHING_FOUND } from "./new_entry.ts";
import type { GatedChange } from "./subject.ts";
import { fingerprintOfKey, tried } from "./trial.ts";
import { addEntries, sealed, titleOfEntry } from "./write.ts";

export const UNSIGNED = "every entry is signed; pass --key FILE, or --entries FILE to have another job sign";

export interface LedgerRun {
  /** Where to write unsigned entries; without it they are signed and added. */
  readonly entriesFile: string | undefined;
  /** Whether the changes were named with `--range`. */
  readonly isolated: boolean;
  keyOf(config: Config): string | undefined;
}

/** Why the reviewer is not asked about this change; null if it is. */
function alreadyReviewed(
  { cover }: GatedChange,
  unsigned: readonly Unsigned[],
  isSame: (entry: Entry) => boolean,
): Ending | null {
  const { state, span: { gate, files, base, head }, entries, open, standing } = cover;
  const exact = exactOf(gate.name, files);
  const waiting = unsigned.flatMap((entry) => "record" in entry || entry.exact !== exact ? [] : [entry]);
  const notAsked = (status: number, what: string, findings: readonly EntryFinding[]): Ending => (
    { status, outcome: `already ${what}, and not asked again`, details: findings.map(remarkLine) }
  );
  const said = entries.flatMap(({ entry }) => entry.findings);
  if (state === "waived") return notAsked(PASSED, state, said);
  // A finding that was only copied from another round is no review of this change.
  const own = new Set(entries.map(({ id }) => id));
  const isBlocked = open.some(({ entry }) => own.has(entry)) || cover.trailers.some(({ major }) => major > 0);
  if (isBlocked) return notAsked(BLOCKED, "blocked", said);
  const later = laterBlock(cover);
  if (later) return notAsked(BLOCKED, "blocked in another request", later.entry.findings);
  const block = waiting.find(({ major }) => major > 0);
  if (block) return notAsked(BLOCKED, "blocked in the entries file", block.findings);

  const isWaiting = waiting.some((entry) => entry.base === base && entry.head === head && isSame(entry));
  if (isWaiting) return { status: PASSED, outcome: "already passed in the entries file" };
  const others = [...open, ...standing];
  if (others.some(({ by }) => by === "model") || !entries.some(({ entry }) => isSame(entry))) return null;
  if (state === "blocked") {
    return { status: BLOCKED, outcome: "already passed, but a person's block stands", details: others.map(remarkLine) };
  }
  const details = state === "missing" ? [`it is not green yet: ${whyMissing(cover)}`] : [];
  return { status: PASSED, outcome: "already passed for this change", details };
}

export async function runLedgerVerdicts(
  run: Run,
  owed: readonly GatedChange[],
  { entriesFile, isolated, keyOf }: LedgerRun,
): Promise<number> {
  const unsigned = entriesFile === undefined ? null : openEntriesFile(entriesFile, run.printBrief !== null);

  async function review(gated: GatedChange): Promise<number> {
    const { subject, cover: { span: { gate, files } } } = gated;
    const { within: { repository }, span } = subject;
    const label = owed.some((other) => other.subject.span.head !== span.head)
      ? `${gate.name} on ${shortId(span.head)}`
      : gate.name;
    const end = ({ status, outcome, details }: Ending): number => {
      run.progress.end(label, outcome, details);
      return status;
    };
    const judge = await judgingCommit(subject.within, span);
    const { config } = judge === null ? NO_POLICY : await pastPolicy(repository, judge);
    const asked = { ...gateNamed(config.verdicts.gates, gate.name), paths: [...gate.paths] };
    const keyFile = unsigned ? undefined : keyOf(config);
    const proposed = commitTree(repository, repository.top, span.head);
    const chosen = { settings: withFlags(run, reviewerOf(config, asked)), base: judge, proposed, isolated, keyFile };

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
      if (keyFile !== undefined) {
        await addEntries(repository, [await sealed(repository, bucket, entry, keyFile)], titleOfEntry(entry));
      }
      unsigned?.add({ ...entry, bucket });
      return entry;
    }

    if (files.length === 0) {
      if (run.printBrief) return PASSED;
      await record(await signerOf("undoing"));
      return end({ status: PASSED, outcome: "the request takes back all that an earlier round saw; that is recorded" });
    }
    const rubric = await rubricOf(asked, judge === null ? [] : [commitTree(repository, repository.top, judge)]);
    const isSame = (entry: Entry): boolean => isBy(chosen, entry.reviewer) && entry.rubric === rubric.digest;
    const already = alreadyReviewed(gated, unsigned?.earlier ?? [], isSame);
    if (already) return end(already);
    const proposal = await ledgerProposal(subject, files, judge, lastRound(gated)?.entry);
    const { briefs, unread } = await verdictBriefs(repository, asked, rubric, proposal, roomFor(asked, chosen));
    if (rehearsed(run, chosen, briefs.map((brief) => verdictQuestion(asked, brief)))) return PASSED;
    const signer = await signerOf("verdict");

    return reviewing(run, chosen, label, async (reviewer) => {
      const { findings, forgetParts } = await reviewChange(run, { repository, reviewer, gate: asked, keyFile }, briefs);
      const entry = await record({
        ...signer,
        ...countsOf(findings),
        findings,
        rubric: rubric.digest,
        unread: [...unread],
      });
      forgetParts();
      return endingOf(entry, findings, unread);
    });
  }

  const statuses = [];
  for (const gated of owed) {
    statuses.push(await review(gated));
    run.scratch.clear();
  }
  return worstOf(statuses);
}
