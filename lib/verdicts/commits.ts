// Every commit of a range, with its message and its change, from one git process.

import { LIMITS, tooLarge } from "../core/limits.ts";
import { once } from "../core/memoized.ts";
import { Refusal } from "../core/refusal.ts";
import { byteString, fromByteString } from "../core/text.ts";
import { shortId } from "../core/wording.ts";
import { fieldsOf, git, RAW_LOG, tryGit } from "../repo/git.ts";
import { FETCH_THE_REST, type Range, revisionsOf } from "../repo/range.ts";
import type { Repository } from "../repo/repository.ts";
import { type Change, type FileChange, readRaw } from "./change.ts";
import { trueParents } from "./staged.ts";

export interface Commit {
  readonly id: string;
  readonly tree: string;
  readonly parents: readonly string[];
  /** When it was committed, in seconds. */
  readonly time: number;
  readonly author: string;
  readonly text: string;
  /** Against its parent; empty for a merge. */
  readonly files: readonly FileChange[];
}

/** Newest first. */
export async function readCommits(repository: Repository, revisions: readonly string[]): Promise<Commit[]> {
  const format = "--format=%H %T %ct %P%x00%an%x00%B";
  const output = byteString(await git(repository.top, [...RAW_LOG, format, ...revisions, "--"]));
  const commits: Commit[] = [];
  let at = 0;
  const field = (): string => {
    const end = output.indexOf("\0", at);
    if (end < 0) throw new Error("git log ended in the middle of a commit");
    const text = output.slice(at, end);
    at = end + 1;
    return text;
  };
  while (at < output.length) {
    const [id = "", tree = "", time, ...parents] = field().trimEnd().split(" ");
    const [author, text] = [fromByteString(field()), fromByteString(field())];
    if (text.length > LIMITS.messageBytes) {
      throw new Refusal(`the message of ${shortId(id)} is ${tooLarge(LIMITS.messageBytes)}; leave it out of the range`);
    }
    const { files, end } = readRaw(output, output[at] === "\n" ? at + 1 : at);
    at = end;
    commits.push({ id, tree, parents, time: Number(time), author, text, files });
  }
  return commits;
}

/** Why the commits found are not the whole range, or null. */
export async function incompleteness(
  repository: Repository,
  range: Range,
  commits: readonly Commit[],
): Promise<string | null> {
  const roots = commits.filter(({ parents }) => parents.length === 0);
  for (const { id } of repository.shallow ? roots : []) {
    if ((await trueParents(repository, id)).length === 0) continue;
    return `this shallow clone cuts ${range.text} at ${shortId(id)}; ${FETCH_THE_REST}`;
  }
  if (roots.length === 0 || range.base === null) return null;
  if ((await tryGit(repository.top, ["merge-base", range.base, range.tips[0] ?? "HEAD"])).code === 0) return null;
  return `the ends of ${range.text} share no ancestor; name the branch it started from, or ${FETCH_THE_REST}`;
}

/** The change of any of these commits. Merges are worked out together, when the first is asked for. */
export function changesOf(
  repository: Repository,
  commits: readonly Commit[],
): (commit: Commit) => Change | Promise<Change> {
  const ofMerges = once(async () => {
    const merges = commits.filter(({ parents }) => parents.length > 1);
    const changes = await (await import("./merges.ts")).mergeChanges(repository, merges);
    return new Map(merges.map((commit, index) => [commit, changes[index]]));
  });
  return (commit) =>
    commit.parents.length < 2 ? { files: commit.files, merged: [] } : ofMerges().then((changes) => {
      const change = changes.get(commit);
      if (!change) throw new Error(`no change for the merge ${commit.id}`);
      return change;
    });
}

/** Whether a commit of the range is `since` or one of its ancestors. */
export async function historyOf(
  repository: Repository,
  range: Range,
  since: string | undefined,
): Promise<(commit: Commit) => boolean> {
  if (since === undefined) return () => false;
  // A branch or HEAD moves, and would turn every new commit into history.
  const hex = /^[0-9a-f]{4,64}$/i.test(since) ? since.toLowerCase() : null;
  const byId = hex && await repository.commitOf(hex);
  const commit = hex && byId?.startsWith(hex) ? byId : await repository.commitOf(`refs/tags/${since}`);
  // A shallow clone that holds the whole range cannot hold an ancestor of a commit it lacks.
  if (commit === null && repository.shallow) return () => false;
  if (commit === null) {
    throw new Refusal(
      `verdicts.since is '${since}', which is no commit id or tag here; fetch it, or name the last commit of history`,
    );
  }
  const later = new Set(
    fieldsOf(await git(repository.top, ["rev-list", ...revisionsOf(range), `^${commit}`, "--"]), "\n"),
  );
  return ({ id }) => !later.has(id);
}
