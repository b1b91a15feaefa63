// A reviewer's findings on one change, from one brief or from each of its parts.

import { type Counts, renderCounts } from "../checks/verdicts/message/grammar.ts";
import { type Remark, remarkLine, remarksSchema } from "../checks/verdicts/records/remarks.ts";
import type { Gate } from "../config/config.ts";
import type { Repository } from "../git/repository.ts";
import { ask, type Question, roomIn } from "../reviewer/ask.ts";
import type { Reviewer } from "../reviewer/reviewer.ts";
import { Refusal } from "../runtime/refusal.ts";
import { eachAtOnce } from "../runtime/workers.ts";
import { listed } from "../text/wording.ts";
import { keptParts } from "./kept_parts.ts";
import type { ReviewerChoice } from "./reviewer_choice.ts";
import { BLOCKED, type Ending, PASSED, type Run } from "./run.ts";

export interface ChangeReview {
  readonly findings: Remark[];
  readonly transcript: string | null;
  /** To be called once the verdict is recorded. */
  forgetParts(): void;
}

export const verdictQuestion = (gate: Gate, brief: string): Question<{ findings: Remark[] }> => ({
  kind: "verdict",
  subject: gate.name,
  brief,
  schema: remarksSchema(gate.advisory),
  key: "findings",
});

export const roomFor = (gate: Gate, { settings }: ReviewerChoice): number =>
  roomIn(settings.max_brief_bytes, remarksSchema(gate.advisory));

export interface GateReviewer {
  readonly repository: Repository;
  readonly reviewer: Reviewer;
  readonly gate: Gate;
  readonly keyFile: string | undefined;
}

export async function reviewChange(run: Run, asked: GateReviewer, briefs: readonly string[]): Promise<ChangeReview> {
  const { repository, reviewer, gate, keyFile } = asked;
  const [only = "", another] = briefs;
  if (another === undefined) {
    const { answer: { findings }, transcript } = await ask(reviewer, verdictQuestion(gate, only));
    return { findings, transcript, forgetParts() {} };
  }

  const kept = keptParts(repository, reviewer.identity, keyFile);
  const found: Remark[][] = [];
  const failures: string[] = [];
  await eachAtOnce([...briefs.entries()], run.jobs, async ([index, brief]) => {
    const part = `part ${index + 1} of ${briefs.length}`;
    const earlier = await kept.read(brief);
    if (earlier) found[index] = earlier;
    if (earlier || failures.length > 0) return;
    run.progress.note(`${gate.name}: ${part}`);
    try {
      const { answer: { findings } } = await ask(reviewer, verdictQuestion(gate, brief));
      found[index] = findings;
      kept.write(brief, findings);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      failures.push(`${part}: ${error.message}`);
    }
  });
  const findings = [...new Map(found.flat().map((remark) => [JSON.stringify(remark), remark])).values()];
  // A block stands whatever became of the other parts: otherwise a failure would buy a second try.
  const blocks = findings.some(({ severity }) => severity === "major") && !reviewer.signal.aborted;
  if (failures.length > 0 && !blocks) throw new Refusal(`${failures[0]}; the parts that were finished are kept`);
  for (const failure of failures) run.progress.note(`${gate.name}: ${failure}`);
  return { findings, transcript: null, forgetParts: () => briefs.forEach(kept.forget) };
}

export function endingOf(counts: Counts, findings: readonly Remark[], unread: readonly string[]): Ending {
  const blocks = counts.major > 0;
  return {
    status: blocks ? BLOCKED : PASSED,
    outcome: `${blocks ? "blocked" : "passed"}, ${renderCounts(counts)}`,
    details: [...findings.map(remarkLine), ...unread.length > 0 ? [`not read: ${listed(unread)}`] : []],
  };
}
