// Which commit brought each line of a committed file.

import { byteString } from "../../text/encoding.ts";
import { asGitPath, type GitPath } from "../../text/git_path.ts";
import type { Repository } from "../repository.ts";
import { fieldsOf, git, gitFailure, tryGit } from "../run.ts";

/** A run of lines. */
export interface Origin {
  readonly commit: string;
  /** What the file was called there. */
  readonly path: GitPath;
  readonly first: number;
  readonly count: number;
}

const ESCAPES: Readonly<Record<string, string>> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

function unquoted(name: string): GitPath {
  if (!name.startsWith('"')) return asGitPath(name);
  return asGitPath(
    name.slice(1, -1).replace(
      /\\(\d{3}|.)/g,
      (_, escape: string) => escape.length === 3 ? String.fromCharCode(parseInt(escape, 8)) : ESCAPES[escape] ?? escape,
    ),
  );
}

/** No commit is ignored, whatever the settings say: its lines would be credited to another's review. */
export async function originsOf(
  repository: Repository,
  commit: string,
  path: string,
  alongMain = false,
): Promise<Origin[]> {
  const options = [
    "--incremental",
    "--no-ignore-revs-file",
    "--no-textconv",
    "--encoding=none",
    ...alongMain ? ["--first-parent"] : [],
  ];
  const output = byteString(await git(repository.shell, ["blame", ...options, commit, "--", path]));
  const origins: Origin[] = [];
  let header: RegExpExecArray | null = null;
  for (const line of output.split("\n")) {
    header ??= /^([0-9a-f]{40,64}) \d+ (\d+) (\d+)$/.exec(line);
    if (!header || !line.startsWith("filename ")) continue;
    const [, id = "", first, count] = header;
    origins.push({ commit: id, path: unquoted(line.slice(9)), first: Number(first), count: Number(count) });
    header = null;
  }
  return origins;
}

/** The files of a commit, at or under a path, that hold lines of text. */
export async function textFiles(repository: Repository, commit: string, under: string): Promise<string[]> {
  const options = ["-I", "-l", "-z", "--no-color", "--no-textconv", "--no-recurse-submodules", "-e", ""];
  const { code, stdout, stderr } = await tryGit(repository.shell, [
    "grep",
    ...options,
    commit,
    "--",
    `:(literal)${under || "."}`,
  ]);
  if (code > 1) throw gitFailure("grep", stderr);
  return fieldsOf(stdout).map((name) => name.slice(commit.length + 1));
}

export async function hasMerges(repository: Repository, commit: string): Promise<boolean> {
  return (await git(repository.shell, ["rev-list", "--merges", "--max-count=1", commit, "--"])).length > 0;
}
