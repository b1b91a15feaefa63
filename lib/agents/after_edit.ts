// What an agent is told after an edit.

import { recordFolder } from "../checks/validations/records/folder.ts";
import type { Touched } from "../checks/validations/touched.ts";
import { configOf } from "../config/policy.ts";
import { filesHolding } from "../git/files/grep.ts";
import { loadRuleReviews } from "../project/lazy.ts";
import { Project } from "../project/project.ts";
import { nameOf, parentOf } from "../text/paths.ts";
import { singleSpaced } from "../text/spacing.ts";
import { clipped, counted } from "../text/wording.ts";
import { readText } from "../tree/tree.ts";

const MOST_RULES = 5;
const MARKER = /\{(?:anchor|test)\}`([^`\s]+)`/g;
const NONE: Touched = { reviewed: [], gone: [] };

async function reviewsOf(project: Project, paths: readonly string[]): Promise<Touched> {
  const tree = project.onDisk();
  const config = await configOf(tree);
  const side = { tree, config, cache: project.cache };
  if (config.ledger?.required.includes("validations")) {
    return { ...NONE, reviewed: (await (await loadRuleReviews()).checkValidations(project, side)).anchors };
  }
  const { dir } = config.validations;
  if ("fault" in await tree.list(dir)) return NONE;
  const records = await filesHolding(project.shell, dir, paths.map((path) => JSON.stringify(path)));
  const texts = await Promise.all(paths.map((path) => readText(tree, path)));
  const marked = texts.flatMap((text) => typeof text === "string" ? [...text.matchAll(MARKER)] : []);
  const folders = new Set([
    ...records.map((path) => nameOf(parentOf(path))),
    ...marked.map(([, id = ""]) => recordFolder(id)),
  ]);
  return folders.size === 0 ? NONE : (await loadRuleReviews()).reviewsNaming(paths, [...folders], side);
}

/** Null when the edit has staled no review. `paths` are from the root. */
export async function afterEdit(project: Project, paths: readonly string[]): Promise<string | null> {
  const { reviewed, gone } = await reviewsOf(project, paths);
  const staled = reviewed.flatMap(({ anchor, review }) => {
    const drift = review.drifts.find(({ path }) => paths.includes(path));
    return drift ? [`- ${anchor.id} (${clipped(drift.what, 160)}): ${clipped(singleSpaced(anchor.claim), 200)}`] : [];
  }).concat(gone.map((id) => `- ${id} is no longer in this file`));
  if (staled.length === 0) return null;
  return [
    `countersign: this edit touched ${counted(staled.length, "reviewed rule")}, which must still hold.`,
    ...staled.slice(0, MOST_RULES),
    ...staled.length > MOST_RULES ? [`- and ${staled.length - MOST_RULES} more`] : [],
    "When your edits are done, `countersign check` says what to run.",
  ].join("\n");
}
