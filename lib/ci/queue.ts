// The status of each head in GitHub's merge queue.

import { branchNames, commitOfRef } from "../git/refs.ts";
import { runChecks } from "../project/run_checks.ts";
import { assessOpen, statusFor, worstAmong } from "./assessment.ts";
import { originRef } from "./job.ts";
import { baseOf, landedChoice, troubleIn } from "./request_view.ts";
import type { SigningJob } from "./signer.ts";
import type { SummaryComment } from "./summary.ts";

const QUEUED = /^gh-readonly-queue\/(.+)\/pr-(\d+)-[0-9a-f]+$/;

/** What would land must be covered, and its request must still be green: a finding of an older push stops it too. */
async function tellQueued(job: SigningJob, branch: string, target: string, number: string): Promise<void> {
  const [head, base] = [await commitOfRef(job.repository, originRef(branch)), await baseOf(job, target, null)];
  const open = await job.openRequests();
  if (head === null || !open.some((request) => request.number === number && request.target === target)) return;
  const result = await runChecks(job.project, { ...landedChoice(job, target, base, head), rev: head }).catch(troubleIn);
  const landing: Pick<SummaryComment, "outcome" | "headline"> = typeof result !== "string" && result.ok
    ? { outcome: "passed", headline: "Passed." }
    : { outcome: "blocked", headline: "What would land is not what passed. Update the request, and queue it again." };
  const others = [];
  // Anyone who can push can give a branch such a name, and point it at a request's head.
  for (const request of open.filter((one) => one.number === number || (one.head === head && one.target === target))) {
    others.push(await assessOpen(job, request));
  }
  const status = statusFor(job, { number, head, target }, worstAmong(landing, others));
  if (!await job.forge.hasStatus(status)) await job.forge.setStatus(status);
}

export async function tellQueue(job: SigningJob): Promise<void> {
  for (const branch of await branchNames(job.repository)) {
    const [, target, number] = QUEUED.exec(branch) ?? [];
    if (target && number) await job.attempt(branch, () => tellQueued(job, branch, target, number));
  }
}
