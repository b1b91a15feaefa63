// What git's merge of bare trees does not show: the attributes and submodules that it had at hand, and renames.

import { memoized } from "../../runtime/memoized.ts";
import { lossyText } from "../../text/encoding.ts";
import { asGitPath, type GitPath, textOfPath } from "../../text/git_path.ts";
import type { CarriedFile } from "../change.ts";
import type { Repository } from "../repository.ts";
import { attributeIn, type ScratchGit } from "../scratch.ts";

/** The files that a commit's attributes gave to `union`: git's own driver, which keeps only lines that a side has. */
export async function unionPaths(
  repository: Repository,
  run: ScratchGit,
  commit: string,
  conflicts: readonly GitPath[],
): Promise<string[]> {
  const paths = conflicts.map(textOfPath);
  const folders = paths.flatMap((path) => Array.from(`/${path}`.matchAll(/\//g), ({ index }) => path.slice(0, index)));
  const files = await Promise.all(
    [...new Set(folders)].map((folder) => repository.read(`${commit}:${folder}.gitattributes`)),
  );
  if (!files.some((file) => file?.bytes && lossyText(file.bytes).includes("union"))) return [];
  const drivers = await attributeIn(run, commit, "merge", paths);
  return paths.filter((_, index) => drivers[index] === "union");
}

/** Each path as a pattern that matches nothing else. */
export const unionLines = (paths: readonly string[]): string =>
  paths.map((path) => `${JSON.stringify(`/${path.replace(/[\\*?[]/g, "\\$&")}`)} merge=union\n`).join("");

async function renamesInto(run: ScratchGit, parent: string, merge: string): Promise<Map<string, GitPath>> {
  const options = ["-r", "-z", "-M", "-l7000", "--name-status", "--diff-filter=R"];
  const fields = (await run(["diff-tree", ...options, parent, merge])).split("\0");
  const sources = new Map<string, GitPath>();
  for (let at = 0; at + 2 < fields.length; at += 3) sources.set(fields[at + 2] ?? "", asGitPath(fields[at + 1] ?? ""));
  return sources;
}

/** For each merge, the files that one side renamed and another edited: that edit was made under the old name. */
export async function carriedIn(
  run: ScratchGit,
  merges: readonly { readonly id: string; readonly parents: readonly string[] }[],
): Promise<CarriedFile[][]> {
  const options = ["--stdin", "--always", "-r", "-c", "--raw", "-z", "--no-abbrev", "--no-renames"];
  const fields = (await run(["diff-tree", ...options], merges.map(({ id }) => `${id}\n`).join(""))).split("\0");
  const found: CarriedFile[][] = [];
  let at = 0;
  for (const { id, parents } of merges) {
    if (fields[at++] !== id) throw new Error(`git did not list the merge ${id}`);
    const sourcesIn = memoized((parent: string) => renamesInto(run, parent, id));
    const carried: CarriedFile[] = [];
    for (; fields[at]?.startsWith(":"); at += 2) {
      const words = (fields[at] ?? "").replace(/^:+/, "").split(" ");
      const path = asGitPath(fields[at + 1] ?? "");
      const [newMode = "", newId = ""] = [words[parents.length], words[2 * parents.length + 1]];
      const lacking = newMode === "000000" ? [] : parents.filter((_, index) => words[index] === "000000");
      if (lacking.length === 0) continue;
      const from = (await Promise.all(lacking.map(sourcesIn))).flatMap((sources) => sources.get(path) ?? []);
      // An octopus's third parent may only be older than the file.
      if (from.length > 0 || parents.length === 2) carried.push({ path, oldMode: "", oldId: "", newMode, newId, from });
    }
    found.push(carried);
  }
  return found;
}
