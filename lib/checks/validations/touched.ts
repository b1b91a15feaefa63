// The reviews that rest on some files, judged without a search of the whole tree.

import type { Side } from "../check.ts";
import { inventoryOf } from "./inventory.ts";
import { recordFolder } from "./records/folder.ts";
import { readValidation, type Validation } from "./records/record.ts";
import type { ReviewedAnchor } from "./reviews.ts";
import { reviewOf } from "./rules/review_rules.ts";
import { viewOf } from "./view.ts";

/** The claim's first. */
function pathsIn(record: Validation): string[] {
  if (record.origin === "countersign") {
    return [record.input.claim, ...record.input.sites, ...record.input.tests].map(({ file }) => file);
  }
  if (record.origin === "sage") {
    return [
      ...record.input.fragments.map(({ path }) => path),
      ...record.input.tests.map(({ file }) => file),
    ];
  }
  return record.input.fragments.filter(({ selector }) => /^(?:claim|marked_)/.test(selector.kind)).map(({ path }) =>
    path
  );
}

export interface Touched {
  readonly reviewed: readonly ReviewedAnchor[];
  /** The reviewed rules that stood in one of the files, and no longer do. */
  readonly gone: readonly string[];
}

/** `folders` are those of the records that name any of the files. */
export async function reviewsNaming(
  paths: readonly string[],
  folders: readonly string[],
  side: Side,
): Promise<Touched> {
  const { tree, config: { validations } } = side;
  const records = new Map<string, Validation>();
  for (const folder of folders) {
    const record = await readValidation(tree, `${validations.dir}/${folder}`, folder);
    if (!("code" in record) && record.output) records.set(folder, record);
  }
  if (records.size === 0) return { reviewed: [], gone: [] };
  const named = [...new Set([...paths, ...[...records.values()].flatMap(pathsIn)])];
  // Reading these few files costs less than asking git for the versions of all.
  const near = { ...tree, search: () => Promise.resolve(named), versionOf: undefined };
  void tree.files().catch(() => {});
  const inventory = await inventoryOf({ ...side, tree: near }, await viewOf(tree, validations));
  const reviewed: ReviewedAnchor[] = [];
  for (const anchor of inventory.anchors.values()) {
    const record = records.get(recordFolder(anchor.id)) ?? records.get(anchor.id);
    if (record) reviewed.push({ anchor, review: await reviewOf(record, anchor, inventory) });
  }
  const found = new Set(reviewed.flatMap(({ anchor: { id } }) => [id, recordFolder(id)]));
  const gone = [...records].filter(([folder, record]) =>
    !found.has(folder) && paths.includes(pathsIn(record)[0] ?? "")
  );
  return { reviewed, gone: gone.map(([folder]) => folder) };
}
