// One look at a request: witnesses what people did there, pushes the ledger, judges, and tells the request.

import type { Conversation, ListedRequest } from "../forge/forge.ts";
import { addingToRemote } from "../ledger/branch/sync.ts";
import { obeyCommands } from "./answers.ts";
import { assess, assessOpen, inTrouble, type RequestPage, statusFor, withTwins } from "./assessment.ts";
import { marked, settledSummaries, SUMMARY } from "./marks.ts";
import { choiceOf, gatesAt, type RequestView, requestViewOf, troubleIn } from "./request_view.ts";
import type { SigningJob } from "./signer.ts";
import { postAnswers, tell } from "./tell.ts";
import { witnessVotes } from "./votes.ts";

/** Ends the part of a summary that follows from the clone alone. */
const END = "<!-- end -->";

function tellOf(job: SigningJob, request: Conversation, assessment: RequestPage, notes: readonly string[] = []) {
  return {
    summary: [assessment.text, END, ...notes.slice(0, 20)].join("\n\n"),
    status: request.state === "open" ? statusFor(job, request, assessment) : null,
    inline: assessment.inline,
    answers: [],
  };
}

/** What could not be recorded may be a block, so the request must not stay green. */
export async function tellUnrecorded(job: SigningJob, request: Conversation): Promise<void> {
  if (request.state !== "open") return;
  const trouble =
    "what happened here could not be added to the ledger; the job's log says why, and the next run tries again";
  await tell(job, request, tellOf(job, request, inTrouble(request, trouble)));
}

async function judgeable(job: SigningJob, request: Conversation, landing: RequestView["landing"]) {
  const view = await requestViewOf(job, request, landing);
  await gatesAt(job, choiceOf(job, view));
  return view;
}

/** Gives whether it must be read again. A closed request is only answered, unless `landing` says how it landed. */
export async function lookAt(
  job: SigningJob,
  request: Conversation,
  landing: RequestView["landing"] = null,
): Promise<boolean> {
  // Its landing may be unknown only because of that failure, and a command would then be refused for good.
  if (request.state === "merged" && landing === null && job.hasFailed()) return false;
  const isJudged = request.state === "open" || landing !== null;
  const found = isJudged ? await judgeable(job, request, landing).catch(troubleIn) : null;
  const view = typeof found === "string" ? null : found;
  const { notes, answers } = await addingToRemote(job.repository, "origin", async () => ({
    answers: await obeyCommands(job, request, view),
    notes: view ? await witnessVotes(job, view) : [],
  })).catch(async (error) => {
    await job.attempt(`request ${request.number}`, () => tellUnrecorded(job, request));
    throw error;
  });
  if (found === null) return postAnswers(job, request, answers);
  const own = typeof found === "string" ? inTrouble(request, found) : await assess(job, found);
  const assessment = request.state === "open" ? await withTwins(job, request, own) : own;
  const isAgain = await tell(job, request, { ...tellOf(job, request, assessment, notes), answers });
  if (!isAgain) job.say(`request ${request.number}: ${assessment.headline}`);
  return isAgain;
}

/** Whether its page is right as it is. It takes no call to the forge. */
export async function isIdle(job: SigningJob, request: ListedRequest): Promise<boolean> {
  const summary = settledSummaries(job, request).find(({ isOwn }) => isOwn);
  if (!summary) return false;
  const { text } = await withTwins(job, request, await assessOpen(job, request));
  return summary.body.startsWith(marked(SUMMARY, `${text}\n\n${END}`));
}
