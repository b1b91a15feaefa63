// What a merge adds to the merge that git makes by itself.

import { join } from "node:path";
import { inBatches } from "../../runtime/batches.ts";
import { remove, writeAtomically } from "../../runtime/files.ts";
import { LIMITS } from "../../runtime/limits.ts";
import { bytesOf } from "../../text/encoding.ts";
import { asGitPath, type GitPath } from "../../text/git_path.ts";
import { type CarriedFile, type Change, type FileChange, readRaw } from "../change.ts";
import { SUBMODULE } from "../files/listings.ts";
import type { Repository } from "../repository.ts";
import { RAW_DIFF } from "../run.ts";
import { type ScratchGit, withScratch } from "../scratch.ts";
import { carriedIn, unionLines, unionPaths } from "./merge_refinements.ts";

interface OwnMerge {
  readonly tree: string;
  readonly conflicts: readonly GitPath[];
  /** For each conflict between two commits of a submodule, those two: the first parent's, then the other's. */
  readonly submodules: ReadonlyMap<GitPath, readonly string[]>;
}

function ownMergeIn(result: string): OwnMerge {
  const [clean, tree = "", ...stages] = result.split("\0");
  const conflicts = new Set<GitPath>();
  const submodules = new Map<GitPath, string[]>();
  for (const entry of stages) {
    const tab = entry.indexOf("\t");
    const [mode, id = "", stage] = entry.slice(0, tab).split(" ");
    const path = asGitPath(entry.slice(tab + 1));
    conflicts.add(path);
    if (mode === SUBMODULE && stage !== "1") submodules.set(path, [...submodules.get(path) ?? [], id]);
  }
  // Some conflicts, such as a directory renamed to two places, belong to no file.
  if (clean === "0" && conflicts.size === 0) conflicts.add(asGitPath("."));
  return { tree, conflicts: [...conflicts], submodules };
}

async function mergePairs(run: ScratchGit, pairs: readonly (readonly string[])[]): Promise<OwnMerge[]> {
  const options = ["--write-tree", "--stdin", "--no-messages", "--allow-unrelated-histories"];
  const output = await run(["merge-tree", ...options], pairs.map((pair) => `${pair.join(" ")}\n`).join(""));
  return output.split("\0\0").slice(0, -1).map(ownMergeIn);
}

async function commitOf(run: ScratchGit, tree: string, parents: readonly string[]): Promise<string> {
  return (await run(["commit-tree", "-m", "-", ...parents.flatMap((id) => ["-p", id]), tree])).trim();
}

/** One process merges every first pair; only an octopus needs more. */
async function ownMerges(run: ScratchGit, merges: readonly (readonly string[])[]): Promise<OwnMerge[]> {
  const results = await mergePairs(run, merges.map((parents) => parents.slice(0, 2)));
  for (const [index, parents] of merges.entries()) {
    for (let count = 2; count < parents.length; count++) {
      const { tree = "", conflicts = [] } = results[index] ?? {};
      const partial = await commitOf(run, tree, parents.slice(0, count));
      const [next] = await mergePairs(run, [[partial, parents[count] ?? ""]]);
      results[index] = {
        tree: next?.tree ?? "",
        conflicts: [...conflicts, ...next?.conflicts ?? []],
        submodules: new Map(),
      };
    }
  }
  return results;
}

/**
 * The old side is left empty: the parents stand for it, and git's conflict markers differ between versions. A
 * conflict settled by keeping what git left is a decision too, and is listed with both sides empty.
 */
function beyond(own: OwnMerge, differing: readonly FileChange[]): FileChange[] {
  const empty = { oldMode: "", oldId: "", newMode: "", newId: "" };
  const files = new Map<string, FileChange>(own.conflicts.map((path) => [path, { ...empty, path }]));
  for (const { path, newMode, newId } of differing) files.set(path, { ...empty, path, newMode, newId });
  return [...files.values()];
}

/** With the submodule at hand, git takes the later of two commits by itself. Which is later cannot be seen here. */
function isOneSideOfSubmodule({ submodules }: OwnMerge, { path, newId }: FileChange): boolean {
  const sides = submodules.get(path);
  return sides?.length === 2 && (newId === "" || sides.includes(newId));
}

interface Site {
  readonly repository: Repository;
  readonly run: ScratchGit;
  readonly folder: string;
}

interface Made {
  readonly parents: readonly string[];
  readonly own: OwnMerge;
  /** Against the tree of `own`. */
  readonly differing: readonly FileChange[];
  readonly carried: readonly CarriedFile[];
  against(tree: string): Promise<FileChange[]>;
}

/** Attributes matter only to a conflict, so only then is the merge made again, with its first parent's. */
async function changeOf({ repository, run, folder }: Site, made: Made): Promise<Change> {
  const { parents, own } = made;
  const plain = beyond(own, made.differing);
  let files = plain;
  const unions = await unionPaths(repository, run, parents[0] ?? "", own.conflicts);
  if (unions.length > 0) {
    writeAtomically(join(folder, "info/attributes"), unionLines(unions));
    const [again = own] = await ownMerges(run, [parents]);
    remove(join(folder, "info/attributes"));
    files = beyond(again, await made.against(again.tree));
  }
  files = files.filter((file) => !isOneSideOfSubmodule(own, file));
  const listed = new Set(files.map(({ path }) => path));
  const carried = made.carried.filter(({ path }) => !listed.has(path));
  return { files, merged: parents, carried, plain: files.length === plain.length ? undefined : plain };
}

type Merge = { readonly id: string; readonly tree: string; readonly parents: readonly string[] };

/** Git keeps every tree that it has merged in memory until it ends. */
const MERGES_IN_A_PROCESS = 300;

/** The change of each merge commit, in order. */
export async function mergeChanges(repository: Repository, merges: readonly Merge[]): Promise<Change[]> {
  const lots = Array.from(
    { length: Math.ceil(merges.length / MERGES_IN_A_PROCESS) },
    (_, index) => merges.slice(index * MERGES_IN_A_PROCESS, (index + 1) * MERGES_IN_A_PROCESS),
  );
  return (await inBatches(lots, (lot) => changesOfLot(repository, lot), 2)).flat();
}

function changesOfLot(repository: Repository, merges: readonly Merge[]): Promise<Change[]> {
  return withScratch(repository, async (run, folder) => {
    const owns = await ownMerges(run, merges.map(({ parents }) => parents));
    const pairs = merges.map(({ tree }, index) => `${owns[index]?.tree} ${tree}\n`);
    const output = await run(["diff-tree", "--stdin", "-r", ...RAW_DIFF], pairs.join(""));
    const carried = await carriedIn(run, merges);
    const changes = [];
    let at = 0;
    for (const [index, { parents, tree }] of merges.entries()) {
      const [own, header = ""] = [owns[index], pairs[index]];
      if (!own || !output.startsWith(header, at)) throw new Error(`git did not merge ${parents.join(" and ")}`);
      const { files: differing, end } = readRaw(output, at + header.length);
      at = end;
      const against = async (other: string) => readRaw(await run(["diff-tree", "-r", ...RAW_DIFF, other, tree])).files;
      changes.push(
        await changeOf({ repository, run, folder }, {
          parents,
          own,
          differing,
          carried: carried[index] ?? [],
          against,
        }),
      );
    }
    return changes;
  });
}

/** The change of a merge that is still in the index. `stagedAgainst` lists the index against a scratch tree. */
export function stagedMerge(
  repository: Repository,
  parents: readonly string[],
  stagedAgainst: (tree: string, env: Record<string, string>) => Promise<FileChange[]>,
): Promise<Change> {
  return withScratch(repository, async (run, folder) => {
    const [own] = await ownMerges(run, [parents]);
    if (!own) throw new Error(`git did not merge ${parents.join(" and ")}`);
    const against = (tree: string) =>
      stagedAgainst(tree, { GIT_ALTERNATE_OBJECT_DIRECTORIES: join(folder, "objects") });
    const [carried = []] = await carriedIn(run, [{ id: await commitOf(run, own.tree, parents), parents }]);
    return changeOf({ repository, run, folder }, {
      parents,
      own,
      differing: await against(own.tree),
      carried,
      against,
    });
  });
}

/** What merging the tip would change in the target; null on a conflict. */
export function trialMerge(repository: Repository, target: string, tip: string): Promise<FileChange[] | null> {
  return withScratch(repository, async (run) => {
    const [merge] = await mergePairs(run, [[target, tip]]);
    if (!merge || merge.conflicts.length > 0) return null;
    const { files } = readRaw(await run(["diff-tree", "-r", ...RAW_DIFF, target, merge.tree]));
    const ofTip = readRaw(await run(["diff-tree", "-r", ...RAW_DIFF, tip, merge.tree])).files;
    const made = new Set(
      ofTip.filter(({ newMode }) => newMode.startsWith("1") && newMode !== SUBMODULE).map(({ newId }) => newId),
    );
    for (const { newId } of files.filter(({ newId }) => made.has(newId))) {
      const bytes = bytesOf(await run(["cat-file", "blob", newId]));
      repository.remember(newId, bytes.length > LIMITS.fileBytes ? null : bytes);
    }
    return files;
  });
}
