// What the three kinds of run share.

import type { AgentName } from "../config/schema.ts";
import type { Project } from "../project/project.ts";
import { briefOf, type Question } from "../reviewer/ask.ts";
import type { Reviewer } from "../reviewer/reviewer.ts";
import { Refusal } from "../runtime/refusal.ts";
import type { ReviewerChoice } from "./reviewer_choice.ts";
import { readyReviewer } from "./reviewer_start.ts";
import { Scratch } from "./scratch.ts";

export interface Progress {
  /** Said once, however often it is asked for. */
  note(text: string): void;
  begin(label: string): void;
  end(label: string, outcome: string, details?: readonly string[]): void;
}

export interface Run {
  readonly project: Project;
  /** What the command line says about the reviewer. */
  readonly flags: {
    readonly name?: string;
    readonly command?: readonly string[];
    readonly agent?: AgentName;
    readonly timeout?: number;
  };
  readonly jobs: number;
  readonly scratch: Scratch;
  /** Aborted when the user interrupts the run. */
  readonly signal: AbortSignal;
  readonly progress: Progress;
  /** Set for `--dry-run`. */
  readonly printBrief: ((brief: string) => void) | null;
}

/** As exit statuses: the review passed, it found something that blocks, or it could not be had. */
export const [PASSED, BLOCKED, FAILED] = [0, 1, 2];

export interface Ending {
  readonly status: number;
  readonly outcome: string;
  readonly details?: readonly string[];
}

/** Does one review, and reports it. Its failure is its own: the others go on. */
export async function reviewing(
  run: Run,
  chosen: ReviewerChoice,
  label: string,
  work: (reviewer: Reviewer) => Promise<Ending>,
): Promise<number> {
  if (run.signal.aborted) return FAILED;
  const reviewer = await readyReviewer(run, chosen);
  run.progress.begin(label);
  const { status, outcome, details } = await work(reviewer).catch((error): Ending => {
    if (!(error instanceof Refusal)) throw error;
    return { status: FAILED, outcome: `failed, and nothing was recorded: ${error.message}` };
  });
  run.progress.end(label, outcome, details);
  return status;
}

/** Prints the briefs if this is a dry run, and says whether it was. */
export function rehearsed(
  run: Run,
  { settings }: ReviewerChoice,
  questions: readonly Pick<Question<unknown>, "brief" | "schema" | "subject">[],
): boolean {
  for (const question of questions) run.printBrief?.(briefOf(question, settings.max_brief_bytes));
  return run.printBrief !== null;
}

export const worstOf = (statuses: readonly number[]): number => statuses.reduce((a, b) => Math.max(a, b), PASSED);
