// `ci review`: asks the reviewer all that is owed. It holds no signing key, and writes only the entries file.

import { requires } from "../checks/signed_only.ts";
import { pastPolicy } from "../config/past_policy.ts";
import { nameOfFinding } from "../coverage/entries.ts";
import type { Conversation, ForgeRequest, ListedRequest } from "../forge/forge.ts";
import type { NamedBranch } from "../ledger/branches.ts";
import { FAILED, type Run } from "../recording/run.ts";
import { dispute, whyNotDisputable } from "../recording/signed/disputes.ts";
import { openEntriesFile } from "../recording/signed/entries_file.ts";
import { runLedgerIntents } from "../recording/signed/intents.ts";
import { owedFor } from "../recording/signed/owed.ts";
import { exactOfGate, type GatedChange, type SpanChoice } from "../recording/signed/subject.ts";
import { runLedgerValidations } from "../recording/signed/validations.ts";
import { runLedgerVerdicts } from "../recording/signed/verdicts.ts";
import { causeOf, Refusal } from "../runtime/refusal.ts";
import { commandsIn, type WrittenCommand } from "./commands.ts";
import type { Job } from "./job.ts";
import { coverageOn, landingsOn } from "./landings.ts";
import { commandId } from "./markdown.ts";
import { settledSummaries } from "./marks.ts";
import { findingsNamed, whyRefused } from "./permission.ts";
import { baseOf, choiceOf, gatesAt, landedChoice, type RequestView, requestViewOf, troubleIn } from "./request_view.ts";
import { isForModel } from "./waiting.ts";
import { workOfJob } from "./work.ts";

const UNSIGNED_RUN = { isolated: true, isAuto: true, keyOf: () => undefined };

interface Reviewing {
  readonly job: Job;
  readonly run: Run;
  readonly entriesFile: string;
}

/** Each line of its progress starts with the label. */
function labelled(reviewing: Reviewing, label: string): Reviewing {
  const { run, run: { progress } } = reviewing;
  const begin = (what: string): void => progress.begin(`${label}, ${what}`);
  const end: typeof progress.end = (what, ...rest) => progress.end(`${label}, ${what}`, ...rest);
  return { ...reviewing, run: { ...run, progress: { note: progress.note, begin, end } } };
}

function requireAnswered(statuses: readonly number[]): void {
  if (statuses.includes(FAILED)) throw new Refusal("a review failed; the next run asks again");
}

async function reviewChanges({ run, entriesFile }: Reviewing, owed: readonly GatedChange[]): Promise<number> {
  try {
    return await runLedgerVerdicts(run, owed, { ...UNSIGNED_RUN, entriesFile });
  } catch (error) {
    // Such as a reviewer that is not installed. The request is told as of one that is down.
    for (const gated of error instanceof Refusal ? owed : []) {
      openEntriesFile(entriesFile, false).addFailure({
        exact: exactOfGate(gated),
        is_down: true,
        reason: causeOf(error),
      });
    }
    throw error;
  }
}

async function reviewRecords(
  { job, run, entriesFile }: Reviewing,
  choice: SpanChoice,
  base: string,
): Promise<number[]> {
  const configs = [job.config, (await pastPolicy(job.repository, base)).config];
  const isSigned = (check: string): boolean => configs.some((config) => requires(config, check));
  const options = { ...UNSIGNED_RUN, entriesFile, choice };
  return [
    ...isSigned("validations") ? [await runLedgerValidations(run, { named: [], limit: Infinity }, options)] : [],
    ...isSigned("intents") ? [await runLedgerIntents(run, [], options)] : [],
  ];
}

async function lookAgain(
  { job, run, entriesFile }: Reviewing,
  view: RequestView,
  command: WrittenCommand,
): Promise<number[]> {
  const statuses = [];
  for (const open of findingsNamed(await gatesAt(job, choiceOf(job, view)), command)) {
    const file = openEntriesFile(entriesFile, false);
    const isAnswered = file.earlier.some((entry) => "about" in entry && entry.about === nameOfFinding(open.finding));
    if (isAnswered || await whyNotDisputable(open, job.config)) continue;
    statuses.push(await dispute(run, open, command.reason, UNSIGNED_RUN, file));
  }
  return statuses;
}

async function commandsOn(job: Job, request: Conversation): Promise<WrittenCommand[]> {
  const given = [];
  for (
    const command of request.posts.flatMap(commandsIn).filter(({ verb }) => verb === "dispute" || verb === "review")
  ) {
    if (!await whyRefused(job, request, command)) given.push(command);
  }
  return given;
}

/** This job's token may be another account's than that of the job which wrote the summary. */
async function isSettled(job: Job, request: ListedRequest): Promise<boolean> {
  for (const { isOwn, author } of settledSummaries(job, request)) {
    if (isOwn || await job.forge.canWrite(author)) return true;
  }
  return false;
}

async function reviewRequest(reviewing: Reviewing, listed: ListedRequest | Conversation): Promise<void> {
  const { job, entriesFile } = reviewing;
  const isKnown = "posts" in listed || listed.comments.some(({ body }) => body.includes(commandId(listed.head)));
  if (job.hint.isWoken && !isKnown) return;
  const request = "posts" in listed || await isSettled(job, listed) ? listed : await job.forge.read(listed.number);
  if (request.state !== "open") return;
  const commands = "posts" in request ? await commandsOn(job, request) : [];
  const asked = commands.filter(({ verb }) => verb === "review");
  const pushed = "pushes" in request ? request.pushes.slice(-1).map(({ at }) => Date.parse(at)) : [];
  const isWanted = !request.isDraft || asked.some(({ post }) => pushed.every((at) => Date.parse(post.at) >= at));

  // The signing job tells a request that cannot be judged why.
  const unjudged = (error: unknown): null => {
    job.say(`request ${request.number}: not reviewed: ${troubleIn(error)}`);
    return null;
  };
  const view = await requestViewOf<ForgeRequest>(job, request).catch(unjudged);
  const owed = view && await owedFor(job.project, choiceOf(job, view)).catch(unjudged);
  for (const { post } of asked) openEntriesFile(entriesFile, false).addAsked(post.link);
  if (!view || !owed) return;
  const statuses = isWanted
    ? [await reviewChanges(reviewing, owed), ...await reviewRecords(reviewing, choiceOf(job, view), view.base)]
    : [];
  for (const command of commands.filter(({ verb }) => verb === "dispute")) {
    statuses.push(...await lookAgain(reviewing, view, command));
  }
  requireAnswered(statuses);
}

/** A request that landed unreviewed is reviewed as that request, with its description and its earlier rounds. */
async function owedByLandings(job: Job, branch: NamedBranch): Promise<GatedChange[]> {
  const owedIn = async (choice: SpanChoice): Promise<GatedChange[]> => await owedFor(job.project, choice) ?? [];
  let commits = (await owedIn(landedChoice(job, branch.name, null, branch.tip))).filter((gated) =>
    // What it has from the default branch is reviewed there.
    isForModel(job.config, gated) && (gated.subject.history.branch.isDefault || !gated.cover.span.terms.isOnDefaultLine)
  );
  const heads = new Set(commits.map(({ subject }) => subject.span.head));
  const coverage = heads.size > 0 ? await coverageOn(job, branch) : null;
  const owed = [];
  for (const { facts, commits: ids } of coverage ? await landingsOn(job, coverage, heads) : []) {
    if (facts.request === null || !ids.some((id) => heads.has(id))) continue;
    commits = commits.filter(({ subject }) => !ids.includes(subject.span.head));
    const landed = await owedIn(landedChoice(job, branch.name, await baseOf(job, branch.name, facts), facts.last));
    const view = await requestViewOf(job, await job.forge.read(facts.request), facts).catch(troubleIn);
    const asRequest = typeof view === "string" ? [] : await owedIn(choiceOf(job, view));
    owed.unshift(...landed.map((one) => asRequest.find((other) => exactOfGate(other) === exactOfGate(one)) ?? one));
  }
  return [...owed, ...commits];
}

async function reviewBranch(reviewing: Reviewing, branch: NamedBranch): Promise<void> {
  const { job } = reviewing;
  requireAnswered([
    await reviewChanges(reviewing, await owedByLandings(job, branch)),
    ...await reviewRecords(reviewing, landedChoice(job, branch.name, null, branch.tip), branch.tip),
  ]);
}

export async function reviewAll(job: Job, run: Run, entriesFile: string): Promise<void> {
  const reviewing = { job, run, entriesFile };
  const { branches, requests } = await workOfJob(job);
  for (const branch of branches) {
    await job.attempt(branch.name, () => reviewBranch(labelled(reviewing, branch.name), branch));
  }
  for (const request of requests) {
    const label = `request ${request.number}`;
    if (!run.signal.aborted) await job.attempt(label, () => reviewRequest(labelled(reviewing, label), request));
  }
}
