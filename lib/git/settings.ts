// What git's config says.

import { Repository } from "./repository.ts";
import { fieldsOf, git, tryGit } from "./run.ts";

/** Each key that matches, with its value, in the order that git reads them. */
export async function settingsMatching(directory: string, pattern: string): Promise<[string, string][]> {
  const { stdout } = await tryGit(directory, ["config", "-z", "--get-regexp", pattern]);
  return fieldsOf(stdout).map((entry) => {
    const [key = "", ...value] = entry.split("\n");
    return [key, value.join("\n")];
  });
}

/** Where git looks for hooks, `core.hooksPath` included. */
export async function hooksDirectory(repository: Repository): Promise<string> {
  const output = await git(repository.top, ["rev-parse", "--path-format=absolute", "--git-path", "hooks"]);
  return fieldsOf(output, "\n")[0] ?? "";
}

/** Whether a clean filter, as of LFS or git-crypt, makes what git stores of a file differ from what is on disk. */
export async function isFiltered(directory: string, path: string): Promise<boolean> {
  const [, , filter = "unspecified"] = fieldsOf(await git(directory, ["check-attr", "-z", "filter", "--", path]));
  return filter !== "unspecified" && filter !== "unset";
}
