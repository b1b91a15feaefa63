// Over all history there is no base: each commit is judged by the rules its first parent had.

import { type Demands, demandsOf } from "../checks/verdicts/demands.ts";
import type { Commit } from "../git/commits.ts";
import type { Range } from "../git/range.ts";
import type { Repository } from "../git/repository.ts";
import { memoized } from "../runtime/memoized.ts";
import { Refusal } from "../runtime/refusal.ts";
import { toByteString } from "../text/encoding.ts";
import { CONFIG_FILE, defaultConfig } from "./config.ts";
import { type Policy, policyAt } from "./policy.ts";

/** The blob a path has in each commit (`""` for none). The listed changes tell; git is asked only about merges. */
async function versionsOf(
  repository: Repository,
  commits: readonly Commit[],
  path: string,
): Promise<Map<string, string>> {
  const wanted = toByteString(path);
  const versions = new Map<string, string>();
  await Promise.all(commits.map((commit) => {
    const changed = commit.files.find((file) => file.path === wanted);
    if (changed || commit.parents.length === 0) versions.set(commit.id, changed?.newId.replace(/^0+$/, "") ?? "");
    if (commit.parents.length < 2) return;
    return repository.identify(`${commit.id}:${path}`).then((blob) => versions.set(commit.id, blob?.id ?? ""));
  }));
  const parentOf = new Map(commits.map(({ id, parents }) => [id, parents[0]]));
  for (const commit of commits) {
    const unknown = [];
    let id: string | undefined = commit.id;
    for (; id !== undefined && !versions.has(id); id = parentOf.get(id)) unknown.push(id);
    for (const later of unknown) versions.set(later, versions.get(id ?? "") ?? "");
  }
  return versions;
}

/** The rules for each of `judged`. */
export async function pastRules(
  repository: Repository,
  range: Range,
  commits: readonly Commit[],
  judged: readonly Commit[],
  local: Policy,
  extraGates: readonly string[],
): Promise<Map<Commit, Demands>> {
  // A config that was never committed has no history: it is being tried out on all of it.
  const committed = (await policyAt(repository, range.tips[0] ?? "HEAD")).written;
  const unwritten = committed ? { ...local, config: defaultConfig() } : local;
  const versions = memoized((path: string) => versionsOf(repository, commits, path));
  const configs = await versions(CONFIG_FILE);
  const policies = new Map([["", unwritten]]);
  const demands = new Map<string, Demands>();
  const result = new Map<Commit, Demands>();
  for (const commit of judged) {
    const [parent = ""] = commit.parents;
    const version = configs.get(parent) ?? "";
    const policy = policies.get(version) ?? await readPast(repository, parent);
    policies.set(version, policy);
    const { signers } = policy.config.verdicts;
    const key = version && signers ? `${version} ${(await versions(signers)).get(parent)}` : version;
    const found = demands.get(key) ??
      await demandsOf(version ? await readPast(repository, parent) : policy, extraGates, version !== "");
    demands.set(key, found);
    result.set(commit, found);
  }
  return result;
}

async function readPast(repository: Repository, commit: string): Promise<Policy> {
  try {
    const policy = await policyAt(repository, commit);
    if (policy.written) return policy;
    throw new Refusal(`the contents of ${commit}:${CONFIG_FILE} are not in this clone; fetch it without --filter`);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(`${error.message} (to leave that part of history out, set verdicts.since to a later commit)`);
  }
}
