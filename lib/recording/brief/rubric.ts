// What a gate's reviewer judges against.

import type { Gate } from "../../config/config.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { sha256 } from "../../text/digest.ts";
import { isUnder } from "../../text/paths.ts";
import { readText, type Tree } from "../../tree/tree.ts";

export interface Rubric {
  readonly blocks: readonly string[];
  /** What a record keeps of it. */
  readonly digest: string;
}

async function filesOf(entry: string, trees: readonly Tree[]): Promise<{ tree: Tree; paths: string[] } | null> {
  for (const tree of trees) {
    const paths = (await tree.files()).filter((path) => isUnder(path, entry));
    if (paths.length > 0) return { tree, paths };
  }
  return null;
}

/** Each entry from the first tree that has it: the base's, so that a change is not judged by its own. */
export async function rubricOf({ name, rubric, advisory }: Gate, trees: readonly Tree[]): Promise<Rubric> {
  const blocks: string[] = [];
  for (const entry of rubric) {
    const source = await filesOf(entry, trees);
    if (!source) {
      throw new Refusal(`the rubric ${entry} of the gate ${name} does not exist; add it, or correct the path`);
    }
    for (const path of source.paths) {
      const text = await readText(source.tree, path);
      if (typeof text !== "string") throw new Refusal(`cannot read the rubric ${path}: ${text.fault}`);
      blocks.push(`## Rubric: ${JSON.stringify(path)}\n\n${text.trimEnd()}`);
    }
  }
  return { blocks, digest: sha256(JSON.stringify([advisory, blocks])) };
}
