// Signs the reviews in the entries file. That comes from the job that ran an agent, so only the review in it is believed.

import type { Conversation } from "../forge/forge.ts";
import { isAncestor } from "../git/history/ancestry.ts";
import { addingToRemote } from "../ledger/branch/sync.ts";
import { isOnAny } from "../project/scope/landed.ts";
import { nameOfEntry, type Unsigned } from "../recording/signed/entries_file.ts";
import type { SpanChoice } from "../recording/signed/subject.ts";
import { addUnsigned, hasEntry } from "../recording/signed/unsigned.ts";
import { requireReview } from "../recording/signed/unsigned_verdicts.ts";
import { grouped } from "../runtime/grouped.ts";
import { memoized } from "../runtime/memoized.ts";
import { Refusal } from "../runtime/refusal.ts";
import { fetchHeads, type Job, obtain } from "./job.ts";
import { coverageOn, landingsOn } from "./landings.ts";
import { baseOf, choiceOf, landedChoice, ledgerNow, requestViewOf, troubleIn } from "./request_view.ts";
import type { SigningJob } from "./signer.ts";

/** It is signed where the forge shows its dispute. */
const answersDispute = (entry: Unsigned): boolean =>
  (entry.kind === "withdrawal" || entry.kind === "upholding") && entry.by === "model" && !entry.witness;

/** Refuses a file that holds more than reviews. The job that wrote it cannot be trusted with the rest either. */
export function requireOnlyReviews(entries: readonly Unsigned[]): void {
  for (const entry of entries) if (!("record" in entry) && !answersDispute(entry)) requireReview(entry);
}

/** A forge may list only the last head before a force push. */
async function everHad({ repository }: Job, { head, pushes }: Conversation, commit: string): Promise<boolean> {
  const heads = [...new Set([head, ...pushes.flatMap((push) => [push.head, push.before ?? []].flat())])];
  if (heads.includes(commit)) return true;
  for (const known of heads) {
    if (
      await obtain(repository, known) && await repository.commitOf(commit) &&
      await isAncestor(repository, commit, known)
    ) return true;
  }
  return false;
}

async function landingOf(job: Job, { number, target, state }: Conversation) {
  const branch = state === "merged" ? job.kept.find(({ name }) => name === target) : undefined;
  const coverage = branch && await coverageOn(job, branch);
  return coverage && (await landingsOn(job, coverage)).find(({ facts }) => facts.request === number)?.facts;
}

/** Null for an entry that is about nothing that the request had. */
async function choiceForRequest(job: Job, request: Conversation, entry: Unsigned): Promise<SpanChoice | null> {
  await fetchHeads(job, [request]);
  if (!await everHad(job, request, entry.head)) return null;
  const landing = await landingOf(job, request) ?? null;
  const view = await requestViewOf(job, request, landing).catch(troubleIn);
  if (typeof view !== "string") {
    const isHeld = await job.repository.commitOf(entry.head) &&
      await isAncestor(job.repository, entry.head, request.head);
    return choiceOf(job, view, isHeld ? entry.head : request.head);
  }
  // Its change cannot be worked out again, as after a force push. Only a block is then recorded.
  const base = await baseOf(job, request.target, landing);
  return choiceOf(job, { request, base, landing, pusher: null }, "0".repeat(base.length));
}

async function choiceForLanded(job: Job, entry: Unsigned): Promise<SpanChoice | null> {
  if (!await job.repository.commitOf(entry.head)) return null;
  for (const { name, tip } of job.kept.filter(({ name }) => "record" in entry || entry.target === name)) {
    if (await isOnAny(job.repository, entry.head, [tip])) return landedChoice(job, name, entry.base, entry.head);
  }
  return null;
}

async function isInLedger({ project }: Job, entry: Unsigned): Promise<boolean> {
  if ("record" in entry || entry.bucket === undefined) return false;
  return hasEntry(await ledgerNow(project, null), { entry, bucket: entry.bucket });
}

/** Gives the numbers of the requests that the file is about, each with whether all of its entries were dealt with. */
export async function signFile(job: SigningJob): Promise<Map<string, boolean>> {
  const read = memoized((number: string) => job.forge.read(number));
  const requests = new Map<string, boolean>();
  // The records of one commit are signed together. Each round is signed by itself, since the next one follows it.
  const groups = grouped(job.file.entries.map((entry, index) => ({ entry, index })), ({ entry, index }) => [
    "record" in entry ? JSON.stringify([entry.request, entry.head]) : String(index),
  ]);
  for (const group of groups.values()) {
    const entries = group.map(({ entry }) => entry);
    const [first] = entries;
    if (!first || await isInLedger(job, first)) continue;
    const { request } = first;
    const isDone = answersDispute(first) || await job.attempt(nameOfEntry(first), async () => {
      if (request !== null && !/^\d+$/.test(request)) throw new Refusal("it names no request of this forge");
      const choice = request === null
        ? await choiceForLanded(job, first)
        : await choiceForRequest(job, await read(request), first);
      const { added = [], left = entries } = choice
        ? await addingToRemote(job.repository, "origin", () => addUnsigned(job.project, entries, choice, job.keyFile))
        : {};
      for (const entry of added) job.say(`signed ${nameOfEntry(entry)}`);
      for (const entry of left) job.say(`dropped, since that commit is gone or was never there: ${nameOfEntry(entry)}`);
      return true;
    });
    if (request !== null && /^\d+$/.test(request)) {
      requests.set(request, isDone !== null && requests.get(request) !== false);
    }
  }
  return requests;
}
