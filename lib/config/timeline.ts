// How a range landed, one first-parent commit at a time, and the policy that was in force at each.

import { parentsOf } from "../git/history/ancestry.ts";
import type { Commit } from "../git/history/commits.ts";
import type { Range } from "../git/history/range.ts";
import { Repository } from "../git/repository.ts";
import { memoized } from "../runtime/memoized.ts";
import { gitPathOf } from "../text/git_path.ts";
import { CONFIG_FILE } from "./config.ts";
import { NO_POLICY, type PastPolicy, pastPolicy, writtenPolicy } from "./past_policy.ts";
import { type Policy, signersFiles } from "./policy.ts";

/** A commit on the first-parent line, with the commits that it brings in if it is a merge. */
export interface Landing {
  readonly commit: Commit;
  readonly brought: readonly Commit[];
  /** The policy of its first parent. Commits with the same config and signers share one object. */
  readonly before: PastPolicy;
  readonly after: PastPolicy;
}

export interface Timeline {
  /** Oldest first. */
  readonly landings: readonly Landing[];
  landingOf(commit: string): Landing | undefined;
  /** The policy that a commit's author had: its first parent's. */
  policyUnder(commit: Commit): PastPolicy;
}

/** The blob that a path has in each commit and first parent, `""` for none. Git is asked only where no change tells. */
async function versionsOf(
  repository: Repository,
  commits: readonly Commit[],
  path: string,
): Promise<Map<string, string>> {
  const wanted = gitPathOf(path);
  const parentOf = new Map(commits.map(({ id, parents }) => [id, parents[0]]));
  const versions = new Map<string, string>();
  const unknown: string[] = [];
  for (const { id, parents, files } of commits) {
    const changed = files.find((file) => file.path === wanted);
    if (changed || parents.length === 0) versions.set(id, changed?.newId.replace(/^0+$/, "") ?? "");
    if (parents.length > 1) unknown.push(id);
    if (parents[0] !== undefined && !parentOf.has(parents[0])) unknown.push(parents[0]);
  }
  await Promise.all(
    unknown.map(async (id) => versions.set(id, (await repository.identify(`${id}:${path}`))?.id ?? "")),
  );
  for (const commit of commits) {
    const alike = [];
    let id: string | undefined = commit.id;
    for (; id !== undefined && !versions.has(id); id = parentOf.get(id)) alike.push(id);
    for (const later of alike) versions.set(later, versions.get(id ?? "") ?? "");
  }
  return versions;
}

async function policiesOf(repository: Repository, commits: readonly Commit[]): Promise<Map<string, PastPolicy>> {
  const versions = memoized((path: string) => versionsOf(repository, commits, path));
  const signersVersions = new Map<string, Map<string, string>[]>([["", []]]);
  const shared = new Map([["", NO_POLICY]]);
  const policies = new Map<string, PastPolicy>();
  for (const [id, version] of await versions(CONFIG_FILE)) {
    let ofSigners = signersVersions.get(version);
    if (!ofSigners) {
      const written = await writtenPolicy(repository, id);
      ofSigners = "fault" in written ? [] : await Promise.all(signersFiles(written.config).map(versions));
      signersVersions.set(version, ofSigners);
    }
    let key = version;
    for (const signers of ofSigners) key += ` ${signers.get(id)}`;
    const policy = shared.get(key) ?? await pastPolicy(repository, id);
    shared.set(key, policy);
    policies.set(id, policy);
  }
  return policies;
}

/** Takes out of `waiting` the commits that only a merge's later parents lead to. */
function takeBrought(merge: Commit, waiting: Map<string, Commit>): Commit[] {
  const brought: Commit[] = [];
  const ids = merge.parents.slice(1);
  for (const id of ids) {
    const commit = waiting.get(id);
    if (!commit) continue;
    waiting.delete(id);
    brought.push(commit);
    ids.push(...commit.parents);
  }
  return brought;
}

/**
 * The commits with their policies, and each merge's parents in the order of its line. Merging a history that has long had
 * a ledger into a branch from before it does not start the ledger anew.
 */
export async function withPolicies(repository: Repository, commits: readonly Commit[]) {
  const policies = await policiesOf(repository, commits);
  const ordered: Commit[] = [];
  for (const commit of commits) {
    const [first = "", ...others] = commit.parents;
    const main = others.length === 0 || policies.get(first)?.config.ledger
      ? undefined
      : await parentWithLedger(repository, others, policies);
    if (main !== undefined && !policies.has(main)) policies.set(main, await pastPolicy(repository, main));
    ordered.push(main ? { ...commit, parents: [main, ...commit.parents.filter((id) => id !== main)] } : commit);
  }
  return { commits: ordered, policyAt: (id: string | undefined): PastPolicy => policies.get(id ?? "") ?? NO_POLICY };
}

/** The first that has a ledger, and whose own first parent had one. */
export async function parentWithLedger(
  repository: Repository,
  parents: readonly string[],
  known: ReadonlyMap<string, Policy> = new Map(),
): Promise<string | undefined> {
  const hasLedger = async (id: string | undefined): Promise<boolean> =>
    id !== undefined && (known.get(id) ?? await pastPolicy(repository, id)).config.ledger !== undefined;
  for (const id of parents) if (await hasLedger(id) && await hasLedger((await parentsOf(repository, id))[0])) return id;
  return undefined;
}

export async function timelineOf(repository: Repository, range: Range, given: readonly Commit[]): Promise<Timeline> {
  const { commits, policyAt } = await withPolicies(repository, given);
  const waiting = new Map(commits.map((commit) => [commit.id, commit]));
  const landings: Landing[] = [];
  const byCommit = new Map<string, Landing>();
  for (const tip of range.tips) {
    const line: Commit[] = [];
    for (let next = waiting.get(tip); next; next = waiting.get(next.parents[0] ?? "")) line.push(next);
    for (const commit of line.reverse()) {
      waiting.delete(commit.id);
      const brought = takeBrought(commit, waiting);
      const landing = { commit, brought, before: policyAt(commit.parents[0]), after: policyAt(commit.id) };
      landings.push(landing);
      for (const { id } of [commit, ...brought]) byCommit.set(id, landing);
    }
  }
  return { landings, landingOf: (id) => byCommit.get(id), policyUnder: ({ parents }) => policyAt(parents[0]) };
}
