// The review that covered each line.

import { diffArrays } from "diff";
import { holdsIn } from "../../checks/validations/watchers.ts";
import type { GateResult } from "../../checks/verdicts/outcome.ts";
import type { CheckName } from "../../findings/codes.ts";
import { type Origin, originsOf, textFiles } from "../../git/blame.ts";
import { type GitPath, gitPathOf, textOfPath } from "../../git/path.ts";
import { pathspecMatcher } from "../../git/pathspec.ts";
import { requireCommit } from "../../git/refs.ts";
import { inBatches } from "../../runtime/batches.ts";
import { grouped } from "../../runtime/grouped.ts";
import { memoized } from "../../runtime/memoized.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { linesOf } from "../../text/place.ts";
import { byText, clipped } from "../../text/wording.ts";
import { commitTree } from "../../tree/stored_tree.ts";
import { readText } from "../../tree/tree.ts";
import { requireRepository } from "../../tree/workspace.ts";
import { type Audit, audit } from "../audit.ts";
import { Project } from "../project.ts";
import { type GateTrail, trailOf } from "./changes.ts";

export interface LineReview extends Pick<GateTrail, "gate" | "reviewers" | "signed" | "late" | "waived"> {
  readonly status: string;
  readonly passed: boolean;
}

export interface Provenance {
  /** Null for a line that is not committed. */
  readonly commit: string | null;
  /** A gate was for its file, and every such gate was passed by a review that was shown the file. */
  readonly reviewed: boolean;
  readonly reviews: readonly LineReview[];
  readonly plan_issues: readonly string[];
}

export interface BlamedLine extends Provenance {
  readonly line: number;
  readonly rules: readonly string[];
  readonly text: string;
}

const UNCOMMITTED: Provenance = { commit: null, reviewed: false, reviews: [], plan_issues: [] };
const matcherOf = memoized(pathspecMatcher, (paths) => paths.join("\0"));

/** `names` are what the file was called in the commit, and what it is called now: a span may have renamed it. */
function isFor({ span, paths = [] }: GateResult, [then, now]: readonly [GitPath, GitPath]): boolean {
  if (span) return span.files.some(({ path, newId }) => (path === then || path === now) && /[^0]/.test(newId));
  return paths.length === 0 || matcherOf(paths)(then);
}

async function provenances(result: Audit): Promise<(origin: Origin, path: string) => Provenance> {
  const results = new Map(result.verdicts?.commits.map(({ id, gates }) => [id, gates]));
  const changes = new Map((await trailOf(result)).map((change) => [change.id, change]));
  return ({ commit, path: then }, path) => {
    const { gates = [], issues = [] } = changes.get(commit) ?? {};
    const reviews = gates.flatMap((trail, index): LineReview[] => {
      const judged = results.get(commit)?.[index];
      if (judged && !isFor(judged, [then, gitPathOf(path)])) return [];
      const { gate, reviewers, signed, late, waived, passed, marks, unread, carriedBy } = trail;
      const deciding = changes.get(carriedBy)?.gates.find((other) => other.gate === gate)?.marks ?? marks;
      const isUnread = passed && (unread.includes(textOfPath(then)) || unread.includes(path));
      const status = isUnread ? "not read" : deciding[0]?.word ?? "";
      return [{ gate, status, passed: passed && !isUnread, reviewers, signed, late, waived }];
    });
    const reviewed = reviews.length > 0 && reviews.every(({ passed }) => passed);
    return { commit, reviewed, reviews, plan_issues: issues };
  };
}

/** Git blames while the history is read, and only the commits that it names are judged. */
async function blamed(
  project: Project,
  paths: readonly string[],
  commit: string,
  rev: string | undefined,
  only: CheckName[],
) {
  const repository = requireRepository(project, "blame");
  const origins = inBatches(paths, (path) => originsOf(repository, commit, path), navigator.hardwareConcurrency);
  const focus = origins.then((all) => new Set(all.flat().map((origin) => origin.commit)), () => new Set<string>());
  const result = await audit(project, { range: commit, rev, only }, focus);
  return { origins: await origins, result, provenanceOf: await provenances(result) };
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
export async function blameFile(project: Project, path: string, rev: string | undefined): Promise<BlamedLine[]> {
  const repository = requireRepository(project, "blame");
  const commit = await requireCommit(repository, rev ?? "HEAD");
  const committed = await readText(commitTree(repository, project.root, commit), path);
  const text = rev === undefined ? await readText(project.asEdited(), path) : committed;
  if (typeof text !== "string") throw new Refusal(`cannot blame ${clipped(path, 300)}: ${text.fault}`);
  const paths = typeof committed === "string" ? [path] : [];
  const { origins, result, provenanceOf } = await blamed(project, paths, commit, rev, ["verdicts", "validations"]);

  const ofCommitted: Provenance[] = [];
  for (const origin of origins.flat()) {
    const provenance = provenanceOf(origin, path);
    for (let index = 0; index < origin.count; index++) ofCommitted[origin.first - 1 + index] = provenance;
  }
  const file = { path, lines: linesOf(text) };
  const holds =
    result.validations?.anchors.flatMap((rule) =>
      holdsIn(rule, file).map((hold) => ({ ...hold, id: rule.anchor.id }))
    ) ?? [];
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
  readonly lines: number;
  readonly reviewed: number;
  readonly signed: number;
  readonly waived: number;
}

/** For each folder in `under`, then for `under` as a whole. Files that lie in it directly are named by it. */
export async function blameSummary(project: Project, under: string, rev: string | undefined) {
  const repository = requireRepository(project, "blame");
  const commit = await requireCommit(repository, rev ?? "HEAD");
  const paths = await textFiles(repository, commit, under);
  if (paths.length === 0) throw new Refusal(`no committed text is at ${clipped(under || ".", 300)}`);
  const { origins, provenanceOf } = await blamed(project, paths, commit, rev, ["verdicts"]);
  const runs = paths.flatMap((path, index) => {
    const end = path.indexOf("/", under.length + 1);
    const folder = end < 0 ? under || "." : path.slice(0, end);
    return origins[index]?.map((origin) => ({ folder, count: origin.count, ...provenanceOf(origin, path) })) ?? [];
  });
  function shareOf(folder: string, all: typeof runs): Share {
    const count = (applies: (run: Provenance) => boolean): number =>
      all.filter(applies).reduce((sum, run) => sum + run.count, 0);
    return {
      folder,
      lines: count(() => true),
      reviewed: count(({ reviewed }) => reviewed),
      signed: count(({ reviewed, reviews }) => reviewed && reviews.every(({ signed }) => signed)),
      waived: count(({ reviews }) => reviews.some(({ waived }) => waived)),
    };
  }
  const folders = [...grouped(runs, ({ folder }) => [folder])].sort(([a], [b]) => byText(a, b));
  return { commit, folders: folders.map(([folder, all]) => shareOf(folder, all)), total: shareOf(under || ".", runs) };
}
