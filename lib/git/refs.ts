// Names of commits. Git prefers a tag to a branch of the same name, and anyone who can push can make a tag.

import { Refusal } from "../runtime/refusal.ts";
import { listed } from "../text/wording.ts";
import { FETCH_THE_BRANCHES } from "./remedies.ts";
import { Repository } from "./repository.ts";
import { fieldsOf, git, gitFailure, tryGit } from "./run.ts";

/** The refs that have exactly these names or patterns, with their ids. A damaged one is refused. */
export async function refsNamed(repository: Repository, patterns: readonly string[]): Promise<Map<string, string>> {
  const args = ["for-each-ref", "--format=%(refname) %(objectname)", "--", ...patterns];
  const { code, stdout, stderr } = await tryGit(repository.shell, args);
  const damaged = /broken ref (\S+)/.exec(stderr)?.[1];
  if (damaged) throw new Refusal(`the ref ${damaged} is damaged; delete its file under .git, and fetch it again`);
  if (code !== 0) throw gitFailure("for-each-ref", stderr);
  const refs = new Map<string, string>();
  for (const line of fieldsOf(stdout, "\n")) {
    const [name = "", id = ""] = line.split(" ");
    // A pattern also matches what lies below it.
    const isWanted = (pattern: string): boolean => pattern.split("/").length === name.split("/").length;
    if (patterns.some((pattern) => isWanted(pattern) && name.endsWith(pattern.replace(/^.*\*/, "")))) {
      refs.set(name, id);
    }
  }
  return refs;
}

/** The commit of the first of these full names that exists. */
export async function commitOfRef(repository: Repository, ...names: string[]): Promise<string | null> {
  const refs = await refsNamed(repository, names);
  const id = names.map((name) => refs.get(name)).find((id) => id !== undefined);
  return id === undefined ? null : repository.commitOf(id);
}

/** What a name must be taken for, so that no tag or pushed branch can stand in for it. */
async function unshadowed(repository: Repository, name: string): Promise<string> {
  if (name === "" || name === "HEAD" || /^[0-9a-f]{40,64}$/.test(name) || /[*?[]/.test(name)) return name;
  const [tag, remote] = [`refs/tags/${name}`, `refs/remotes/${name}`];
  const refs = await refsNamed(repository, [
    name,
    tag,
    `refs/heads/${name}`,
    remote,
    `${remote}/HEAD`,
    `refs/remotes/*/${name}`,
  ]);
  if (refs.size === 0 || refs.has(name)) return name;
  if (name.startsWith("refs/")) throw new Refusal(`there is no ${name}, only ${listed([...refs.keys()])}; fetch it`);
  const commit = await repository.commitWithId(name);
  if (commit) return commit;
  if (refs.has(remote)) return remote;
  if (!refs.has(tag)) return name;
  if (refs.has(`${remote}/HEAD`)) return `${remote}/HEAD`;
  const other = [...refs].find(([, id]) => id !== refs.get(tag))?.[0];
  const remotes = other === undefined ? await remotesOf(repository) : [];
  if (remotes.some((known) => `${name}/`.startsWith(`${known}/`))) {
    throw new Refusal(`'${name}' is only a tag here, spelled like a remote's branch; ${FETCH_THE_BRANCHES}`);
  }
  if (other === undefined) return name;
  throw new Refusal(`'${name}' is both a tag and a branch; write the one you mean in full: ${other}, or ${tag}`);
}

/** A revision or range, such as `origin/main~2..HEAD`, with each name in it spelled so that it has one meaning. */
export async function unambiguous(repository: Repository, expression: string): Promise<string> {
  const ends = await Promise.all(
    expression.split(/(\.{2,3})/).map(async (end, index) => {
      if (index % 2 === 1) return end;
      const [, negation = "", name = "", suffix = ""] = /^(\^?)(.*?)((?:[~^:]|@\{).*)?$/s.exec(end) ?? [];
      return suffix.startsWith("@{") ? end : negation + await unshadowed(repository, name) + suffix;
    }),
  );
  return ends.join("");
}

export async function requireCommit(repository: Repository, revision: string): Promise<string> {
  const commit = await repository.commitOf(await unambiguous(repository, revision));
  if (commit) return commit;
  throw new Refusal(`bad revision '${revision}': it names no commit here; check the spelling, or fetch it`);
}

/** The branch that HEAD's own is set to follow, as a commit; null when there is none, or it is gone. */
export async function upstreamOf(repository: Repository): Promise<string | null> {
  const args = ["for-each-ref", "--format=%(HEAD)%(upstream)", "--points-at", repository.head ?? "HEAD", "refs/heads"];
  const name = fieldsOf(await git(repository.shell, args), "\n").find((line) => line.startsWith("*"))?.slice(1);
  return name ? commitOfRef(repository, name) : null;
}

/** The tip of origin's default branch, as far as this clone knows it. */
export function defaultBranchOf(repository: Repository): Promise<string | null> {
  return commitOfRef(repository, ...["HEAD", "main", "master"].map((name) => `refs/remotes/origin/${name}`));
}

export async function remotesOf(repository: Repository): Promise<string[]> {
  return fieldsOf(await git(repository.shell, ["remote"]), "\n");
}

/** The branches, local and remote, whose tip is this commit. */
export async function branchesAt(repository: Repository, commit: string): Promise<string[]> {
  const args = ["for-each-ref", "--format=%(refname)", "--points-at", commit, "refs/heads", "refs/remotes"];
  return fieldsOf(await git(repository.shell, args), "\n");
}

/** The name of origin's default branch, or else whichever of main and master exists. */
export async function defaultBranchName(repository: Repository): Promise<string | null> {
  const head = repository.isBare ? "HEAD" : "refs/remotes/origin/HEAD";
  const { stdout } = await tryGit(repository.shell, ["symbolic-ref", "--quiet", head]);
  const [named] = fieldsOf(stdout, "\n");
  if (named) return branchNameOf(named);
  for (const name of ["main", "master"]) {
    if (await commitOfRef(repository, `refs/remotes/origin/${name}`, `refs/heads/${name}`)) return name;
  }
  return null;
}

/** As the remote has it, then as it is here. */
export async function commitsOfBranch(repository: Repository, name: string): Promise<string[]> {
  const names = [`refs/remotes/origin/${name}`, `refs/heads/${name}`];
  const refs = await refsNamed(repository, names);
  return names.flatMap((ref) => refs.get(ref) ?? []);
}

export const branchNameOf = (ref: string): string => ref.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, "");

/** Origin's and the local ones, each once. */
export async function branchNames(repository: Repository): Promise<string[]> {
  const args = ["for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes/origin"];
  return [...new Set(fieldsOf(await git(repository.shell, args), "\n").map(branchNameOf))].filter((name) =>
    name !== "HEAD"
  );
}

/** The branch that a name such as `origin/release` or `HEAD` means; null for a tag, a commit's id, or a detached HEAD. */
export async function branchMeantBy(repository: Repository, name: string): Promise<string | null> {
  const args = [
    "rev-parse",
    "--verify",
    "--quiet",
    "--symbolic-full-name",
    "--end-of-options",
    await unshadowed(repository, name),
  ];
  const [ref = ""] = fieldsOf((await tryGit(repository.shell, args)).stdout, "\n");
  return ref === branchNameOf(ref) ? null : branchNameOf(ref);
}

/** The branch that HEAD names, in a repository with no commit yet. */
export async function unbornBranch(repository: Repository): Promise<string | null> {
  const [ref] = fieldsOf((await tryGit(repository.shell, ["symbolic-ref", "--quiet", "HEAD"])).stdout, "\n");
  return ref === undefined ? null : branchNameOf(ref);
}
