// The attributes that a commit gives to paths, whatever the work tree and the user's settings say.

import { withScratch } from "./merges.ts";
import type { Repository } from "./repository.ts";

/** `set`, `unset`, `unspecified` or the value, for each path. */
export function attributeAt(
  repository: Repository,
  commit: string,
  name: string,
  paths: readonly string[],
): Promise<string[]> {
  return withScratch(repository, commit, async (run) => {
    await run(["read-tree", commit]);
    const input = paths.map((path) => `${path}\0`).join("");
    const fields = (await run(["check-attr", "--cached", "--stdin", "-z", name], input)).split("\0");
    return paths.map((_, index) => fields[index * 3 + 2] ?? "unspecified");
  });
}
