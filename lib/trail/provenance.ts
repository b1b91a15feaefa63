// How each committed line came in, and what review it met on its way.

import type { GateResult } from "../checks/verdicts/outcome.ts";
import type { CheckName } from "../findings/codes.ts";
import { hasMerges, type Origin, originsOf } from "../git/history/blame.ts";
import type { Commit } from "../git/history/commits.ts";
import { pathspecMatcher } from "../git/pathspec.ts";
import { Project } from "../project/project.ts";
import { type CheckDetails, runChecks } from "../project/run_checks.ts";
import type { CheckOptions } from "../project/scope/options.ts";
import { inBatches } from "../runtime/batches.ts";
import { grouped } from "../runtime/grouped.ts";
import { memoized } from "../runtime/memoized.ts";
import { type GitPath, gitPathOf, textOfPath } from "../text/git_path.ts";
import { requireRepository } from "../tree/workspace.ts";
import { type GateTrail, trailOf } from "./changes.ts";

export interface LineReview extends Pick<GateTrail, "gate" | "reviewers" | "signed" | "late" | "waived"> {
  /** The line's own commit, or a later one that merged it in or moved its file. */
  readonly commit: string;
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

const matcherOf = memoized(pathspecMatcher, (paths) => paths.join("\0"));

/** `then` is what the file was called in the commit. A span may have renamed it to what it is called `now`. */
function isFor({ span, paths = [] }: GateResult, then: GitPath, now: GitPath): boolean {
  if (span) return span.files.some(({ path, newId }) => (path === then || path === now) && /[^0]/.test(newId));
  return paths.length === 0 || matcherOf(paths)(then);
}

const addedBy = ({ files }: Commit): GitPath[] =>
  files.filter(({ oldId }) => !/[^0]/.test(oldId)).map(({ path }) => path);

type Step = Pick<Origin, "commit" | "path">;

/** Gives a line's provenance from where it was written, and where it reached the first-parent line. */
async function judgeOf(result: CheckDetails): Promise<(path: string, written: Step, landed: Step) => Provenance> {
  const results = new Map(result.verdicts?.commits.map(({ id, gates }) => [id, gates]));
  const changes = new Map((await trailOf(result)).map((change) => [change.id, change]));
  const adders = grouped(await result.scope.within?.log.read() ?? [], addedBy);

  function reviewsAt({ commit, path: then }: Step, path: string): LineReview[] {
    return changes.get(commit)?.gates.flatMap((trail, index): LineReview[] => {
      const judged = results.get(commit)?.[index];
      if (judged && !isFor(judged, then, gitPathOf(path))) return [];
      const { gate, reviewers, signed, late, waived, passed, marks, unread, carriedBy } = trail;
      const deciding = changes.get(carriedBy)?.gates.find((other) => other.gate === gate)?.marks ?? marks;
      const isUnread = passed && (unread.includes(textOfPath(then)) || unread.includes(path));
      const status = isUnread ? "not read" : deciding[0]?.word ?? "";
      return [{ gate, commit, status, passed: passed && !isUnread, reviewers, signed, late, waived }];
    }) ?? [];
  }

  return (path, written, landed) => {
    const now = gitPathOf(path);
    const mover = written.path === now ? undefined : adders.get(now)?.[0];
    const later = [landed, ...mover ? [{ commit: mover.id, path: now }] : []].filter(({ commit }) =>
      commit !== written.commit
    );
    // A later step can take a line's review away, and cannot give it one.
    const failed = later.flatMap((step) => reviewsAt(step, path)).filter(({ passed, status }) =>
      !passed && status !== "history"
    );
    const reviews = [
      ...new Map([...reviewsAt(written, path), ...failed].map((review) => [review.gate, review])).values(),
    ];
    const reviewed = reviews.length > 0 && reviews.every(({ passed }) => passed);
    return { commit: written.commit, reviewed, reviews, plan_issues: changes.get(written.commit)?.issues ?? [] };
  };
}

function byLine(origins: readonly Origin[]): Origin[] {
  const lines: Origin[] = [];
  for (const origin of origins) {
    for (let index = 0; index < origin.count; index++) lines[origin.first - 1 + index] = origin;
  }
  return lines;
}

export type BlameChoice = Pick<CheckOptions, "rev" | "target" | "root">;

export interface BlameQuery extends BlameChoice {
  readonly commit: string;
  /** The file or folder that holds all the paths. */
  readonly under: string;
  readonly only: readonly CheckName[];
}

/** For each file, each line's. Git blames while the history is read, and only the commits that it names are judged. */
export async function provenancesOf(
  project: Project,
  paths: readonly string[],
  { commit, under, ...options }: BlameQuery,
) {
  const repository = requireRepository(project, "blame");
  const isMerged = hasMerges(repository, commit);
  const blames = inBatches(paths, async (path) => {
    const [written, landed] = await Promise.all([
      originsOf(repository, commit, path),
      isMerged.then((merged) => merged ? originsOf(repository, commit, path, true) : []),
    ]);
    return { path, written, landed };
  }, navigator.hardwareConcurrency);
  const isWanted = blames.catch(() => []).then((all) => {
    const named = new Set(all.flatMap(({ written, landed }) => [...written, ...landed]).map((origin) => origin.commit));
    const wanted = new Set(paths.map(gitPathOf));
    return (one: Commit) => named.has(one.id) || addedBy(one).some((path) => wanted.has(path));
  });
  const result = await runChecks(project, { ...options, range: commit }, { paths: [under || "."], isWanted });
  const judge = await judgeOf(result);
  const files = (await blames).map(({ path, written, landed }) => {
    const landings = byLine(landed);
    const judged = memoized(
      ([own, landing]: readonly [Origin, Origin]) => judge(path, own, landing),
      ([own, landing]) => `${own.first} ${landing.first}`,
    );
    return byLine(written).map((own, index) => judged([own, landings[index] ?? own]));
  });
  return { result, files };
}
