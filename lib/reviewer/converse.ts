// One run of the reviewer: the brief in, its output out, within the limits.

import { feed } from "../runtime/feed.ts";
import { LIMITS, tooLarge } from "../runtime/limits.ts";
import { Refusal } from "../runtime/refusal.ts";
import { concatBytes, decodeText, lossyText } from "../text/encoding.ts";
import { counted } from "../text/wording.ts";
import { ReviewerDown } from "./failures.ts";
import { killGroup, spawnGroup, UNREAD } from "./process_group.ts";
import type { Launch, Reviewer } from "./reviewer.ts";

export interface Printed {
  readonly stdout: string;
  /** Its last part. */
  readonly stderr: string;
  /** How it ended, unless that was well. */
  readonly ending: string | null;
}

const STDERR_LENGTH = 8000;

/** How long a pipe may stay open after the reviewer has gone, held by something that escaped its group. */
const DRAIN_MS = 2000;

async function drain(
  reader: ReadableStreamDefaultReader<Uint8Array>,
  take: (chunk: Uint8Array) => void,
): Promise<void> {
  for (let next; !(next = await reader.read()).done;) take(next.value);
}

export async function converse(reviewer: Reviewer, launch: Launch, brief: string): Promise<Printed> {
  if (reviewer.signal.aborted) throw new Refusal("the run was interrupted");
  const child = spawnGroup(launch);
  let stopped: string | undefined;
  let running = true;
  const stop = (why: string): void => {
    if (stopped === undefined) killGroup(child, running);
    stopped ??= why;
  };
  const interrupt = (): void => stop("the run was interrupted");
  reviewer.signal.addEventListener("abort", interrupt);
  let hasTimedOut = false;
  const deadline = setTimeout(() => {
    hasTimedOut = stopped === undefined;
    stop(`the reviewer timed out after ${counted(reviewer.timeoutSeconds, "second")}`);
  }, reviewer.timeoutSeconds * 1000);

  const chunks: Uint8Array[] = [];
  let [size, complaint] = [0, ""];
  const readers = [child.stdout.getReader(), child.stderr.getReader()] as const;
  const drained = Promise.allSettled([
    drain(readers[0], (chunk) => {
      if ((size += chunk.length) <= LIMITS.answerBytes) chunks.push(chunk);
      else stop(`the reviewer's output is ${tooLarge(LIMITS.answerBytes)}`);
    }),
    drain(
      readers[1],
      (chunk) => complaint = (complaint + lossyText(chunk.subarray(-STDERR_LENGTH))).slice(-STDERR_LENGTH),
    ),
  ]);
  const delivered = feed(child.stdin, brief).then(() => true, () => false);

  const { code, signal } = await child.status;
  running = false;
  clearTimeout(deadline);
  killGroup(child, false);
  let patience: ReturnType<typeof setTimeout> | undefined;
  const gaveUp = new Promise<false>((resolve) => patience = setTimeout(() => resolve(false), DRAIN_MS));
  const [wasRead] = await Promise.all([Promise.race([delivered, gaveUp]), Promise.race([drained, gaveUp])]);
  clearTimeout(patience);
  await Promise.allSettled(readers.map((reader) => reader.cancel()));
  reviewer.signal.removeEventListener("abort", interrupt);

  if (stopped !== undefined) throw hasTimedOut ? new ReviewerDown(stopped) : new Refusal(stopped);
  const output = decodeText(concatBytes(chunks));
  if (code !== 0 && code !== UNREAD) {
    const ending = signal ? `was ended by ${signal}` : `exited with status ${code}`;
    return { stdout: typeof output === "string" ? output : "", stderr: complaint, ending };
  }
  if (!wasRead || code === UNREAD) throw new Refusal("the reviewer did not read its brief from stdin");
  if (typeof output !== "string") throw new Refusal(`the reviewer's output is ${output.fault}`);
  return { stdout: output, stderr: complaint, ending: null };
}
