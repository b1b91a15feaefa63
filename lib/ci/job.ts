// What both jobs start from: the forge, and a clone that is as the forge has it now.

import type { Config } from "../config/config.ts";
import { pastPolicy } from "../config/past_policy.ts";
import type { LedgerPolicy } from "../coverage/facts.ts";
import { openForge } from "../forge/address.ts";
import type { Forge, ForgeAddress, ForgeRequest, ListedRequest } from "../forge/forge.ts";
import type { Hint } from "../forge/hint.ts";
import { ForgeFailure } from "../forge/http.ts";
import { parseRemoteUrl } from "../forge/remote_url.ts";
import { commitOfRef } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import { originUrl } from "../git/settings.ts";
import { fetchLedger } from "../ledger/branch/sync.ts";
import { fetchBranches, fetchCommits } from "../ledger/branch/transport.ts";
import { branchNamed, keptBranches, type NamedBranch } from "../ledger/branches.ts";
import { ledgerPolicyOf } from "../ledger/policy_facts.ts";
import type { Project } from "../project/project.ts";
import { once } from "../runtime/memoized.ts";
import { Refusal } from "../runtime/refusal.ts";
import { requireRepository } from "../tree/workspace.ts";

export interface JobOptions {
  readonly address: ForgeAddress;
  readonly hint: Hint;
  readonly root: string | undefined;
  say(line: string): void;
}

export interface Job extends Omit<JobOptions, "address"> {
  readonly project: Project;
  readonly repository: Repository;
  readonly forge: Forge;
  /** The default branch comes first. */
  readonly kept: readonly [NamedBranch, ...NamedBranch[]];
  /** The default branch's. */
  readonly config: Config;
  readonly policy: LedgerPolicy;
  openRequests(): Promise<readonly ListedRequest[]>;
  /** One piece of work. If it fails, the job says so and goes on with the others. */
  attempt<T>(label: string, work: () => Promise<T>): Promise<T | null>;
  hasFailed(): boolean;
}

/** After this many calls that got no answer, the rest is left for the next run. */
const MOST_OUTAGES = 3;

/** A locked project's own clone would otherwise get the ledger. A folder's name says nothing. */
async function requireCloneOf(repository: Repository, { repository: name }: ForgeAddress): Promise<void> {
  const url = await originUrl(repository);
  if (url === null) throw new Refusal(`run this in a clone of ${name}; this one has no origin`);
  const path = parseRemoteUrl(url)?.path;
  if (path === undefined || `/${path}`.toLowerCase().endsWith(`/${name.toLowerCase()}`)) return;
  throw new Refusal(`run this in a clone of ${name}; this one is of ${path}`);
}

export async function openJob(project: Project, { address, ...options }: JobOptions): Promise<Job> {
  const repository = requireRepository(project, "a CI job");
  await requireCloneOf(repository, address);
  const forge = openForge(address);
  const name = await forge.defaultBranch();
  await fetchBranches(repository, name);
  await fetchLedger(repository, "origin");
  const main = await branchNamed(repository, name);
  const written = main && await pastPolicy(repository, main.tip);
  const policy = written && await ledgerPolicyOf(written);
  if (!main || !written || !policy) {
    throw new Refusal(`${name} has no ledger yet; merge what \`countersign init --ledger\` writes`);
  }

  const kept = [main, ...await keptBranches(repository, main)] as const;
  for (const branch of kept) {
    if (branch.tip === await commitOfRef(repository, originRef(branch.name))) continue;
    throw new Refusal(`${branch.name} has commits here that the forge lacks; run this in a fresh clone`);
  }

  let [failures, outages] = [0, 0];
  return {
    ...options,
    project,
    repository,
    forge,
    kept,
    config: written.config,
    policy,
    openRequests: once(async () => {
      const open = await forge.openRequests();
      await fetchHeads({ repository, forge }, open);
      return open;
    }),
    async attempt(label, work) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        if (error instanceof ForgeFailure && error.status === null && ++outages >= MOST_OUTAGES) throw error;
        failures++;
        options.say(`${label}: ${error.message}`);
        return null;
      }
    },
    hasFailed: () => failures > 0,
  };
}

/** Whether the clone has this commit, or can get it. A forge keeps a force-pushed head only for a while. */
export async function obtain(repository: Repository, commit: string): Promise<boolean> {
  if (!/^[0-9a-f]{40,64}$/.test(commit)) return false;
  return await repository.commitOf(commit) !== null || await fetchCommits(repository, [commit]);
}

/** Those of forks are on no branch. One that cannot be had is reported with its request. */
export async function fetchHeads(
  { repository, forge }: Pick<Job, "repository" | "forge">,
  requests: readonly Pick<ForgeRequest, "number" | "head">[],
): Promise<void> {
  const absent = [];
  for (const request of requests) if (!await repository.commitOf(request.head)) absent.push(request);
  const refs = absent.map(({ number }) => forge.refOf(number));
  const isFetched = refs.length === 0 || await fetchCommits(repository, refs);
  for (const { number, head } of absent) {
    if (!isFetched) await fetchCommits(repository, [forge.refOf(number)]);
    await obtain(repository, head);
  }
}

/** So that no tag can stand in for it. */
export const originRef = (branch: string): string => `refs/remotes/origin/${branch}`;
