// The net change between two commits, as it lands.

import { Refusal } from "../../runtime/refusal.ts";
import { byteString } from "../../text/encoding.ts";
import { shortId } from "../../text/wording.ts";
import { type FileChange, readRaw } from "../change.ts";
import { filesChanged } from "../files/listings.ts";
import { FETCH_THE_REST } from "../remedies.ts";
import { Repository } from "../repository.ts";
import { git, RAW_DIFF } from "../run.ts";
import { mergeBases } from "./ancestry.ts";
import { type Commit, readCommits } from "./commits.ts";
import { trialMerge } from "./merges.ts";

export interface Span {
  /** Null before a root commit. */
  readonly base: string | null;
  readonly head: string;
  readonly files: readonly FileChange[];
}

/** From the target's tip to git's merge of the two; on a conflict, from their merge base to the tip. */
export async function requestSpan(repository: Repository, target: string, head: string): Promise<Span> {
  const [start] = await mergeBases(repository, head, [target]);
  if (start === undefined) {
    const remedy = repository.shallow ? FETCH_THE_REST : "name the branch that it started from";
    throw new Refusal(`${shortId(target)} and ${shortId(head)} share no ancestor; ${remedy}`);
  }
  const merged = start === target ? null : await trialMerge(repository, target, head);
  if (merged) return { base: target, head, files: merged };
  return { base: start, head, files: await filesChanged(repository, start, head) };
}

/** What each commit changed against its first parent, by one process. */
export async function landedFiles(
  repository: Repository,
  commits: readonly Commit[],
): Promise<Map<string, FileChange[]>> {
  const byCommit = new Map<string, FileChange[]>();
  if (commits.length === 0) return byCommit;
  const input = commits.map(({ id, parents }) => `${[id, ...parents.slice(0, 1)].join(" ")}\n`).join("");
  const output = byteString(
    await git(repository.shell, ["diff-tree", "--stdin", "--always", "--root", "-r", ...RAW_DIFF], { input }),
  );
  let at = 0;
  for (const { id } of commits) {
    if (!output.startsWith(`${id}\0`, at)) throw new Error(`git did not list the commit ${id}`);
    const { files, end } = readRaw(output, at + id.length + 1);
    byCommit.set(id, files);
    at = end;
  }
  return byCommit;
}

/** Each commit against its first parent, in order. */
export async function landedSpans(repository: Repository, commits: readonly Commit[]): Promise<Span[]> {
  const ofMerge = await landedFiles(repository, commits.filter(({ parents }) => parents.length > 1));
  return commits.map(({ id, parents, files }) => ({
    base: parents[0] ?? null,
    head: id,
    files: ofMerge.get(id) ?? files,
  }));
}

/** Thin commits, each with all of its files. */
export async function withAllFiles(repository: Repository, commits: readonly Commit[]): Promise<Commit[]> {
  const files = await landedFiles(repository, commits.filter(({ parents }) => parents.length < 2));
  return commits.map((commit) => ({ ...commit, files: files.get(commit.id) ?? [] }));
}

export const commitsOfSpan = (repository: Repository, { base, head }: Omit<Span, "files">): Promise<Commit[]> =>
  commitsOf(repository, base === null ? [head] : [head, `^${base}`]);

export async function commitsOf(
  repository: Repository,
  revisions: readonly string[],
  only?: readonly string[],
): Promise<Commit[]> {
  const batches = [];
  for await (const batch of readCommits(repository, revisions, only)) batches.push(batch);
  return batches.flat();
}
