// The validations check.

import { type Config, DEFAULT_CHECKLIST } from "../../config/config.ts";
import { byPlace, type Finding } from "../../findings/finding.ts";
import { inBatches } from "../../runtime/batches.ts";
import { byText } from "../../text/wording.ts";
import type { Cache } from "../../tree/cache.ts";
import type { Entry, Tree } from "../../tree/tree.ts";
import { type Anchor, takeInventory } from "./inventory.ts";
import { RECORD_FILES } from "./records/formats.ts";
import { type Broken, readValidation } from "./records/record.ts";
import { skimmer, wholeFilesHold } from "./records/skim.ts";
import { brokenFinding, NO_REVIEW, orphanFinding, type Review, reviewFinding, reviewOf } from "./rules/review_rules.ts";
import { SAGE_SPECS } from "./scan.ts";

export interface ReviewedAnchor {
  readonly anchor: Anchor;
  readonly review: Review;
}

export interface ValidationsOutcome {
  /** In order of id. */
  readonly anchors: readonly ReviewedAnchor[];
  /** Directories of records whose anchor is gone. */
  readonly orphans: readonly string[];
  readonly findings: readonly Finding[];
  readonly notes: readonly string[];
  readonly active: boolean;
}

const SAGE_CHECKLIST = ".agents/skills/sage-review-checklist/SKILL.md";
const LITTER = /^(?:\.DS_Store|Thumbs\.db|desktop\.ini|\._.*|\.gitkeep|\.gitattributes|README\.md)$/i;

async function checklistOf(tree: Tree, settings: Config["validations"]): Promise<string> {
  if (settings.checklist) return settings.checklist;
  const found = await Promise.all([tree.read(SAGE_CHECKLIST), tree.list(SAGE_SPECS)]);
  return found.some((result) => !("fault" in result)) ? SAGE_CHECKLIST : DEFAULT_CHECKLIST;
}

/** The checklist to point a reviewer to, if there is one to read. */
export async function existingChecklist(tree: Tree, settings: Config["validations"]): Promise<string | null> {
  const path = await checklistOf(tree, settings);
  return "fault" in await tree.read(path) ? null : path;
}

/** Many projects have a `validations` folder of their own code. It is ours only if it holds a record. */
async function holdsRecord(tree: Tree, dir: string, entries: readonly Entry[]): Promise<boolean> {
  for (const { name } of entries.filter(({ kind }) => kind === "directory")) {
    const files = await tree.list(`${dir}/${name}`);
    if (!("fault" in files) && files.some((file) => RECORD_FILES.some((known) => known === file.name))) return true;
  }
  return false;
}

function skimRecords(tree: Tree, dir: string, entries: readonly Entry[], cache: Cache) {
  const skim = skimmer(tree, cache);
  return inBatches(entries, async ({ name, kind }) => {
    const directory = `${dir}/${name}`;
    const stray: Broken = { code: "validation_invalid", reason: "not a real directory", place: { file: directory } };
    return {
      name,
      kind,
      skimmed: kind === "directory" ? await skim(directory, name) : { record: stray, wholeFiles: [] },
    };
  }, 8);
}

export async function checkValidations(
  tree: Tree,
  { validations: settings }: Config,
  cache: Cache,
): Promise<ValidationsOutcome> {
  const { dir } = settings;
  const listing = await tree.list(dir);
  const entries = ("fault" in listing ? [] : listing)
    .filter(({ name, kind }) => kind === "directory" || !LITTER.test(name));
  // Git searches for markers while the records are read.
  const [inventory, records] = await Promise.all([
    takeInventory(tree, settings, cache),
    skimRecords(tree, dir, entries, cache),
  ]);
  if (!inventory.marked && settings.specs.length === 0 && !await holdsRecord(tree, dir, entries)) {
    return { anchors: [], orphans: [], findings: [], notes: [], active: false };
  }

  const checklist = await checklistOf(tree, settings);
  const findings = [...inventory.findings];
  const reviews = new Map<string, Review>();
  const orphans: string[] = [];
  const unlisted = "fault" in listing && listing.cause !== "absent" ? listing.fault : null;
  if (unlisted) {
    const reason = unlisted.includes("symbolic link") ? `not a real directory: ${unlisted}` : unlisted;
    findings.push(brokenFinding(dir, { code: "validation_invalid", reason, place: { file: dir } }, checklist));
  }
  const holds = wholeFilesHold(inventory.sources);
  await inBatches(records, async ({ name, kind, skimmed }) => {
    const directory = `${dir}/${name}`;
    const record = await holds(skimmed) ? skimmed.record : await readValidation(tree, directory, name);
    const anchor = inventory.anchors.get(name);
    if (anchor) reviews.set(name, await reviewOf(record, anchor, inventory));
    else if (kind === "directory" && inventory.complete) orphans.push(name);
    if ("code" in record) findings.push(brokenFinding(name, record, checklist));
    else if (!anchor && inventory.complete) {
      findings.push(orphanFinding(name, directory, inventory, checklist, inventory.anchors.size <= 500));
    }
  }, 8);

  const anchors = [...inventory.anchors.values()].sort((a, b) => byText(a.id, b.id))
    .map((anchor) => ({ anchor, review: reviews.get(anchor.id) ?? NO_REVIEW }));
  for (const { anchor, review } of unlisted ? [] : anchors) {
    const found = await reviewFinding(anchor, review, inventory, `${dir}/${anchor.id}`, checklist);
    if (found) findings.push(found);
  }
  return { anchors, orphans: orphans.sort(byText), findings: findings.sort(byPlace), notes: [], active: true };
}
