// Reviews that run while the agent does something else.

import { FAILED } from "../recording/run.ts";
import { Refusal } from "../runtime/refusal.ts";

export const REVIEW_KINDS = ["validations", "intents", "verdicts"] as const;

/** Runs the configured reviewer, and gives the exit status of `countersign run`. */
export type Review = (
  kind: typeof REVIEW_KINDS[number],
  ids: readonly string[],
  root: string,
  say: (text: string) => void,
) => Promise<number>;

export interface ReviewProgress {
  readonly id: number;
  readonly state: "running" | "passed" | "blocked" | "failed";
  /** The end of what it has said. */
  readonly output: string;
}

interface Running {
  state: ReviewProgress["state"];
  output: string;
  done: Promise<void>;
}

const MOST_OUTPUT = 4000;
const REMEMBERED = 20;

export function reviewDesk(review: Review) {
  const reviews = new Map<number, Running>();
  let count = 0;
  return {
    start(kind: typeof REVIEW_KINDS[number], ids: readonly string[], root: string): ReviewProgress {
      if (reviews.get(count)?.state === "running") throw new Refusal(`review ${count} is still running; wait for it`);
      const started: Running = { state: "running", output: "", done: Promise.resolve() };
      const say = (text: string): void => void (started.output = (started.output + text).slice(-MOST_OUTPUT));
      started.done = review(kind, ids, root, say).catch(() => FAILED).then((status) => {
        started.state = (["passed", "blocked"] as const)[status] ?? "failed";
      });
      reviews.set(++count, started);
      reviews.delete(count - REMEMBERED);
      return { id: count, state: "running", output: "" };
    },
    async poll(id: number, seconds: number): Promise<ReviewProgress> {
      const known = reviews.get(id);
      if (!known) throw new Refusal(`no review has the id ${id}`);
      await Promise.race([known.done, new Promise((resolve) => AbortSignal.timeout(seconds * 1000).onabort = resolve)]);
      return { id, state: known.state, output: known.output };
    },
    finished: (): Promise<void> | undefined => reviews.get(count)?.done,
  };
}
