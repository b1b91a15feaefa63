// A history with no more of each commit's files than tells its policy. Git lists that several times as fast.

import type { Commit } from "../git/history/commits.ts";
import { commitsOf } from "../git/history/spans.ts";
import type { Repository } from "../git/repository.ts";
import { CONFIG_FILE, DEFAULT_SIGNERS } from "./config.ts";
import { pastPolicy } from "./past_policy.ts";
import { signersFiles } from "./policy.ts";

/** Thin commits, newest first. They also list the files in `more`. */
export async function policyLog(
  repository: Repository,
  revisions: readonly string[],
  more: readonly string[] = [],
): Promise<Commit[]> {
  async function pathsAt(commits: readonly string[]): Promise<Set<string>> {
    const policies = await Promise.all(commits.map((commit) => pastPolicy(repository, commit)));
    return new Set([CONFIG_FILE, DEFAULT_SIGNERS, ...more, ...policies.flatMap(({ config }) => signersFiles(config))]);
  }
  const ends = revisions.map((revision) => revision.replace("^", ""));
  const guessed = await pathsAt(ends);
  const commits = await commitsOf(repository, revisions, [...guessed]);
  // An earlier config may have named another signers file.
  const needed = await pathsAt([...ends, ...await commitsWithNewConfig(repository, commits)]);
  return needed.size === guessed.size ? commits : commitsOf(repository, revisions, [...needed]);
}

/** One for each version of the config that these commits, or their parents, have. */
async function commitsWithNewConfig(repository: Repository, commits: readonly Commit[]): Promise<string[]> {
  const ids = new Set(commits.map(({ id }) => id));
  const candidates = commits.flatMap(({ id, parents, files }) => [
    ...parents.length > 1 || files.some(({ path }) => path === CONFIG_FILE) ? [id] : [],
    ...parents.filter((parent) => !ids.has(parent)),
  ]);
  const versions = await Promise.all(candidates.map((id) => repository.identify(`${id}:${CONFIG_FILE}`)));
  return [...new Map(candidates.map((id, index) => [versions[index]?.id, id])).values()];
}
