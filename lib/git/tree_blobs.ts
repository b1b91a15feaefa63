// The files under a folder of a commit, read through the one process that reads objects.

import { Buffer } from "node:buffer";
import { memoized } from "../runtime/memoized.ts";
import { Repository } from "./repository.ts";

/** Gives each file's blob by its path below the folder. Trees that commits share are read once. */
export function blobLister(
  repository: Repository,
): (commit: string, folder: string) => Promise<ReadonlyMap<string, string>> {
  const idLength = repository.objectFormat === "sha256" ? 32 : 20;
  const inTree = memoized(async (tree: string): Promise<ReadonlyMap<string, string>> => {
    const bytes = Buffer.from((await repository.read(tree))?.bytes ?? []);
    const blobs = new Map<string, string>();
    for (let at = 0, end; (end = bytes.indexOf(0, at)) >= 0; at = end + 1 + idLength) {
      const name = bytes.toString("utf8", bytes.indexOf(" ", at) + 1, end);
      const id = bytes.toString("hex", end + 1, end + 1 + idLength);
      const mode = bytes.toString("latin1", at, at + 3);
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
