// The trees of the index and of a commit: a listing from git, and blobs by id. Nothing is checked out.

import { grep } from "../git/grep.ts";
import type { Repository } from "../git/repository.ts";
import { fieldsOf, git, unmerged } from "../git/run.ts";
import { once } from "../runtime/memoized.ts";
import { Refusal } from "../runtime/refusal.ts";
import { lossyText } from "../text/encoding.ts";
import { insidePath, isUnder, nameOf, parentOf } from "../text/paths.ts";
import {
  ABSENT,
  belowSymlink,
  type Entry,
  NOT_A_DIRECTORY,
  NOT_A_FILE,
  OUTSIDE,
  symlinkFault,
  TOO_LARGE,
  type Tree,
  type Unreadable,
} from "./tree.ts";

const SYMLINK = "120000";
const SUBMODULE = "160000";

type Blobs = ReadonlyMap<string, { readonly mode: string; readonly id: string }>;

function directoriesOf(blobs: Blobs): Map<string, Entry[]> {
  const directories = new Map<string, Entry[]>([["", []]]);
  const entriesOf = (path: string): Entry[] => {
    let entries = directories.get(path);
    if (!entries) {
      directories.set(path, entries = []);
      entriesOf(parentOf(path)).push({ name: nameOf(path), kind: "directory" });
    }
    return entries;
  };
  for (const [path, { mode }] of blobs) {
    if (mode === SUBMODULE) entriesOf(path);
    else entriesOf(parentOf(path)).push({ name: nameOf(path), kind: mode === SYMLINK ? "symlink" : "file" });
  }
  return directories;
}

function storedTree(repository: Repository, root: string, where: string, blobs: Blobs): Tree {
  const directories = once(() => directoriesOf(blobs));
  const files = once(() => [...blobs].filter(([, { mode }]) => mode !== SUBMODULE).map(([path]) => path));

  function whyAbsent(path: string): Unreadable {
    if (insidePath(path) === null) return OUTSIDE;
    for (let above = path; above !== ""; above = parentOf(above)) {
      if (blobs.get(above)?.mode === SYMLINK) return belowSymlink(above);
    }
    return ABSENT;
  }

  return {
    files: () => Promise.resolve(files()),
    list(directory) {
      const isFile = blobs.has(directory) && blobs.get(directory)?.mode !== SYMLINK;
      return Promise.resolve(
        directories().get(directory) ?? (isFile ? NOT_A_DIRECTORY : whyAbsent(directory)),
      );
    },
    async read(path) {
      const blob = blobs.get(path);
      if (!blob || blob.mode === SUBMODULE) return directories().has(path) ? NOT_A_FILE : whyAbsent(path);
      const object = await repository.read(blob.id);
      if (!object) throw new Refusal(`the contents of ${path} are not in this clone; fetch it without --filter`);
      if (!object.bytes) return TOO_LARGE;
      return blob.mode === SYMLINK ? symlinkFault(path, lossyText(object.bytes)) : object.bytes;
    },
    async search(pattern, skipped) {
      return await grep(root, pattern, skipped, where) ?? files().filter((path) => !isUnder(path, skipped));
    },
  };
}

/** The three words before the tab of each entry, and the path after it. */
async function listing(root: string, args: readonly string[]): Promise<[string[], string][]> {
  return fieldsOf(await git(root, args)).map((entry) => {
    const tab = entry.indexOf("\t");
    return [entry.slice(0, tab).split(" "), entry.slice(tab + 1)];
  });
}

export async function indexTree(repository: Repository, root: string): Promise<Tree> {
  const entries = await listing(root, ["ls-files", "-z", "--stage"]);
  const conflict = entries.find(([[, , stage]]) => stage !== "0");
  if (conflict) throw unmerged(conflict[1]);
  const blobs = new Map(entries.map(([[mode = "", id = ""], path]) => [path, { mode, id }]));
  return storedTree(repository, root, "--cached", blobs);
}

export async function commitTree(repository: Repository, root: string, commit: string): Promise<Tree> {
  const entries = await listing(root, ["ls-tree", "-z", "-r", commit]);
  const blobs = new Map(entries.map(([[mode = "", , id = ""], path]) => [path, { mode, id }]));
  return storedTree(repository, root, commit, blobs);
}

/** One file of a commit or one blob, by a name such as `COMMIT:PATH`; null when there is none. */
export async function storedFile(repository: Repository, name: string): Promise<Uint8Array | null> {
  const object = await repository.read(name);
  if (object && (object.type !== "blob" || !object.bytes)) throw new Refusal(`${name} is not a file of readable size`);
  return object?.bytes ?? null;
}
