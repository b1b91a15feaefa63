// Judges a request by the clone alone, and gives what its page should show.

import { requires } from "../checks/signed_only.ts";
import { allowsDisputes } from "../config/reviewer.ts";
import { type CommitStatus, contextFor, type ForgeRequest } from "../forge/forge.ts";
import { signedRecords } from "../ledger/signed_records.ts";
import { sha256 } from "../text/digest.ts";
import { textOfPath } from "../text/git_path.ts";
import type { Job } from "./job.ts";
import { asProse } from "./markdown.ts";
import { isModelsRound, type RequestState, stateOf } from "./request_state.ts";
import {
  checkOf,
  choiceOf,
  gatesAt,
  landedChoice,
  type RequestView,
  requestViewOf,
  troubleIn,
} from "./request_view.ts";
import type { SigningJob } from "./signer.ts";
import { findingInComment, type SummaryComment, summaryFor, troubleSummary } from "./summary.ts";
import type { Telling } from "./tell.ts";

export interface RequestPage extends SummaryComment {
  readonly inline: Telling["inline"];
}

const STATES = { passed: "success", waiting: "pending", blocked: "failure" } as const;
const WORST_FIRST = ["blocked", "waiting", "passed"];
/** GitHub takes 80 posts a minute. The summary has the rest. */
const MOST_INLINE = 20;

/** The findings that were made on this very head, whose lines are therefore right. */
function inlineFor(job: SigningJob, { request }: RequestView, { gates, blocking }: RequestState): Telling["inline"] {
  const changed = new Set(gates.flatMap(({ cover }) => cover.span.files).map(({ path }) => textOfPath(path)));
  const rounds = [...new Set(gates.flatMap(({ cover }) => cover.entries))].filter((signed) =>
    isModelsRound(signed) && signed.entry.head === request.head
  );
  return rounds.flatMap(({ entry }) => entry.findings).flatMap((found) => {
    const { id, file, line, severity, message } = found;
    const block = blocking.find((one) => one.id === id && one.message === message);
    if (!file || !line || !changed.has(file) || !(block || severity === "moderate")) return [];
    const dispute = allowsDisputes(job.config)
      ? `If it is wrong, reply \`/countersign dispute ${asProse(id ?? "", 20)} REASON\`. `
      : "";
    const hint = `${dispute}The main comment says whether it still blocks.`;
    const body = [findingInComment(found, ""), ...block ? [hint] : []].join("\n\n");
    return [{
      mark: `finding ${sha256(`${id} ${file} ${message}`).slice(0, 20)}`,
      commit: request.head,
      file,
      line,
      body,
    }];
  }).slice(0, MOST_INLINE);
}

async function rulesReviewed({ repository, project, config }: Job, { number }: ForgeRequest): Promise<string[]> {
  const records = requires(config, "validations")
    ? (await signedRecords(repository, "validation", project.cache)).records
    : [];
  return [...new Set(records.filter(({ entry }) => entry.request === number).map(({ entry }) => entry.subject))].sort();
}

export const inTrouble = ({ head }: ForgeRequest, trouble: string): RequestPage => ({
  ...troubleSummary(head, trouble),
  inline: [],
});

export async function assess(job: SigningJob, view: RequestView): Promise<RequestPage> {
  const { request, base, landing } = view;
  const choice = choiceOf(job, view);
  const judged = landing
    ? { ...landedChoice(job, request.target, base, landing.last), rev: landing.last, only: ["verdicts" as const] }
    : { ...choice, rev: request.head };
  const result = await checkOf(job.project, judged).catch(troubleIn);
  if (typeof result === "string") return inTrouble(request, result);
  const gates = await gatesAt(job, choice).catch(troubleIn);
  if (typeof gates === "string") return inTrouble(request, gates);
  const state = stateOf(result, gates);
  const summary = summaryFor(job, view, state, await rulesReviewed(job, request));
  return { ...summary, inline: landing ? [] : inlineFor(job, view, state) };
}

export async function assessOpen(job: SigningJob, request: ForgeRequest): Promise<RequestPage> {
  const view = await requestViewOf(job, request).catch(troubleIn);
  return typeof view === "string" ? inTrouble(request, view) : assess(job, view);
}

export const worstAmong = <T extends Pick<SummaryComment, "outcome">>(first: T, others: readonly T[]): T =>
  others.reduce(
    (worst, other) => WORST_FIRST.indexOf(other.outcome) < WORST_FIRST.indexOf(worst.outcome) ? other : worst,
    first,
  );

export function statusFor(
  { kept: [main] }: Job,
  { number, head, target }: Pick<ForgeRequest, "number" | "head" | "target">,
  { outcome, headline }: Pick<SummaryComment, "outcome" | "headline">,
): CommitStatus {
  const context = contextFor(target, main.name);
  return { commit: head, request: number, context, state: STATES[outcome], description: headline };
}

export const isTwin = (one: ForgeRequest, other: ForgeRequest): boolean =>
  one.number !== other.number && one.head === other.head && one.target === other.target;

/** A status belongs to a commit. So where two requests share one, it is the worse of the two, and the summary says so. */
export async function withTwins(job: SigningJob, request: ForgeRequest, own: RequestPage): Promise<RequestPage> {
  let worst = own;
  for (const twin of (await job.openRequests()).filter((other) => isTwin(request, other))) {
    const theirs = await assessOpen(job, twin);
    if (worstAmong(worst, [theirs]) === worst) continue;
    const note =
      `Request ${twin.number} has the same commit and target, so the status is that one's until it is closed.`;
    worst = { ...own, outcome: theirs.outcome, headline: theirs.headline, text: `${own.text}\n\n${note}` };
  }
  return worst;
}
