// The signers file, and CI's key in it.

import { join } from "node:path";
import { policyText } from "../config/policy.ts";
import type { Repository } from "../git/repository.ts";
import type { Project } from "../project/project.ts";
import { writeAtomically } from "../runtime/files.ts";
import { LEDGER_NAMESPACE } from "../signing/namespaces.ts";
import { parseSigners } from "../signing/signers.ts";
import { pathToWrite } from "../tree/path_to_write.ts";

const HEADER = `# Who may sign reviews, one key a line: NAME namespaces="${LEDGER_NAMESPACE}" ssh-ed25519 KEY\n`;

/** A line with no `namespaces=` allows them all, and one that names ours, to allow or to deny it, has decided. */
function withOurNamespace(line: string): string {
  if (line.trimStart().startsWith("#")) return line;
  return line.replace(/(?<=[\s,]namespaces=")[^"]*(?=")/i, (list) => {
    const isNamed = list.split(",").some((name) => name.replace(/^!/, "") === LEDGER_NAMESPACE);
    return isNamed ? list : `${list},${LEDGER_NAMESPACE}`;
  });
}

/** Each as `ssh-ed25519 KEY`. */
export function keysListedFor(text: string | null, name: string): string[] {
  return (text ?? "").split("\n").flatMap((line) => {
    const isTheirs = parseSigners(line).some(({ principals, entry }) =>
      "key" in entry && principals.split(",").includes(name)
    );
    return isTheirs ? /ssh-ed25519\s+\S+/.exec(line)?.[0].replace(/\s+/, " ") ?? [] : [];
  });
}

/** Under the git directory, from where it cannot be committed. */
export const ciKeyPath = (repository: Repository): string => join(repository.commonDir, "countersign", "ci_key");

/** Gives whether it changed the file. */
export async function editSigners(
  project: Project,
  file: string,
  edit: (lines: string[]) => string[],
): Promise<boolean> {
  const path = pathToWrite(project.root, file);
  // Read as policy first, so that a file that is not plain text is refused.
  const isPresent = await policyText(project.onDisk(), file) !== null;
  const before = isPresent ? Deno.readTextFileSync(path) : HEADER;
  const lines = before.replace(/\r?\n$/, "").split(/\r?\n/);
  const edited = edit(lines);
  if (edited.join("\n") === lines.join("\n")) return false;
  const ending = before.includes("\r\n") ? "\r\n" : "\n";
  writeAtomically(path, edited.join(ending) + ending);
  return true;
}

export const allowOurNamespace = (project: Project, file: string): Promise<boolean> =>
  editSigners(project, file, (lines) => lines.map(withOurNamespace));

/** The key takes the place of those in `replaced`, and so keeps their other names. */
export function listKey(
  project: Project,
  file: string,
  name: string,
  key: string,
  replaced: readonly string[] = [],
): Promise<boolean> {
  return editSigners(project, file, (lines) => {
    const edited = lines.map((line) =>
      replaced.reduce((text, old) => text.replace(old.split(" ")[1] ?? old, key.split(" ")[1] ?? key), line)
    );
    return keysListedFor(edited.join("\n"), name).includes(key)
      ? edited
      : [...edited, `${name} namespaces="${LEDGER_NAMESPACE}" ${key}`];
  });
}
