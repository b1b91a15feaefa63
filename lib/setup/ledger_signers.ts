// The signers file of a new ledger, and the key that CI signs with.

import { join } from "node:path";
import { policyText } from "../config/policy.ts";
import type { Repository } from "../git/repository.ts";
import type { Project } from "../project/project.ts";
import { exists, writeAtomically } from "../runtime/files.ts";
import { LEDGER_NAMESPACE } from "../signing/namespaces.ts";
import { ensureKey } from "../signing/new_key.ts";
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

function listsKeyOf(text: string, name: string): boolean {
  return parseSigners(text).some(({ principals, entry }) => "key" in entry && principals.split(",").includes(name));
}

/** Under the git directory, from where it cannot be committed. */
export const ciKeyPath = (repository: Repository): string => join(repository.commonDir, "countersign", "ci_key");

/** Lists a key for the reviewer, and says what it did. */
export async function writeSigners(
  project: Project,
  keyPath: string,
  file: string,
  reviewer: string,
): Promise<string[]> {
  const path = pathToWrite(project.root, file);
  // Read as policy first, so that a file that is not plain text is refused.
  const isPresent = await policyText(project.onDisk(), file) !== null;
  const before = isPresent ? Deno.readTextFileSync(path) : HEADER;
  const done: string[] = [];
  let text = before.split("\n").map(withOurNamespace).join("\n");
  if (text !== before) done.push(`added the namespace ${LEDGER_NAMESPACE} to the keys in ${file}`);
  if (!listsKeyOf(text, reviewer)) {
    if (!exists(keyPath)) done.push(`made a key for CI, ${keyPath}`);
    const ending = text.includes("\r\n") ? "\r\n" : "\n";
    if (text !== "" && !text.endsWith("\n")) text += ending;
    text += `${reviewer} namespaces="${LEDGER_NAMESPACE}" ${await ensureKey(keyPath, project.shell.env)}${ending}`;
    done.push(`listed the key of ${reviewer} in ${file}`);
  }
  if (text === before) return [`kept ${file}`];
  writeAtomically(path, text);
  return done;
}
