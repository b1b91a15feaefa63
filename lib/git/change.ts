// A change as git lists it, with no rename detection.

import { asGitPath, type GitPath, textOfPath } from "../text/git_path.ts";
import { pathspecMatcher } from "./pathspec.ts";
import { unmerged } from "./run.ts";

export interface FileChange {
  readonly path: GitPath;
  readonly oldMode: string;
  readonly oldId: string;
  readonly newMode: string;
  readonly newId: string;
}

export interface CarriedFile extends FileChange {
  /** What the other side called it. Empty when that could not be found. */
  readonly from: readonly GitPath[];
}

export interface Change {
  readonly files: readonly FileChange[];
  /** A merge's parents; `files` is then what it adds to git's own merge of them. Empty for any other commit. */
  readonly merged: readonly string[];
  /** The files that git's merge moved an edit into. They belong to a gate's part if the edit was made outside it. */
  readonly carried?: readonly CarriedFile[];
  /** A merge's files, with those that attributes or a submodule settled. A verdict on these covers it too. */
  readonly plain?: readonly FileChange[];
}

/** Reads the whole `--raw -z` entries that start at `at` in a byte string. */
export function readRaw(text: string, at = 0): { files: FileChange[]; end: number } {
  const files: FileChange[] = [];
  while (text[at] === ":") {
    const pathStart = text.indexOf("\0", at) + 1;
    const pathEnd = text.indexOf("\0", pathStart);
    if (pathStart === 0 || pathEnd < 0) break;
    const [oldMode = "", newMode = "", oldId = "", newId = "", status] = text.slice(at + 1, pathStart - 1).split(" ");
    const path = asGitPath(text.slice(pathStart, pathEnd));
    if (status === "U") throw unmerged(textOfPath(path));
    files.push({ path, oldMode, oldId, newMode, newId });
    at = pathEnd + 1;
  }
  return { files, end: at };
}

const matchers = new WeakMap<readonly string[], (path: GitPath) => boolean>();

/** The part of a change that lies within a gate's pathspecs. */
export function within(change: Change, paths: readonly string[]): Change {
  if (paths.length === 0) return change;
  const matches = matchers.get(paths) ?? pathspecMatcher(paths);
  matchers.set(paths, matches);
  const files = change.files.filter(({ path }) => matches(path));
  if (change.merged.length === 0) return files.length === change.files.length ? change : { ...change, files };
  const entering =
    change.carried?.filter(({ path, from }) => matches(path) && !(from.length > 0 && from.every(matches))) ?? [];
  const plain = change.plain && [...change.plain.filter(({ path }) => matches(path)), ...entering];
  return { files: [...files, ...entering], merged: change.merged, plain };
}

/** Whether a gate owes a verdict on a change. Without paths it does on every commit but a clean merge. */
export const touches = (change: Change, paths: readonly string[]): boolean =>
  (paths.length === 0 && change.merged.length === 0) || within(change, paths).files.length > 0;
