// Puts files of the work tree among git's objects, as `git add` would, with no change to the index.

import type { Shell } from "../../runtime/shell.ts";
import { fieldsOf, tryGit } from "../run.ts";

/** The id of each file's blob. None where git cannot store them. */
export async function storeBlobs(shell: Shell, paths: readonly string[]): Promise<Map<string, string>> {
  const { code, stdout } = await tryGit(shell, ["hash-object", "-w", "--", ...paths]);
  return new Map(code === 0 ? fieldsOf(stdout, "\n").map((id, index) => [paths[index] ?? "", id]) : []);
}
