// The files under a folder of a commit, read through the one process that reads objects.

import { memoized } from "../../runtime/memoized.ts";
import { Repository } from "../repository.ts";
import { entriesOf } from "./tree_entries.ts";

/** Gives each file's blob by its path below the folder. Trees that commits share are read once. */
export function blobLister(
  repository: Repository,
): (commit: string, folder: string) => Promise<ReadonlyMap<string, string>> {
  const inTree = memoized(async (tree: string): Promise<ReadonlyMap<string, string>> => {
    const bytes = (await repository.read(tree))?.bytes ?? new Uint8Array();
    const blobs = new Map<string, string>();
    for (const { mode, name, id } of entriesOf(bytes, repository.objectFormat)) {
      if (mode === "100") blobs.set(name, id);
      if (mode === "400") { for (const [path, blob] of await inTree(id)) blobs.set(`${name}/${path}`, blob); }
    }
    return blobs;
  });
  return async (commit, folder) => {
    const object = await repository.identify(`${commit}:${folder}`);
    return object?.type === "tree" ? inTree(object.id) : new Map();
  };
}
