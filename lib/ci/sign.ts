// `ci sign`: signs the reviews and what people did, records landings, and tells each request where it stands.

import { landingEntries } from "../checks/verdicts/ledger/lateness.ts";
import type { Conversation } from "../forge/forge.ts";
import { pause } from "../ledger/branch/refs.ts";
import { addingToRemote } from "../ledger/branch/sync.ts";
import type { NamedBranch } from "../ledger/branches.ts";
import { sealLanding } from "../ledger/landing_entry.ts";
import type { CheckDetails } from "../project/run_checks.ts";
import { addEntries } from "../recording/signed/write.ts";
import { counted } from "../text/wording.ts";
import { isTwin } from "./assessment.ts";
import { signFile } from "./file_entries.ts";
import { coverageOn, type LandingFacts, landingsOn } from "./landings.ts";
import { isIdle, lookAt, tellUnrecorded } from "./look.ts";
import { ownPosts, SUMMARY } from "./marks.ts";
import { tellQueue } from "./queue.ts";
import { checkOf, landedChoice } from "./request_view.ts";
import type { SigningJob } from "./signer.ts";
import { workOfJob } from "./work.ts";

/** A request that is still moving after this many looks is left to the next run. */
const MOST_LOOKS = 5;

interface Visit {
  readonly number: string;
  readonly landing?: LandingFacts;
  /** As it was read a moment ago. */
  readonly read?: Conversation;
}

/**
 * Looks at each request until a look finds nothing to write, since somebody may have acted, or another job written,
 * meanwhile. Gives those that failed.
 */
async function settle(job: SigningJob, visits: readonly Visit[]): Promise<Set<string>> {
  const failed = new Set<string>();
  let left = visits;
  for (let look = 1; look <= MOST_LOOKS && left.length > 0; look++) {
    // By then only a stamp is lacking, which a forge may give once its second is over.
    if (look > 2) await pause(500);
    const again = [];
    for (const { number, landing, read } of left) {
      const isAgain = await job.attempt(
        `request ${number}`,
        async () => lookAt(job, read ?? await job.forge.read(number), landing),
      );
      if (isAgain === null) failed.add(number);
      if (isAgain) again.push({ number, landing });
    }
    left = again;
  }
  return failed;
}

async function recordLandings(job: SigningJob, branch: NamedBranch, landings: readonly LandingFacts[]): Promise<void> {
  const { repository, signer, keyFile } = job;
  await addingToRemote(repository, "origin", async () => {
    const coverage = await coverageOn(job, branch);
    const recorded = coverage ? await landingEntries(coverage) : null;
    const files = [];
    for (const facts of landings.filter(({ last }) => !recorded?.has(last))) {
      files.push(await sealLanding({ ...facts, reviewer: signer }, { file: keyFile, env: repository.shell.env }));
    }
    if (files.length > 0) {
      await addEntries(repository, files, `Record ${counted(files.length, "landing")} on ${branch.name}`);
    }
  });
}

/** A landing is recorded only after its request has been looked at, so that a killed job leaves it to the next. */
async function keepBranch(job: SigningJob, branch: NamedBranch, named: ReadonlySet<string>): Promise<string[]> {
  const coverage = await coverageOn(job, branch);
  const landings = coverage ? await landingsOn(job, coverage) : [];
  const visits = [];
  for (const { facts, isRecorded, isRed } of landings) {
    if (facts.request === null || (isRecorded && !isRed && !named.has(facts.request))) continue;
    const read = await job.forge.read(facts.request);
    // One that landed green before these jobs ran here is left alone.
    if (isRed || named.has(facts.request) || ownPosts(read.posts, SUMMARY).length > 0) {
      visits.push({ number: facts.request, landing: facts, read });
    }
  }
  const failed = await settle(job, visits);
  const unrecorded = landings.filter(({ isRecorded, facts }) => !isRecorded && !failed.has(facts.request ?? ""));
  if (unrecorded.length > 0) await recordLandings(job, branch, unrecorded.map(({ facts }) => facts));
  return visits.map(({ number }) => number);
}

const audit = (job: SigningJob, { name, tip }: NamedBranch): Promise<CheckDetails> =>
  checkOf(job.project, { ...landedChoice(job, name, null, tip), rev: tip });

/** Gives the result of each kept branch that it was asked to look at. */
export async function signAll(job: SigningJob): Promise<Map<string, CheckDetails>> {
  const signed = await signFile(job);
  const { isSweep, branches, requests } = await workOfJob(job);
  const named = new Set([...signed.keys(), ...isSweep ? [] : requests.map(({ number }) => number)]);
  const seen = new Set<string>();
  for (const number of [...signed].filter(([, isDone]) => !isDone).map(([number]) => number)) {
    seen.add(number);
    await job.attempt(`request ${number}`, async () => tellUnrecorded(job, await job.forge.read(number)));
  }
  for (const branch of branches) {
    for (const number of await job.attempt(branch.name, () => keepBranch(job, branch, named)) ?? []) seen.add(number);
  }

  const visits = new Map<string, Visit>([...named].map((number) => [number, { number }]));
  for (const request of requests) {
    const { number } = request;
    if ("posts" in request) {
      visits.set(number, { number, read: request });
      for (const twin of (await job.openRequests()).filter((other) => isTwin(request, other))) {
        visits.set(twin.number, { number: twin.number });
      }
    } else if (!await isIdle(job, request)) visits.set(number, { number });
  }
  await settle(job, [...visits.values()].filter(({ number }) => !seen.has(number)));
  await tellQueue(job);

  const results = new Map<string, CheckDetails>();
  for (const branch of branches) results.set(branch.name, await audit(job, branch));
  if (!isSweep || [...results.values()].every(({ ok }) => ok)) return results;
  // A direct push has no request, so its waiver may be written on any.
  const closed = (await job.forge.latelyClosed()).filter((number) => !seen.has(number));
  await settle(job, closed.map((number) => ({ number })));
  for (const branch of branches) results.set(branch.name, await audit(job, branch));
  return results;
}
