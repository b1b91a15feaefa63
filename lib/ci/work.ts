// Where a job looks. A hint only narrows that, so a lost, late or repeated event does no harm.

import type { Conversation, ListedRequest } from "../forge/forge.ts";
import { adoptionOn, type NamedBranch, rootOf } from "../ledger/branches.ts";
import type { Job } from "./job.ts";

export interface JobWork {
  readonly isSweep: boolean;
  readonly branches: readonly NamedBranch[];
  /** One that the hint names has been read whole, and may be closed. */
  readonly requests: readonly (ListedRequest | Conversation)[];
}

/** A branch that branched off before the ledger began owes nothing until it has the config. */
async function branchesWithLedger({ repository, kept: [main, ...others], say }: Job): Promise<NamedBranch[]> {
  const found = [main];
  for (const branch of others) {
    if (await rootOf(repository, branch.tip)) {
      found.push(branch);
    } else {
      const remedy = adoptionOn(branch.name, main.name);
      say(`${branch.name} branched off before the ledger began, so it is not audited; ${remedy}`);
    }
  }
  return found;
}

export async function workOfJob(job: Job): Promise<JobWork> {
  const { hint, forge } = job;
  const kept = await branchesWithLedger(job);
  const numbers = hint.request !== undefined
    ? [hint.request]
    : (await job.openRequests()).filter(({ head }) => head === hint.head).map(({ number }) => number);
  if (numbers.length === 0) return { isSweep: true, branches: kept, requests: await job.openRequests() };
  const requests: Conversation[] = [];
  for (const number of numbers) requests.push(await forge.read(number));
  const branches = kept.filter(({ name }) =>
    requests.some(({ state, target }) => state === "merged" && target === name)
  );
  return { isSweep: false, branches, requests };
}
