import { fieldsOf, tryGit } from "./run.ts";

/**
 * The tracked files that match, by `git grep`, which reads on every core. `where` is nothing for the work tree,
 * `--cached`, or a commit. Null when git could not search them all, so that the caller reads them itself.
 */
export async function grep(root: string, pattern: RegExp, skipped: string, where?: string): Promise<string[] | null> {
  const options = ["-l", "-z", "-a", "-P", "--no-color", "--no-textconv", "--no-recurse-submodules"];
  const { code, stdout, stderr } = await tryGit(root, [
    ...["-c", "grep.fullName=false", "grep", ...options],
    ...["-e", pattern.source, ...where ? [where] : [], "--", ".", `:(exclude,literal)${skipped}`],
  ]);
  if (code > 1 || stderr !== "") return null;
  const prefix = where && where !== "--cached" ? where.length + 1 : 0;
  return fieldsOf(stdout).map((name) => name.slice(prefix));
}
