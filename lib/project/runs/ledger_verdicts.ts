// `run verdicts` with a ledger: an entry for each gate of each change that is owed one.

import { gateNamed } from "../../checks/verdicts/demands.ts";
import { renderCounts } from "../../checks/verdicts/message/grammar.ts";
import { requireReviewerName } from "../../checks/verdicts/records/attest.ts";
import { verdictBrief } from "../../checks/verdicts/records/brief.ts";
import { countsOf, remarkLine, remarksSchema } from "../../checks/verdicts/records/remarks.ts";
import type { Config } from "../../config/config.ts";
import { NO_POLICY, pastPolicy } from "../../config/past_policy.ts";
import { type Entry, isBlock } from "../../ledger/entry.ts";
import { type Ledger, openLedger, type SignedEntry } from "../../ledger/ledger.ts";
import { ask } from "../../reviewer/ask.ts";
import { writeAtomically } from "../../runtime/files.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { material } from "../../text/material.ts";
import { shortId } from "../../text/wording.ts";
import { commitTree } from "../../tree/stored_tree.ts";
import { requireRepository } from "../../tree/workspace.ts";
import type { Owed } from "../ledger/owed.ts";
import { lastRound } from "../ledger/rounds.ts";
import { standingOf } from "../ledger/subject.ts";
import { renderEntries } from "../ledger/unsigned.ts";
import { addEntries, entryAbout, requireCounting, sealed, titleOfEntry } from "../ledger/write.ts";
import { BLOCKED, PASSED, rehearsed, reviewing, type Run, worstOf } from "./run.ts";

export interface LedgerRun {
  /** Where to write unsigned entries; without it they are signed and added. */
  readonly entriesFile: string | undefined;
  keyOf(config: Config): string | undefined;
}

function lastRoundBlocks({ entry }: SignedEntry): string[] {
  const findings = entry.findings.map(remarkLine).join("\n");
  return findings === "" ? [] : [material("What the last round found", findings)];
}

export async function runLedgerVerdicts(
  run: Run,
  owed: readonly Owed[],
  { entriesFile, keyOf }: LedgerRun,
): Promise<number> {
  const { project } = run;
  const unsigned: Entry[] = [];
  const saveUnsigned = (): void => {
    if (entriesFile !== undefined && !run.printBrief) writeAtomically(entriesFile, renderEntries(unsigned));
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
    const last = await lastRound(ledger, subject, gate);
    const trees = judge === null ? [] : [commitTree(repository, repository.top, judge)];
    const change = { files: cover.span.files, merged: [] };
    const { brief, rubric } = await verdictBrief(repository, asked, change, trees, last ? lastRoundBlocks(last) : []);
    const question = {
      kind: "verdict",
      subject: gate.name,
      brief,
      schema: remarksSchema(asked.advisory),
      key: "findings",
    } as const;
    if (rehearsed(run, config, question)) return PASSED;
    const name = requireReviewerName(run.reviewer(config).name);
    if (cover.entries.some(({ entry }) => entry.reviewer === name && entry.rubric === rubric)) {
      run.progress.end(label, "already passed for this change");
      return PASSED;
    }
    const keyFile = entriesFile === undefined ? keyOf(config) : undefined;
    if (keyFile === undefined && entriesFile === undefined) {
      throw new Refusal("every entry is signed; pass --key FILE, or --entries FILE to have another job sign");
    }
    // A name or key that cannot be used is found out before the review is paid for.
    if (keyFile !== undefined) await requireCounting(subject, { kind: "verdict", reviewer: name }, keyFile);

    return reviewing(run, config, label, async (reviewer) => {
      const { answer: { findings } } = await ask(reviewer, question);
      const entry = await entryAbout(ledger, subject, gate, {
        kind: "verdict",
        reviewer: name,
        ...countsOf(findings),
        findings,
        rubric,
      });
      if (keyFile !== undefined) {
        await addEntries(repository, [await sealed(subject, gate, entry, keyFile)], titleOfEntry(entry));
      }
      unsigned.push(entry);
      saveUnsigned();
      const outcome = `${isBlock(entry) ? "blocked" : "passed"}, ${renderCounts(entry)}`;
      return { status: isBlock(entry) ? BLOCKED : PASSED, outcome, details: findings.map(remarkLine) };
    });
  }

  saveUnsigned();
  const ledger = await openLedger(requireRepository(project, "run verdicts"), project.cache);
  const statuses = [];
  for (const one of owed) statuses.push(await review(ledger, one));
  return worstOf(statuses);
}
