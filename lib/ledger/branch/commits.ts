// Makes the ledger's commits, with the identity and the signing that git is set to. It needs no index or work tree, and
// moves no ref.

import { isAncestor } from "../../git/history/ancestry.ts";
import type { Repository } from "../../git/repository.ts";
import { fieldsOf, git, gitFailure, RAW_DIFF, tryGit } from "../../git/run.ts";
import { lossyText } from "../../text/encoding.ts";
import { NO_HOOKS } from "./refs.ts";

/** fast-import builds a commit only on a ref. This one is reset before the end, so it is never written. */
const SCRATCH_REF = "refs/countersign/scratch";

function data(text: string): string {
  return `data ${new TextEncoder().encode(text).length}\n${text}\n`;
}

/** A CI job often has no identity, and one that git would guess from the machine's name is none. */
async function committerOf({ shell }: Repository): Promise<{ name: string; email: string }> {
  const { stdout } = await tryGit(shell, ["-c", "user.useConfigOnly=true", "var", "GIT_COMMITTER_IDENT"]);
  const [, name = "countersign", email = "countersign@noreply.invalid"] = /^(.*) <(.*)>/.exec(lossyText(stdout)) ?? [];
  return { name, email };
}

async function signsCommits({ shell }: Repository): Promise<boolean> {
  const { stdout } = await tryGit(shell, ["config", "--type=bool", "commit.gpgSign"]);
  return lossyText(stdout).trim() === "true";
}

/** `changes` are fast-import's commands, applied to the first parent's tree. */
async function importCommit(
  repository: Repository,
  parents: readonly string[],
  subject: string,
  changes: readonly string[],
): Promise<string> {
  const [{ name, email }, signs] = await Promise.all([committerOf(repository), signsCommits(repository)]);
  const input = [
    `commit ${SCRATCH_REF}\n`,
    "mark :1\n",
    `committer ${name} <${email}> ${Math.floor(Date.now() / 1000)} +0000\n`,
    data(`${subject}\n`),
    ...parents.map((parent, index) => `${index === 0 ? "from" : "merge"} ${parent}\n`),
    ...changes,
    "\nget-mark :1\n",
    `reset ${SCRATCH_REF}\n\n`,
    "done\n",
  ].join("");
  const args = [...NO_HOOKS, "fast-import", "--quiet", "--done"];
  const { code, stdout, stderr } = await tryGit(repository.shell, args, { input });
  if (code !== 0) throw gitFailure("fast-import", stderr);
  const [commit = ""] = fieldsOf(stdout, "\n");
  if (!signs) return commit;

  // fast-import cannot sign.
  const env = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email };
  const signing = [
    "commit-tree",
    "-S",
    "-m",
    subject,
    ...parents.flatMap((parent) => ["-p", parent]),
    `${commit}^{tree}`,
  ];
  return fieldsOf(await git(repository.shell, signing, { env }), "\n")[0] ?? "";
}

export function commitFiles(
  repository: Repository,
  parent: string | null,
  files: ReadonlyMap<string, string>,
  subject: string,
): Promise<string> {
  const changes = [...files].map(([path, text]) => `M 100644 inline ${quoted(path)}\n${data(text)}`);
  return importCommit(repository, parent === null ? [] : [parent], subject, changes);
}

/** Every byte in octal, which fast-import reads back whatever the name holds. */
function quoted(path: string): string {
  const bytes = [...new TextEncoder().encode(path)];
  return `"${bytes.map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("")}"`;
}

/** A commit that descends from both, and has the files of both. Where they differ on a file, it has the first's. */
export async function joined(repository: Repository, first: string, second: string | null): Promise<string> {
  if (second === null || second === first || await isAncestor(repository, second, first)) return first;
  if (await isAncestor(repository, first, second)) return second;
  // Without -z, git quotes a name as fast-import reads it.
  const format = RAW_DIFF.filter((option) => option !== "-z");
  const args = ["diff-tree", "-r", ...format, "--diff-filter=A", first, second];
  const changes = fieldsOf(await git(repository.shell, args), "\n").map((line) => {
    const [facts = "", path] = line.split("\t");
    const [, mode, , id] = facts.split(" ");
    return `M ${mode} ${id} ${path}\n`;
  });
  return importCommit(repository, [first, second], "Join two copies of the ledger", changes);
}
