// `run verdicts` with a ledger: an entry for each gate of each change that is owed one.

import { gateNamed } from "../../checks/verdicts/demands.ts";
import { requireReviewerName } from "../../checks/verdicts/records/attest.ts";
import { countsOf, remarkLine } from "../../checks/verdicts/records/remarks.ts";
import type { Config } from "../../config/config.ts";
import { NO_POLICY, pastPolicy } from "../../config/past_policy.ts";
import { reviewerOf } from "../../config/reviewer.ts";
import type { Entry } from "../../ledger/entry.ts";
import { type Ledger, openLedger } from "../../ledger/ledger.ts";
import { writeRecord } from "../../runtime/files.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { shortId } from "../../text/wording.ts";
import { commitTree } from "../../tree/stored_tree.ts";
import { requireRepository } from "../../tree/workspace.ts";
import { verdictBriefs } from "../brief/brief.ts";
import { rubricOf } from "../brief/rubric.ts";
import { endingOf, reviewChange, roomFor, verdictQuestion } from "../change_review.ts";
import { ledgerProposal } from "../proposals.ts";
import { isBy, reviewerName, withFlags } from "../reviewer_choice.ts";
import { BLOCKED, PASSED, rehearsed, reviewing, type Run, worstOf } from "../run.ts";
import type { Owed } from "./owed.ts";
import { lastRound } from "./rounds.ts";
import { standingOf } from "./subject.ts";
import { renderEntries } from "./unsigned.ts";
import { addEntries, entryAbout, requireCounting, sealed, titleOfEntry } from "./write.ts";

export const UNSIGNED = "every entry is signed; pass --key FILE, or --entries FILE to have another job sign";

export interface LedgerRun {
  /** Where to write unsigned entries; without it they are signed and added. */
  readonly entriesFile: string | undefined;
  /** Whether the changes were named with `--range`. */
  readonly isolated: boolean;
  keyOf(config: Config): string | undefined;
}

export async function runLedgerVerdicts(
  run: Run,
  owed: readonly Owed[],
  { entriesFile, isolated, keyOf }: LedgerRun,
): Promise<number> {
  const { project } = run;
  const unsigned: Entry[] = [];
  const saveUnsigned = (): void => {
    if (entriesFile !== undefined && !run.printBrief) writeRecord(entriesFile, renderEntries(unsigned));
  };

  async function review(ledger: Ledger, { subject, gate }: Owed): Promise<number> {
    const { repository, span, judge } = subject;
    const label = owed.some((other) => other.subject.span.head !== span.head)
      ? `${gate.name} on ${shortId(span.head)}`
      : gate.name;
    const cover = await standingOf(ledger, subject, gate);
    if (cover.state === "blocked" || cover.state === "waived") {
      const details = cover.entries.flatMap(({ entry }) => entry.findings.map(remarkLine));
      run.progress.end(label, `already ${cover.state}, and not asked again`, details);
      return cover.state === "blocked" ? BLOCKED : PASSED;
    }
    const { config } = judge === null ? NO_POLICY : await pastPolicy(repository, judge);
    const asked = { ...gateNamed(config.verdicts.gates, gate.name), paths: gate.paths };
    const keyFile = entriesFile === undefined ? keyOf(config) : undefined;
    const proposed = commitTree(repository, repository.top, span.head);
    const chosen = {
      settings: withFlags(run, reviewerOf(config, asked)),
      base: judge,
      proposed,
      isolated,
      keyFile,
    };
    const rubric = await rubricOf(asked, judge === null ? [] : [commitTree(repository, repository.top, judge)]);
    if (cover.entries.some(({ entry }) => isBy(chosen, entry.reviewer) && entry.rubric === rubric.digest)) {
      run.progress.end(label, "already passed for this change");
      return PASSED;
    }
    const proposal = await ledgerProposal(subject, cover.span.files, (await lastRound(ledger, subject, gate))?.entry);
    const { briefs, unread } = await verdictBriefs(repository, asked, rubric, proposal, roomFor(asked, chosen));
    if (rehearsed(run, chosen, briefs.map((brief) => verdictQuestion(asked, brief)))) return PASSED;
    const name = requireReviewerName(reviewerName(chosen));
    if (keyFile === undefined && entriesFile === undefined) {
      throw new Refusal(UNSIGNED);
    }
    // A name or key that cannot be used is found out before the review is paid for.
    if (keyFile !== undefined) await requireCounting(subject, { kind: "verdict", reviewer: name }, keyFile);

    return reviewing(run, chosen, label, async (reviewer) => {
      const { findings, forgetParts } = await reviewChange(run, { repository, reviewer, gate: asked, keyFile }, briefs);
      const entry = await entryAbout(ledger, subject, gate, {
        kind: "verdict",
        reviewer: name,
        ...countsOf(findings),
        findings,
        rubric: rubric.digest,
        unread: [...unread],
      });
      if (keyFile !== undefined) {
        await addEntries(repository, [await sealed(subject, gate, entry, keyFile)], titleOfEntry(entry));
      }
      unsigned.push(entry);
      saveUnsigned();
      forgetParts();
      return endingOf(entry, findings, unread);
    });
  }

  saveUnsigned();
  const ledger = await openLedger(requireRepository(project, "run verdicts"), project.cache);
  const statuses = [];
  for (const one of owed) {
    statuses.push(await review(ledger, one));
    run.scratch.clear();
  }
  return worstOf(statuses);
}
