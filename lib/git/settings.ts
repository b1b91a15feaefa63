// What git's config says.

import type { Shell } from "../runtime/shell.ts";
import { Repository } from "./repository.ts";
import { fieldsOf, git, tryGit } from "./run.ts";

/** Each key that matches, with its value, in the order that git reads them. */
export async function settingsMatching(shell: Shell, pattern: string): Promise<[string, string][]> {
  const { stdout } = await tryGit(shell, ["config", "-z", "--get-regexp", pattern]);
  return fieldsOf(stdout).map((entry) => {
    const [key = "", ...value] = entry.split("\n");
    return [key, value.join("\n")];
  });
}

/** Where git looks for hooks, `core.hooksPath` included. */
export async function hooksDirectory(repository: Repository): Promise<string> {
  const output = await git(repository.shell, ["rev-parse", "--path-format=absolute", "--git-path", "hooks"]);
  return fieldsOf(output, "\n")[0] ?? "";
}

/** Whether a clean filter, as of LFS or git-crypt, makes what git stores of a file differ from what is on disk. */
export async function isFiltered(shell: Shell, path: string): Promise<boolean> {
  const [, , filter = "unspecified"] = fieldsOf(await git(shell, ["check-attr", "-z", "filter", "--", path]));
  return filter !== "unspecified" && filter !== "unset";
}

/** The environment in which git runs no filter, since filters are programs. */
export async function withoutFilters(shell: Shell): Promise<Record<string, string>> {
  const keys = (await settingsMatching(shell, "^filter\\.")).map(([key]) => key);
  const inherited = Number(shell.env.get("GIT_CONFIG_COUNT") ?? 0);
  const env: Record<string, string> = { GIT_CONFIG_COUNT: String(inherited + keys.length) };
  for (const [index, key] of keys.entries()) {
    env[`GIT_CONFIG_KEY_${inherited + index}`] = key;
    env[`GIT_CONFIG_VALUE_${inherited + index}`] = "";
  }
  return env;
}

export async function originUrl(repository: Repository): Promise<string | null> {
  return (await settingsMatching(repository.shell, "^remote\\.origin\\.url$"))[0]?.[1] ?? null;
}
