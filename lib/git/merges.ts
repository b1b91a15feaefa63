// What a merge adds to the merge that git makes by itself.
//
// Git merges in a scratch repository that borrows the real one's objects: nothing is written to the real one, and no
// merge driver or setting of its config takes part.

import { join } from "node:path";
import { exists, remove, writeAtomically, writing } from "../runtime/files.ts";
import { LIMITS } from "../runtime/limits.ts";
import { Refusal } from "../runtime/refusal.ts";
import { bytesOf, byteString, lossyText } from "../text/encoding.ts";
import { type Change, type FileChange, readRaw } from "./change.ts";
import { SUBMODULE } from "./listings.ts";
import { asGitPath, type GitPath } from "./path.ts";
import { FETCH_THE_CONTENTS } from "./remedies.ts";
import type { Repository } from "./repository.ts";
import { git, RAW_DIFF } from "./run.ts";

interface OwnMerge {
  readonly tree: string;
  readonly conflicts: readonly GitPath[];
}

type ScratchGit = (args: readonly string[], input?: string) => Promise<string>;

/** `union` is git's own driver, and keeps only lines that one of the sides has. */
async function unionAttributes(repository: Repository, commit: string): Promise<string> {
  const bytes = (await repository.read(`${commit}:.gitattributes`))?.bytes;
  return lossyText(bytes ?? new Uint8Array()).split("\n").filter((line) => /\smerge=union\b/.test(line))
    .map((line) => `${line.trim().split(/\s/)[0]} merge=union\n`).join("");
}

export async function withScratch<T>(
  repository: Repository,
  tip: string,
  work: (git: ScratchGit, objects: string) => Promise<T>,
): Promise<T> {
  const scratch = writing("a temporary directory", () => Deno.makeTempDirSync({ prefix: "countersign-" }));
  try {
    const extension = repository.objectFormat === "sha1"
      ? ""
      : `[extensions]\nobjectformat=${repository.objectFormat}\n`;
    const files = {
      HEAD: "ref: refs/heads/none\n",
      config:
        `[core]\nrepositoryformatversion=1\nbare=true\nattributesFile=/dev/null\n[user]\nname=-x\nemail=x\n${extension}`,
      "refs/.keep": "",
      "objects/info/alternates": `${join(repository.commonDir, "objects")}\n`,
      "info/attributes": await unionAttributes(repository, tip),
    };
    for (const [name, text] of Object.entries(files)) writeAtomically(join(scratch, name), text);
    const shallow = join(repository.commonDir, "shallow");
    if (exists(shallow)) Deno.copyFileSync(shallow, join(scratch, "shallow"));
    const run: ScratchGit = async (args, input) =>
      byteString(await git(scratch, args, { input, isolated: true, env: { GIT_DIR: scratch } }));
    return await work(run, join(scratch, "objects"));
  } catch (error) {
    if (!repository.partial) throw error;
    throw new Refusal(`a merge is judged by making it again, from contents that are not here; ${FETCH_THE_CONTENTS}`);
  } finally {
    remove(scratch);
  }
}

async function mergePairs(run: ScratchGit, pairs: readonly (readonly string[])[]): Promise<OwnMerge[]> {
  const options = ["--write-tree", "--stdin", "--name-only", "--no-messages", "--allow-unrelated-histories"];
  const output = await run(["merge-tree", ...options], pairs.map((pair) => `${pair.join(" ")}\n`).join(""));
  return output.split("\0\0").slice(0, -1).map((result) => {
    const [clean, tree = "", ...conflicts] = result.split("\0");
    // Some conflicts, such as a directory renamed to two places, belong to no file.
    return { tree, conflicts: (clean === "0" && conflicts.length === 0 ? ["."] : conflicts).map(asGitPath) };
  });
}

/** One process merges every first pair; only an octopus needs more. */
async function ownMerges(run: ScratchGit, merges: readonly (readonly string[])[]): Promise<OwnMerge[]> {
  const results = await mergePairs(run, merges.map((parents) => parents.slice(0, 2)));
  for (const [index, parents] of merges.entries()) {
    for (let count = 2; count < parents.length; count++) {
      const { tree = "", conflicts = [] } = results[index] ?? {};
      const partial = await run([
        "commit-tree",
        "-m",
        "-",
        ...parents.slice(0, count).flatMap((id) => ["-p", id]),
        tree,
      ]);
      const [next] = await mergePairs(run, [[partial.trim(), parents[count] ?? ""]]);
      results[index] = { tree: next?.tree ?? "", conflicts: [...conflicts, ...next?.conflicts ?? []] };
    }
  }
  return results;
}

/**
 * The old side is left empty: the parents stand for it, and git's conflict markers differ between versions. A
 * conflict settled by keeping what git left is a decision too, and is listed with both sides empty.
 */
function beyond(parents: readonly string[], own: OwnMerge, differing: readonly FileChange[]): Change {
  const empty = { oldMode: "", oldId: "", newMode: "", newId: "" };
  const files = new Map<string, FileChange>(own.conflicts.map((path) => [path, { ...empty, path }]));
  for (const { path, newMode, newId } of differing) files.set(path, { ...empty, path, newMode, newId });
  return { files: [...files.values()], merged: parents };
}

/** The change of each merge commit, in order. */
export function mergeChanges(
  repository: Repository,
  merges: readonly { readonly tree: string; readonly parents: readonly string[] }[],
): Promise<Change[]> {
  return withScratch(repository, merges[0]?.parents[0] ?? "HEAD", async (run) => {
    const own = await ownMerges(run, merges.map(({ parents }) => parents));
    const pairs = merges.map(({ tree }, index) => `${own[index]?.tree} ${tree}\n`);
    const output = await run(["diff-tree", "--stdin", "-r", ...RAW_DIFF], pairs.join(""));
    let at = 0;
    return merges.map(({ parents }, index) => {
      const [merge, header = ""] = [own[index], pairs[index]];
      if (!merge || !output.startsWith(header, at)) throw new Error(`git did not merge ${parents.join(" and ")}`);
      const { files, end } = readRaw(output, at + header.length);
      at = end;
      return beyond(parents, merge, files);
    });
  });
}

/** The change of a merge that is still in the index. `stagedAgainst` lists the index against a scratch tree. */
export function stagedMerge(
  repository: Repository,
  parents: readonly string[],
  stagedAgainst: (tree: string, env: Record<string, string>) => Promise<FileChange[]>,
): Promise<Change> {
  return withScratch(repository, parents[0] ?? "HEAD", async (run, objects) => {
    const [own] = await ownMerges(run, [parents]);
    if (!own) throw new Error(`git did not merge ${parents.join(" and ")}`);
    return beyond(parents, own, await stagedAgainst(own.tree, { GIT_ALTERNATE_OBJECT_DIRECTORIES: objects }));
  });
}

/** What merging the tip would change in the target; null on a conflict. */
export function trialMerge(repository: Repository, target: string, tip: string): Promise<FileChange[] | null> {
  return withScratch(repository, target, async (run) => {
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
