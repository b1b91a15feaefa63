import type { Shell } from "../../runtime/shell.ts";
import { Repository } from "../repository.ts";
import { fieldsOf, git, tryGit } from "../run.ts";

/**
 * The tracked files that match, by `git grep`, which reads on every core. `where` is nothing for the work tree,
 * `--untracked`, `--cached`, or a commit. Null when git could not search them all, so that the caller reads them itself.
 */
export async function grep(
  shell: Shell,
  pattern: RegExp,
  skipped: string,
  where?: string,
  among?: readonly string[],
): Promise<string[] | null> {
  const options = ["-l", "-z", "-a", "-P", "--no-color", "--no-textconv", "--no-recurse-submodules"];
  const { code, stdout, stderr } = await tryGit(shell, [
    ...["-c", "grep.fullName=false", "grep", ...options],
    ...[
      "-e",
      pattern.source,
      ...where ? [where] : [],
      "--",
      ...among?.map((path) => `:(literal)${path}`) ?? ["."],
      `:(exclude,literal)${skipped}`,
    ],
  ]);
  if (code > 1 || stderr !== "") return null;
  const prefix = where && !where.startsWith("--") ? where.length + 1 : 0;
  return fieldsOf(stdout).map((name) => name.slice(prefix));
}

/** The commits of some revisions whose message holds a text, in any letter case. Newest first. */
export async function messagesWith(repository: Repository, text: string, revisions: readonly string[]) {
  const args = [
    "rev-list",
    "--no-commit-header",
    "--format=%H%n%B%x00",
    "--fixed-strings",
    "--regexp-ignore-case",
    `--grep=${text}`,
  ];
  const entries = fieldsOf(await git(repository.shell, [...args, ...revisions, "--"])).map((entry) =>
    entry.trimStart()
  );
  return entries.filter((entry) => entry !== "").map((entry) => {
    const end = entry.indexOf("\n");
    return { id: entry.slice(0, end), text: entry.slice(end + 1) };
  });
}

/** The files under a directory, tracked or not, that hold any of these texts. It needs no repository. */
export async function filesHolding(shell: Shell, directory: string, texts: readonly string[]): Promise<string[]> {
  const options = ["--no-index", "-l", "-z", "-a", "-F", "--no-color", ...texts.flatMap((text) => ["-e", text])];
  return fieldsOf(
    (await tryGit(shell, ["-c", "grep.fullName=false", "grep", ...options, "--", `:(literal)${directory}`])).stdout,
  );
}
