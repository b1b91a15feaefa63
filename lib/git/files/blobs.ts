// Puts files of the work tree among git's objects, as `git add` would, with no change to the index.

import { fieldsOf, tryGit } from "../run.ts";

/** The id of each file's blob. None where git cannot store them. */
export async function storeBlobs(directory: string, paths: readonly string[]): Promise<Map<string, string>> {
  const { code, stdout } = await tryGit(directory, ["hash-object", "-w", "--", ...paths]);
  return new Map(code === 0 ? fieldsOf(stdout, "\n").map((id, index) => [paths[index] ?? "", id]) : []);
}
