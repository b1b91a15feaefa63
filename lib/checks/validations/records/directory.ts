// The directory that holds the records, one folder an anchor.

import { inBatches } from "../../../runtime/batches.ts";
import type { Cache } from "../../../tree/cache.ts";
import type { Tree, TreeEntry } from "../../../tree/tree.ts";
import { RECORD_FILES } from "./formats.ts";
import type { Broken } from "./record.ts";
import { type Skimmed, skimmer } from "./skim.ts";

const LITTER = /^(?:\.DS_Store|Thumbs\.db|desktop\.ini|\._.*|\.gitkeep|\.gitattributes|README\.md)$/i;

export interface SkimmedEntry extends TreeEntry {
  readonly skimmed: Skimmed;
}

/** Many projects have a `validations` folder of their own code. It is ours only if it holds a record. */
export async function holdsRecord(tree: Tree, dir: string): Promise<boolean> {
  const entries = await tree.list(dir);
  if ("fault" in entries) return false;
  for (const { name } of entries.filter(({ kind }) => kind === "directory")) {
    const files = await tree.list(`${dir}/${name}`);
    if (!("fault" in files) && files.some((file) => RECORD_FILES.some((known) => known === file.name))) return true;
  }
  return false;
}

const stray = (file: string, reason: string): Broken => ({
  code: "validation_invalid",
  cause: "stray",
  reason,
  place: { file },
});

/** Every entry of the directory, or why it cannot be listed. An absent directory is an empty one. */
export async function skimRecords(tree: Tree, dir: string, cache: Cache): Promise<SkimmedEntry[] | Broken> {
  const listing = await tree.list(dir);
  if ("fault" in listing) {
    const { cause, fault } = listing;
    if (cause === "absent") return [];
    if (cause === "link" || cause === "inner_link") return stray(dir, `not a real directory: ${fault}`);
    if (cause === "not_a_directory") return stray(dir, fault);
    return { code: "validation_invalid", cause: "damaged", reason: fault, place: { file: dir } };
  }
  const skim = skimmer(tree, cache);
  const entries = listing.filter(({ name, kind }) => kind === "directory" || !LITTER.test(name));
  return inBatches(entries, async ({ name, kind }) => {
    const directory = `${dir}/${name}`;
    if (kind === "directory") return { name, kind, skimmed: await skim(directory, name) };
    return { name, kind, skimmed: { record: stray(directory, "not a real directory"), wholeFiles: [] } };
  }, 8);
}
