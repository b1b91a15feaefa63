// A reviewer's findings on one change, from one brief or from each of its parts.

import { type Counts, renderCounts } from "../checks/verdicts/message/grammar.ts";
import { type Remark, remarkLine, type Remarks, remarksSchema } from "../checks/verdicts/records/remarks.ts";
import type { Gate } from "../config/config.ts";
import type { Repository } from "../git/repository.ts";
import { totalUsage, type Usage } from "../reviewer/agents/agent.ts";
import { ask, roomIn } from "../reviewer/ask.ts";
import { BriefTooLong, CouldNotReview } from "../reviewer/failures.ts";
import type { Reviewer } from "../reviewer/reviewer.ts";
import { Refusal } from "../runtime/refusal.ts";
import { eachAtOnce } from "../runtime/workers.ts";
import { sha256 } from "../text/digest.ts";
import { encodeText } from "../text/encoding.ts";
import { clipped, listed } from "../text/wording.ts";
import type { VerdictBriefs } from "./brief/brief.ts";
import { keptParts } from "./kept_parts.ts";
import type { ReviewerChoice } from "./reviewer_choice.ts";
import { BLOCKED, type Ending, PASSED, type Run } from "./run.ts";
import { type Expected, flawOf, isMajor, stillOpen, verdictQuestion } from "./verdict_question.ts";

export interface ChangeReview {
  readonly findings: Remark[];
  /** The ids of the open findings that are not fixed. */
  readonly open: readonly string[];
  readonly unread: readonly string[];
  /** It blocks, and a part of it failed. */
  readonly incomplete: true | undefined;
  readonly transcript: string | null;
  readonly usage: Usage;
  /** A digest of what it was shown. */
  readonly brief: string;
  /** To be called once the verdict is recorded. */
  forgetParts(): void;
}

export const roomFor = (gate: Gate, { settings }: ReviewerChoice): number =>
  roomIn(settings.max_brief_bytes, remarksSchema(gate.advisory));

export interface GateReviewer {
  readonly repository: Repository;
  readonly reviewer: Reviewer;
  readonly gate: Gate;
  readonly keyFile: string | undefined;
  readonly expected: Expected;
  /** `room` is what a brief may take, in bytes. */
  briefsIn(room: number): Promise<VerdictBriefs>;
}

/** How often a brief that the model finds too long is halved. */
const HALVINGS = 5;

async function reviewParts(run: Run, asked: GateReviewer, { briefs, unread }: VerdictBriefs): Promise<ChangeReview> {
  const { repository, reviewer, gate, keyFile, expected } = asked;
  const kept = briefs.length > 1 ? keptParts(repository, reviewer.identity, keyFile) : null;
  const answers: Remarks[] = [];
  const usages: Usage[] = [];
  const failures: { part: string; error: Refusal }[] = [];
  let transcript = null;
  const openIn = (answer: Remarks): string[] => answer.could_not_review?.trim() ? [] : stillOpen(answer, expected);
  const blocks = (): boolean => answers.some((answer) => answer.findings.some(isMajor) || openIn(answer).length > 0);
  const mayFallBack = (): boolean => !blocks() && !failures.some(({ error }) => error instanceof CouldNotReview);

  await eachAtOnce([...briefs.entries()], run.jobs, async ([index, brief]) => {
    const part = `part ${index + 1} of ${briefs.length}`;
    const earlier = await kept?.read(brief);
    if (earlier) answers[index] = earlier;
    if (earlier || failures.length > 0) return;
    if (kept) run.progress.note(`${gate.name}: ${part}`);
    try {
      const said = await ask(reviewer, { ...verdictQuestion(gate, brief), flaw: flawOf(expected), mayFallBack });
      const unable = said.answer.could_not_review?.trim();
      answers[index] = said.answer;
      usages.push(said.usage);
      transcript = kept ? null : said.transcript;
      if (unable) throw new CouldNotReview(`the reviewer could not review this: ${clipped(unable, 600)}`);
      kept?.write(brief, said.answer);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      failures.push({ part, error });
    }
  });
  // A block stands whatever became of the other parts: otherwise a failure would buy a second try.
  const [failure] = failures;
  if (failure && (!blocks() || reviewer.signal.aborted)) {
    if (kept) {
      failure.error.message = `${failure.part}: ${failure.error.message}; the parts that were finished are kept`;
    }
    throw failure.error;
  }
  for (const { part, error } of failures) run.progress.note(`${gate.name}: ${kept ? `${part}: ` : ""}${error.message}`);
  const found = answers.flatMap(({ findings }) => findings);
  return {
    findings: [...new Map(found.map((remark) => [JSON.stringify(remark), remark])).values()],
    // What was not wholly reviewed clears nothing.
    open: failure ? expected.open : [...new Set(answers.flatMap(openIn))],
    unread,
    incomplete: failure && true,
    transcript,
    usage: totalUsage(usages),
    brief: sha256(JSON.stringify(briefs)),
    forgetParts: () => briefs.forEach((brief) => kept?.forget(brief)),
  };
}

export async function reviewChange(run: Run, asked: GateReviewer, first: VerdictBriefs): Promise<ChangeReview> {
  for (let [parts, tries] = [first, 0];; tries++) {
    try {
      return await reviewParts(run, asked, parts);
    } catch (error) {
      if (!(error instanceof BriefTooLong) || tries === HALVINGS) throw error;
      const room = Math.floor(Math.max(...parts.briefs.map((brief) => encodeText(brief).length)) / 2);
      run.progress.note(`${asked.gate.name}: the brief is too long for the model, so it is asked in smaller parts`);
      parts = await asked.briefsIn(room).catch((smaller) =>
        Promise.reject(smaller instanceof Refusal ? error : smaller)
      );
    }
  }
}

/** `open` are the findings of earlier rounds that still block. */
export function endingOf(
  counts: Counts,
  findings: readonly Remark[],
  unread: readonly string[],
  open: readonly Remark[] = [],
): Ending {
  const blocks = counts.major > 0 || open.length > 0;
  return {
    status: blocks ? BLOCKED : PASSED,
    outcome: `${blocks ? "blocked" : "passed"}, ${renderCounts(counts)}${
      open.length > 0 ? `, and ${open.length} still open` : ""
    }`,
    details: [
      ...findings.map(remarkLine),
      ...open.map((found) => `still open: ${remarkLine(found)}`),
      ...unread.length > 0 ? [`not read: ${listed(unread)}`] : [],
    ],
  };
}

/** As far as the agent reports it. */
export function withCost(
  ending: Ending,
  { cost_usd: cost, input_tokens: input, output_tokens: output = 0 }: Usage,
): Ending {
  if (cost === undefined && input === undefined) return ending;
  const price = cost === undefined ? "not reported in money" : `$${cost.toFixed(cost < 0.1 ? 4 : 2)}`;
  const tokens = input === undefined ? "" : ` (${input} tokens in, ${output} out)`;
  return { ...ending, details: [...ending.details ?? [], `cost: ${price}${tokens}`] };
}
