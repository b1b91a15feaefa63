// Where the anchors stand, and the records that have lost theirs.

import { checkValidations, type ValidationsOutcome } from "../checks/validations/check.ts";
import { RECORD_FILES } from "../checks/validations/records/formats.ts";
import type { ReviewedAnchor } from "../checks/validations/reviews.ts";
import { configOf } from "../config/policy.ts";
import { exists, isLeftover, remove } from "../runtime/files.ts";
import { Refusal } from "../runtime/refusal.ts";
import { pathToWrite } from "../tree/path_to_write.ts";
import type { TreeEntry } from "../tree/tree.ts";
import { Project } from "./project.ts";

export async function surveyAnchors(project: Project): Promise<ValidationsOutcome & { dir: string }> {
  const tree = project.asEdited();
  const config = await configOf(tree);
  return {
    ...await checkValidations(project, { tree, config, cache: project.cache }),
    dir: config.validations.dir,
  };
}

export interface Orphan {
  readonly directory: string;
  /** A `foreign` one holds files that are no part of a record, and is never deleted. */
  readonly fate: "deleted" | "listed" | "foreign";
}

const isOurs = ({ name, kind }: TreeEntry): boolean =>
  isLeftover(name) || (kind === "file" && (RECORD_FILES.some((known) => known === name) || name === ".DS_Store"));

export async function pruneOrphans(project: Project, deletes: boolean): Promise<Orphan[]> {
  const { orphans, findings, dir } = await surveyAnchors(project);
  // An anchor that is only mistyped or unreadable is not gone.
  const doubt = findings.find(({ code }) => code === "anchor_malformed" || code === "source_unreadable");
  if (doubt && deletes) throw new Refusal(`${doubt.file}: ${doubt.message}; mend that before any record is deleted`);
  const found: Orphan[] = [];
  for (const name of orphans) {
    const directory = `${dir}/${name}`;
    const entries = await project.onDisk().list(directory);
    const isRecord = !("fault" in entries) && entries.every(isOurs);
    if (isRecord && deletes) {
      const path = pathToWrite(project.root, directory);
      if (!exists(path)) throw new Refusal(`${directory} is not checked out; run \`git sparse-checkout add ${dir}\``);
      remove(path);
    }
    found.push({ directory, fate: !isRecord ? "foreign" : deletes ? "deleted" : "listed" });
  }
  return found;
}

/** For a project that stays open. */
export async function currentRules(project: Project): Promise<readonly ReviewedAnchor[]> {
  await project.catchUp();
  return (await surveyAnchors(project)).anchors;
}
