// Which files a commit, the index and the work tree hold.
// Paths are relative to the shell's folder, which may be a subfolder.

import { relative } from "node:path";
import type { Shell } from "../../runtime/shell.ts";
import { byteString } from "../../text/encoding.ts";
import { textOfPath } from "../../text/git_path.ts";
import { type FileChange, readRaw } from "../change.ts";
import { Repository } from "../repository.ts";
import { fieldsOf, git, RAW_DIFF, tryGit } from "../run.ts";
import { withoutFilters } from "../settings.ts";

export const SYMLINK = "120000";
export const SUBMODULE = "160000";

export interface Stored {
  readonly mode: string;
  readonly id: string;
}

/** The words before the tab of each entry, and the path after it. */
async function listing(shell: Shell, args: readonly string[]): Promise<{ words: string[]; path: string }[]> {
  return fieldsOf(await git(shell, args)).map((entry) => {
    const tab = entry.indexOf("\t");
    return { words: entry.slice(0, tab).split(" "), path: entry.slice(tab + 1) };
  });
}

export async function committedFiles(shell: Shell, commit: string): Promise<Map<string, Stored>> {
  const entries = await listing(shell, ["ls-tree", "-z", "-r", commit]);
  return new Map(entries.map(({ words: [mode = "", , id = ""], path }) => [path, { mode, id }]));
}

/** What the next commit would hold: a file that was only marked with `git add -N` is not among them. */
export async function stagedFiles(repository: Repository, root: string): Promise<Map<string, Stored>> {
  const folder = relative(repository.top, root).replaceAll("\\", "/");
  const prefix = folder === "" ? "" : `${folder}/`;
  const files = new Map<string, Stored>();
  for (const { path, newMode, newId } of await stagedAgainst(repository, undefined)) {
    const name = textOfPath(path);
    if (name.startsWith(prefix)) files.set(name.slice(prefix.length), { mode: newMode, id: newId });
  }
  return files;
}

/** The tracked files that a sparse checkout leaves out. */
export async function filesOutsideCone(shell: Shell): Promise<Map<string, Stored>> {
  const entries = await listing(shell, ["ls-files", "-z", "-t", "--stage"]);
  const skipped = entries.filter(({ words: [tag] }) => tag === "S");
  return new Map(skipped.map(({ words: [, mode = "", id = ""], path }) => [path, { mode, id }]));
}

/** Tracked files, and untracked ones that are not ignored. `searched` says whether `git grep` reads it from disk. */
export async function workTreeFiles(shell: Shell): Promise<{ path: string; searched: boolean }[]> {
  const entries = fieldsOf(await git(shell, ["ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard"]));
  return entries.map((entry) => ({ path: entry.slice(2), searched: entry.startsWith("H") }));
}

/** The blobs of a commit that a partial clone has not fetched. */
export async function unfetchedBlobs(repository: Repository, commit: string): Promise<Set<string>> {
  const args = ["rev-list", "--objects", "--no-walk", "--quiet", "--missing=print", commit, "--"];
  return new Set(fieldsOf(await git(repository.shell, args), "\n").map((line) => line.slice(1)));
}

/** The files that differ between two commits. */
export async function filesChanged(repository: Repository, before: string, after: string): Promise<FileChange[]> {
  return readRaw(byteString(await git(repository.shell, ["diff-tree", "-r", ...RAW_DIFF, before, after, "--"]))).files;
}

/** The paths that differ between HEAD and the work tree. */
export async function uncommittedPaths(repository: Repository): Promise<string[]> {
  const env = await withoutFilters(repository.shell);
  const args = ["status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all", "--untracked-files=normal"];
  return fieldsOf(await git(repository.shell, args, { env })).map((entry) => entry.slice(3));
}

/** Whether git would leave a file out, whether or not it exists yet. A tracked file is never left out. */
export async function isIgnoredIn(shell: Shell, path: string): Promise<boolean> {
  return (await tryGit(shell, ["check-ignore", "--quiet", "--", `./${path}`])).code === 0;
}

const EMPTY_TREES: Record<string, string> = {
  sha1: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
  sha256: "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
};

/** The index against a tree; with none, against the empty one. */
export async function stagedAgainst(
  repository: Repository,
  tree: string | undefined,
  env?: Record<string, string>,
): Promise<FileChange[]> {
  const base = tree ?? EMPTY_TREES[repository.objectFormat] ?? "";
  const args = ["diff-index", "--cached", "--ita-invisible-in-index", ...RAW_DIFF, base, "--"];
  return readRaw(byteString(await (env ? git(repository.shell, args, { env }) : repository.ask(args)))).files;
}
