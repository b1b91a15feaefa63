// The change that the index would commit.

import { join } from "node:path";
import { exists } from "../../runtime/files.ts";
import { Refusal } from "../../runtime/refusal.ts";
import type { Change } from "../change.ts";
import { stagedAgainst } from "../files/listings.ts";
import { parentsOf, trueParents } from "../history/ancestry.ts";
import { stagedMerge } from "../history/merges.ts";
import { FETCH_THE_REST } from "../remedies.ts";
import type { Repository } from "../repository.ts";

/** A change, and the parents of the commit that has or will have it. */
export interface Pending {
  readonly change: Change;
  readonly parents: readonly string[];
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
