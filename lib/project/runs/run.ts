// What the three kinds of run share.

import type { Config } from "../../config/config.ts";
import { briefOf, type Question } from "../../reviewer/ask.ts";
import type { Reviewer } from "../../reviewer/converse.ts";
import { Refusal } from "../../runtime/refusal.ts";
import type { Project } from "../project.ts";

export interface Progress {
  begin(label: string): void;
  end(label: string, outcome: string, details?: readonly string[]): void;
}

export interface Run {
  readonly project: Project;
  /** The reviewer that a config names. Refuses when there is none, so it is asked for only once a review is owed. */
  reviewer(config: Config): Reviewer;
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
  config: Config,
  label: string,
  work: (reviewer: Reviewer) => Promise<Ending>,
): Promise<number> {
  const reviewer = run.reviewer(config);
  if (reviewer.signal.aborted) return FAILED;
  run.progress.begin(label);
  const { status, outcome, details } = await work(reviewer).catch((error): Ending => {
    if (!(error instanceof Refusal)) throw error;
    return { status: FAILED, outcome: `failed, and nothing was recorded: ${error.message}` };
  });
  run.progress.end(label, outcome, details);
  return status;
}

/** Prints the brief if this is a dry run, and says whether it was. */
export function rehearsed(
  run: Run,
  config: Config,
  question: Pick<Question<unknown>, "brief" | "schema" | "subject">,
): boolean {
  run.printBrief?.(briefOf(question, config.reviewer.max_brief_bytes));
  return run.printBrief !== null;
}

export const worstOf = (statuses: readonly number[]): number => statuses.reduce((a, b) => Math.max(a, b), PASSED);
