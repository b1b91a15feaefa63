// Whether a commit needs its index checked, found out without loading either check of files.

import { MARKER_OR_WIDE } from "../checks/validations/marker_pattern.ts";
import { CONFIG_FILE, DEFAULT_PLAN_DIR, defaultConfig } from "../config/config.ts";
import { policyOf } from "../config/policy.ts";
import { exists } from "../runtime/files.ts";
import { isUnder } from "../text/paths.ts";
import { indexTree } from "../tree/stored_tree.ts";
import { requireRepository } from "../tree/workspace.ts";
import { Project } from "./project.ts";

/** Where one of these is on disk, the pre-commit hook checks the index. Elsewhere commit-msg does, to spare a process. */
export const USUAL_FOLDERS = [defaultConfig().validations.dir, DEFAULT_PLAN_DIR];

export async function isIndexUnchecked(project: Project): Promise<boolean> {
  if (USUAL_FOLDERS.some((folder) => exists(`${project.root}/${folder}`))) return false;
  const tree = indexTree(requireRepository(project, "trailers"), project.root, project.memory?.searches);
  const usual = defaultConfig();
  const [files, marked] = await Promise.all([tree.files(), tree.search(MARKER_OR_WIDE, usual.validations.dir)]);
  if (marked.length > 0 || files.some((path) => USUAL_FOLDERS.some((folder) => isUnder(path, folder)))) return true;
  const { config, written } = await policyOf(tree);
  // A config that is not staged yet counts too.
  if (!written) return exists(`${project.root}/${CONFIG_FILE}`);
  return JSON.stringify([config.validations, config.intents]) !== JSON.stringify([usual.validations, usual.intents]);
}
