import type { Repository } from "../repository.ts";
import { fieldsOf, git, RAW_LOG } from "../run.ts";

/** For each path that was ever under a directory, the commits up to `tip` that wrote it, newest first. */
export async function writersOf(
  repository: Repository,
  tip: string,
  directory: string,
): Promise<Map<string, string[]>> {
  const args = [...RAW_LOG, "--format=%H", tip, "--", `:(literal)${directory}`];
  const fields = fieldsOf(await git(repository.shell, args)).values();
  const commits = new Map<string, string[]>();
  let commit = "";
  for (const field of fields) {
    // A change is two fields: its modes and ids after a colon, then its path.
    const path = field.trimStart().startsWith(":") ? fields.next().value : undefined;
    if (path === undefined) commit = field;
    else commits.set(path, [...commits.get(path) ?? [], commit]);
  }
  return commits;
}
