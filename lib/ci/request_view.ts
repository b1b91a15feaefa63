// A forge's request, as the commands about the ledger take it.

import type { RequestFacts } from "../checks/check.ts";
import { nameOfAccount } from "../coverage/people.ts";
import type { Account, Conversation, ForgeRequest } from "../forge/forge.ts";
import { ForgeFailure } from "../forge/http.ts";
import { isAncestor } from "../git/history/ancestry.ts";
import { requestSpan } from "../git/history/spans.ts";
import { commitOfRef } from "../git/refs.ts";
import { patchOf } from "../ledger/answers.ts";
import type { LandingEntry } from "../ledger/landing_entry.ts";
import { openLedger } from "../ledger/ledger.ts";
import { runChecks } from "../project/run_checks.ts";
import type { CheckOptions } from "../project/scope/options.ts";
import { type GatedChange, gatesOfChange, type SpanChoice, subjectOf } from "../recording/signed/subject.ts";
import { once } from "../runtime/memoized.ts";
import { Refusal } from "../runtime/refusal.ts";
import { requireRepository } from "../tree/workspace.ts";
import { fetchHeads, type Job, obtain, originRef } from "./job.ts";
import { remembered } from "./remembered.ts";

export interface RequestView<R extends ForgeRequest = ForgeRequest> {
  readonly request: R;
  /** Its target's tip. Once it has landed, the tip that it landed on. */
  readonly base: string;
  readonly pusher: Account | null;
  readonly landing: Pick<LandingEntry, "first" | "last" | "landed_at"> | null;
}

/** Whoever only rebased, or merged the target in, pushed no change. */
async function lastPusher({ repository }: Job, { head, pushes }: Conversation, base: string): Promise<Account | null> {
  const patchAt = async (commit: string): Promise<string> =>
    patchOf(repository, "", (await requestSpan(repository, base, commit)).files);
  const patch = once(() => patchAt(head));
  let wanted = head;
  for (const [index, push] of [...pushes.entries()].reverse()) {
    if (push.head !== wanted) continue;
    const before = push.before ?? pushes.slice(0, index).findLast((one) => one.head !== wanted)?.head;
    // Where what it replaced is gone, it is taken to have changed something.
    if (!before || !await obtain(repository, before) || await patchAt(before).catch(() => null) !== await patch()) {
      return push.by;
    }
    wanted = before;
  }
  return null;
}

export async function baseOf({ repository }: Job, target: string, landing: RequestView["landing"]): Promise<string> {
  const base = landing
    ? await repository.commitOf(`${landing.first}^`)
    : await commitOfRef(repository, originRef(target));
  if (base) return base;
  throw new Refusal(`its target ${target} is not among the branches that were fetched`);
}

/** Refuses one that cannot be judged. */
export async function requestViewOf<R extends ForgeRequest | Conversation>(
  job: Job,
  request: R,
  landing: RequestView["landing"] = null,
): Promise<RequestView<R>> {
  const base = await baseOf(job, request.target, landing);
  await fetchHeads(job, [request]);
  if (!await job.repository.commitOf(request.head)) throw new Refusal("its head could not be fetched");
  if (await isAncestor(job.repository, request.head, base)) {
    throw new Refusal(`${request.target} already has all its commits`);
  }
  return { request, base, landing, pusher: "pushes" in request ? await lastPusher(job, request, base) : null };
}

/** `head` may be one that it had earlier. */
export function choiceOf(
  { root }: Job,
  { request, base, pusher, landing }: RequestView,
  head = request.head,
): SpanChoice {
  const facts: RequestFacts = {
    id: request.number,
    title: request.title,
    description: request.description,
    author: nameOfAccount(request.author),
    pusher: pusher && head === request.head ? nameOfAccount(pusher) : undefined,
    landedAs: landing?.last,
  };
  return { range: `${base}..${head}`, request: facts, target: originRef(request.target), root };
}

/** Commits that are on a branch. With no base, all history. */
export function landedChoice({ root }: Job, branch: string, base: string | null, head: string): SpanChoice {
  return { range: base === null ? head : `${base}..${head}`, request: null, target: originRef(branch), root };
}

const gatesByChoice = remembered(async (project, choice: SpanChoice) => {
  const subject = await subjectOf(project, choice);
  return subject ? gatesOfChange(subject) : [];
});

/** By the ledger as it is now. */
export const gatesAt = ({ project }: Job, choice: SpanChoice): Promise<GatedChange[]> => gatesByChoice(project, choice);

export const checkOf = remembered((project, options: CheckOptions) => runChecks(project, options));

/** For `catch`: why a request cannot be judged. Anything else is the job's own failure. */
export function troubleIn(error: unknown): string {
  if (error instanceof Refusal && !(error instanceof ForgeFailure)) return error.message;
  throw error;
}

export const ledgerNow = remembered((project, _: null) =>
  openLedger(requireRepository(project, "a CI job"), project.cache)
);
