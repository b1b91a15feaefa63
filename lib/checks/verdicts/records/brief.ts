// What a reviewer of a change reads.

import type { Gate } from "../../../config/config.ts";
import type { Change, FileChange } from "../../../git/change.ts";
import { textOfPath } from "../../../git/path.ts";
import type { Repository } from "../../../git/repository.ts";
import { stagedAgainst } from "../../../git/staged.ts";
import { Refusal } from "../../../runtime/refusal.ts";
import { sha256 } from "../../../text/digest.ts";
import { lossyText } from "../../../text/encoding.ts";
import { material, MATERIAL_NOTICE } from "../../../text/material.ts";
import { isUnder } from "../../../text/paths.ts";
import { unifiedDiff } from "../../../text/unified_diff.ts";
import { shortId } from "../../../text/wording.ts";
import { readText, type Tree } from "../../../tree/tree.ts";
import { blobsOf } from "../token/fit.ts";

const RUNGS = [
  "- major: the change is wrong or unsafe, and must not land as it is.",
  "- moderate: it does the right thing in a way that should be mended.",
  "- minor: the author may mend it or leave it.",
];

/** Each rubric from the first tree that has it: the last commit's, so that a change is not judged by its own. */
async function rubricBlocks({ name, rubric }: Gate, trees: readonly Tree[]): Promise<string[]> {
  const blocks: string[] = [];
  for (const entry of rubric) {
    const found = await Promise.all(
      trees.map(async (tree) => ({
        tree,
        paths: (await tree.files()).filter((path) => isUnder(path, entry)),
      })),
    );
    const source = found.find(({ paths }) => paths.length > 0);
    if (!source) {
      throw new Refusal(`the rubric ${entry} of the gate ${name} does not exist; add it, or correct the path`);
    }
    for (const path of source.paths) {
      const text = await readText(source.tree, path);
      if (typeof text !== "string") throw new Refusal(`cannot read the rubric ${path}: ${text.fault}`);
      blocks.push(`## Rubric: ${JSON.stringify(path)}\n\n${text.trimEnd()}`);
    }
  }
  return blocks;
}

/** Made from the blobs, so that no attribute or diff driver can hide a file from the reviewer. */
async function fileDiff(repository: Repository, { path, oldMode, oldId, newMode, newId }: FileChange): Promise<string> {
  const name = JSON.stringify(textOfPath(path)).slice(1, -1);
  const side = async (mode: string, id: string): Promise<string | null> => {
    if (mode === "000000") return null;
    if (mode === "160000") return `submodule at ${id}\n`;
    const bytes = await blobsOf(repository)(id);
    if (!bytes) throw new Refusal(`${name} is past the size limit for a review; split the change`);
    const text = lossyText(bytes);
    // One NUL in a source file must not hide it.
    const isBinary = text.includes("\0") && /\ufffd/.test(text);
    return isBinary ? `binary file, ${bytes.length} bytes, ${id}\n` : text.replaceAll("\0", "\\0");
  };
  const [before, after] = await Promise.all([side(oldMode, oldId), side(newMode, newId)]);
  return [
    `--- ${before === null ? "/dev/null" : `a/${name}`}`,
    `+++ ${after === null ? "/dev/null" : `b/${name}`}`,
    ...oldMode === newMode ? [] : [`mode ${oldMode} -> ${newMode}`],
    ...unifiedDiff(before, after),
  ].join("\n");
}

async function changeBlocks(repository: Repository, { files, merged }: Change): Promise<string[]> {
  const block = async (title: string, shown: readonly FileChange[]): Promise<string> => {
    const diffs = [];
    for (const file of shown) diffs.push(await fileDiff(repository, file));
    return material(title, diffs.join("\n"), "diff");
  };
  if (merged.length === 0) return [await block("The change", files)];
  const paths = new Set(files.map(({ path }) => path));
  return Promise.all(merged.map(async (parent) => {
    const against = (await stagedAgainst(repository, parent)).filter(({ path }) => paths.has(path));
    return block(`The files this merge settles by hand, against its parent ${shortId(parent)}`, against);
  }));
}

/** `change` is already cut to the gate's paths. */
export async function verdictBrief(
  repository: Repository,
  gate: Gate,
  change: Change,
  rubricSources: readonly Tree[],
  lastRound: readonly string[] = [],
): Promise<{ brief: string; rubric: string }> {
  const rubric = await rubricBlocks(gate, rubricSources);
  const brief = [
    `# Review of a change for the gate ${gate.name}`,
    `Judge the change below ${
      rubric.length ? "against the rubric" : "for correctness, safety and clarity"
    }. Report each thing you find once, at one of these severities:`,
    RUNGS.slice(gate.advisory ? 1 : 0).join("\n"),
    "If you find nothing, answer with an empty list.",
    ...rubric,
    MATERIAL_NOTICE,
    ...lastRound,
    ...await changeBlocks(repository, change),
  ].join("\n\n");
  return { brief, rubric: sha256(JSON.stringify([gate.advisory, rubric])) };
}
