// The change that the index would commit.

import { join } from "node:path";
import { exists } from "../../runtime/files.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { byteString } from "../../text/encoding.ts";
import { parentsOf, trueParents } from "../history/ancestry.ts";
import { type Change, type FileChange, readRaw } from "../change.ts";
import { stagedMerge } from "../history/merges.ts";
import { FETCH_THE_REST } from "../remedies.ts";
import type { Repository } from "../repository.ts";
import { git, RAW_DIFF } from "../run.ts";

/** A change, and the parents of the commit that has or will have it. */
export interface Pending {
  readonly change: Change;
  readonly parents: readonly string[];
}

const EMPTY_TREES: Record<string, string> = {
  sha1: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
  sha256: "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
};

export async function stagedAgainst(
  repository: Repository,
  tree: string | undefined,
  env?: Record<string, string>,
): Promise<FileChange[]> {
  const base = tree ?? EMPTY_TREES[repository.objectFormat] ?? "";
  const args = ["diff-index", "--cached", "--ita-invisible-in-index", ...RAW_DIFF, base, "--"];
  return readRaw(byteString(await (env ? git(repository.top, args, { env }) : repository.ask(args)))).files;
}

async function stagedOn(repository: Repository, parents: readonly string[]): Promise<Pending> {
  if (parents.length < 2) {
    return { parents, change: { files: await stagedAgainst(repository, parents[0]), merged: [] } };
  }
  return {
    parents,
    change: await stagedMerge(repository, parents, (tree, env) => stagedAgainst(repository, tree, env)),
  };
}

/** The index as a new commit on HEAD, or as the merge that is under way. */
export async function stagedChange(repository: Repository): Promise<Pending> {
  const mergeHead = join(repository.gitDir, "MERGE_HEAD");
  const others = exists(mergeHead) && Deno.lstatSync(mergeHead).isFile
    ? Deno.readTextFileSync(mergeHead).match(/^[0-9a-f]{40,64}$/gm) ?? []
    : [];
  // A merged tag is listed by its own id.
  const commits = await Promise.all(others.map(async (id) => await repository.commitOf(id) ?? id));
  return stagedOn(repository, repository.head === null ? [] : [repository.head, ...commits]);
}

/** The index as a replacement for HEAD; null when there is no HEAD, or its parents are not in this clone. */
export async function amendedChange(repository: Repository): Promise<Pending | null> {
  if (repository.head === null) return null;
  const parents = await parentsOf(repository, repository.head);
  if (repository.shallow && (await trueParents(repository, repository.head)).length > parents.length) return null;
  return stagedOn(repository, parents);
}

export async function requireAmended(repository: Repository): Promise<Pending> {
  const pending = await amendedChange(repository);
  if (pending) return pending;
  throw new Refusal(
    repository.head ? `HEAD's parent is not in this clone; ${FETCH_THE_REST}` : "there is no commit to amend",
  );
}
