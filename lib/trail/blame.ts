// The review that covered each line.

import { diffArrays } from "diff";
import { holdsIn } from "../checks/validations/watchers.ts";
import { textFiles } from "../git/history/blame.ts";
import { requireCommit } from "../git/refs.ts";
import { Project } from "../project/project.ts";
import { inBatches } from "../runtime/batches.ts";
import { Refusal } from "../runtime/refusal.ts";
import { type Fault, lossyText } from "../text/encoding.ts";
import { linesOf } from "../text/place.ts";
import { byText, clipped } from "../text/wording.ts";
import { commitTree } from "../tree/stored_tree.ts";
import type { Tree } from "../tree/tree.ts";
import { requireRepository } from "../tree/workspace.ts";
import { type BlameChoice, type Provenance, provenancesOf } from "./provenance.ts";

export interface BlamedLine extends Provenance {
  readonly line: number;
  readonly rules: readonly string[];
  readonly text: string;
}

const UNCOMMITTED: Provenance = { commit: null, reviewed: false, reviews: [], plan_issues: [] };

/** Text in another encoding has lines all the same. */
async function shownText(tree: Tree, path: string): Promise<string | Fault> {
  const bytes = await tree.read(path);
  if ("fault" in bytes) return bytes;
  return bytes.includes(0)
    ? { fault: "git takes it for binary, so it has no lines" }
    : lossyText(bytes).replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
}

const linesIn = (text: string): string[] =>
  text.match(/[^\n]*\n|[^\n]+/g)?.map((line) => line.replace(/\r?\n$/, "")) ?? [];

/** For each line of `now`, its index in `committed`, or -1. */
function indexesIn(committed: readonly string[], now: readonly string[]): number[] {
  let at = 0;
  const parts = diffArrays([...committed], [...now], { maxEditLength: 5000 }) ?? [];
  return parts.flatMap(({ added, removed, value }) => {
    const start = at;
    if (!added) at += value.length;
    return removed ? [] : value.map((_, index) => added ? -1 : start + index);
  });
}

/** `path` is from the root. Without `rev`, its lines are those on disk. */
export async function blameFile(project: Project, path: string, choice: BlameChoice): Promise<BlamedLine[]> {
  const repository = requireRepository(project, "blame");
  const commit = await requireCommit(repository, choice.rev ?? "HEAD");
  const committed = await shownText(commitTree(repository, project.root, commit), path);
  const text = choice.rev === undefined ? await shownText(project.asEdited(), path) : committed;
  if (typeof text !== "string") throw new Refusal(`cannot blame ${clipped(path, 300)}: ${text.fault}`);
  const paths = typeof committed === "string" ? [path] : [];
  const { files, result } = await provenancesOf(project, paths, {
    ...choice,
    commit,
    under: path,
    only: ["verdicts", "validations"],
  });
  const [ofCommitted = []] = files;
  const file = { path, lines: linesOf(text) };
  const holds = (await inBatches(
    result.validations?.anchors ?? [],
    async (rule) => (await holdsIn(rule, file)).map((hold) => ({ ...hold, id: rule.anchor.id })),
  )).flat();
  const lines = linesIn(text);
  const indexes = indexesIn(typeof committed === "string" ? linesIn(committed) : [], lines);
  return lines.map((written, index) => {
    const line = index + 1;
    const rules = [...new Set(holds.filter(({ first, last }) => first <= line && line <= last).map(({ id }) => id))];
    return { line, ...ofCommitted[indexes[index] ?? -1] ?? UNCOMMITTED, rules, text: written };
  });
}

export interface Share {
  readonly folder: string;
  lines: number;
  reviewed: number;
  signed: number;
  waived: number;
}

function count(share: Share, { reviewed, reviews }: Provenance): void {
  share.lines++;
  if (reviewed) share.reviewed++;
  if (reviewed && reviews.every(({ signed }) => signed)) share.signed++;
  if (reviews.some(({ waived }) => waived)) share.waived++;
}

/** For each folder in `under`, then for `under` as a whole. Files that lie in it directly are named by it. */
export async function blameSummary(project: Project, under: string, choice: BlameChoice) {
  const repository = requireRepository(project, "blame");
  const commit = await requireCommit(repository, choice.rev ?? "HEAD");
  const paths = await textFiles(repository, commit, under);
  if (paths.length === 0) throw new Refusal(`no committed text is at ${clipped(under || ".", 300)}`);
  const { files } = await provenancesOf(project, paths, { ...choice, commit, under, only: ["verdicts"] });
  const emptyShare = (folder: string): Share => ({ folder, lines: 0, reviewed: 0, signed: 0, waived: 0 });
  const shares = new Map<string, Share>();
  const total = emptyShare(under || ".");
  for (const [index, path] of paths.entries()) {
    const end = path.indexOf("/", under.length + 1);
    const folder = end < 0 ? total.folder : path.slice(0, end);
    const share = shares.get(folder) ?? emptyShare(folder);
    shares.set(folder, share);
    for (const line of files[index] ?? []) {
      count(share, line);
      count(total, line);
    }
  }
  return { commit, folders: [...shares.values()].sort((a, b) => byText(a.folder, b.folder)), total };
}
