// The changes that landed on a branch: each is one request, or one commit that was pushed directly.

import { landingEntries } from "../checks/verdicts/ledger/lateness.ts";
import type { LedgerReview } from "../checks/verdicts/ledger/reviews.ts";
import { POLICY_GATE } from "../config/config.ts";
import type { LandingEntry } from "../ledger/landing_entry.ts";
import type { CheckDetails } from "../project/run_checks.ts";
import { grouped } from "../runtime/grouped.ts";
import { memoized } from "../runtime/memoized.ts";
import type { ChangeTrail } from "./changes.ts";
import { type Arrival, type ChangeException, exceptionsIn, isOwnWord, worstFirst } from "./exceptions.ts";
import { storyIn, type StoryStep } from "./story.ts";

/** The keys are those of `report --format json`. */
export interface LandedChange {
  readonly branch: string;
  /** Its last commit on the branch, and all of them, newest first. */
  readonly commit: string;
  readonly commits: readonly string[];
  readonly title: string;
  readonly author: string;
  /** The request that landed, which need not be the one that was reviewed. */
  readonly request: string | null;
  readonly link: string | null;
  readonly landed_by: string | null;
  readonly landed_at: string | null;
  /** False where that time is only the committer's date. */
  readonly time_is_recorded: boolean;
  /** Worst first. With none, it was reviewed before it landed, by someone other than its author. */
  readonly exceptions: readonly ChangeException[];
  readonly story: readonly StoryStep[];
}

export const isoTime = (seconds: number | null): string | null =>
  seconds === null ? null : new Date(seconds * 1000).toJSON();

/** A trailer is written before its commit, so it is never late. */
function ofTrailers(commits: readonly ChangeTrail[], { at: when }: Arrival): ChangeException[] {
  return commits.flatMap(({ gates, author }) =>
    gates.filter(({ marks }) => marks[0]?.word !== "history").flatMap((trail): ChangeException[] => {
      const { gate, passed, credited, reviewers, marks } = trail;
      const about = { gate, who: author, when };
      if (!passed) {
        return [{
          kind: credited ? "landed while blocked" : "never reviewed",
          ...about,
          why: `Its verdict is ${marks[0]?.word}.`,
        }];
      }
      const isOwn = reviewers.length > 0 && reviewers.every((reviewer) => isOwnWord(reviewer, [author]));
      return isOwn ? [{ kind: "approved by its own author", ...about, why: "Its trailer names nobody else." }] : [];
    })
  );
}

/** Without an entry of its landing: the request that was reviewed, unless that was for another kept branch. */
function requestOfReviews(reviews: readonly LedgerReview[], otherBranches: readonly string[]): string | null {
  const entries = reviews.flatMap(({ entries, earlier }) => [...earlier.toReversed(), ...entries]);
  return entries.findLast(({ request, target }) => request !== null && !otherBranches.includes(target ?? ""))
    ?.request ?? null;
}

/** What is reviewed or waived together afterwards may have landed months apart. */
const isOfOneLanding = ({ state, entries, earlier }: LedgerReview): boolean =>
  state !== "empty" && (entries.length === 0 || [...entries, ...earlier].some(({ after_landing }) => !after_landing));

/** A committer's date can be any. But nothing landed before the change below it is known to have. */
function inOrderOfLanding(newestFirst: readonly LandedChange[]): LandedChange[] {
  let known = "";
  return newestFirst.toReversed().map((change) => {
    const { landed_at: own, exceptions } = change;
    if (change.time_is_recorded) known = own ?? known;
    if (own === null || own >= known) return change;
    const redated = exceptions.map((one) => one.when === own ? { ...one, when: known } : one);
    return { ...change, landed_at: known, exceptions: redated };
  }).reverse();
}

/** Newest first. Commits from before the gates, and those that change nothing, are part of none. */
export async function landedChangesOf(checked: CheckDetails, trails: readonly ChangeTrail[]): Promise<LandedChange[]> {
  const { coverage, ledger, scope: { within } } = checked;
  if (!within || await within.isRequest()) return [];
  const branch = await within.branch();
  const { defaultBranch, kept = [] } = coverage?.history ?? {};
  const others = [defaultBranch ?? [], kept].flat().map(({ name }) => name).filter((name) => name !== branch);
  const entries = coverage ? await landingEntries(coverage) : new Map<string, LandingEntry>();
  const byId = new Map(trails.map((trail) => [trail.id, trail]));
  const reviewsByCommit = grouped(ledger?.reviews ?? [], ({ commit, carried }) => [commit, ...carried]);
  const timeline = trails.length > 0 ? await within.timeline() : null;
  const landingOf = (id: string): string => coverage?.judged.get(id) ?? timeline?.landingOf(id)?.commit.id ?? id;

  /** The ledger says which commits landed together. Where it does not, those that were reviewed together did. */
  const lastOf = memoized((landing: string): string => {
    const recorded = entries.get(landing)?.last;
    if (recorded) return byId.has(recorded) ? recorded : landing;
    const ends = reviewsByCommit.get(landing)?.filter(isOfOneLanding).map(({ commit }) => landingOf(commit));
    const later = ends?.find((end) => end !== landing && byId.has(end));
    return later ? lastOf(later) : landing;
  });
  const isJudged = ({ id, gates }: ChangeTrail): boolean =>
    coverage?.judged.has(id ?? "") || gates.some(({ marks }) => marks[0]?.word !== "history");

  const changes = [
    ...grouped(trails, (trail) => trail.id !== null && isJudged(trail) ? [lastOf(landingOf(trail.id))] : []),
  ]
    .flatMap(([commit, inside]) => {
      const ids = inside.flatMap(({ id }) => id ?? []);
      const last = byId.get(commit) ?? inside[0];
      const reviews = [...new Set(ids.flatMap((id) => reviewsByCommit.get(id) ?? []))];
      const entry = entries.get(commit);
      const isInLedger = coverage?.judged.has(commit) ?? false;
      const hasFiles = ids.some((id) => (coverage?.history.commits.get(id)?.files.length ?? 1) > 0);
      if (!last || (isInLedger && reviews.length === 0 && !hasFiles)) return [];
      const writers = [
        ...new Set(
          inside.filter(({ id }) =>
            inside.length === 1 || coverage?.history.commits.get(id ?? "")?.parents.length !== 2
          ).map(({ author }) => author),
        ),
      ];
      const arrival = {
        by: entry?.landed_by ?? null,
        at: entry?.landed_at ? new Date(entry.landed_at).toJSON() : isoTime(last.time),
        isDirect: entry?.request === null,
        authors: [entry?.author ?? (entry?.request === null ? entry.landed_by ?? [] : []), writers].flat(),
      };
      const isExcused = coverage?.history.commits.get(commit)?.isExcused;
      const isUngated = isInLedger && reviews.every(({ gate }) => gate === POLICY_GATE) &&
        reviews.every(({ entries }) => entries.length === 0);
      const exceptions = [
        ...isInLedger ? exceptionsIn(reviews, arrival) : ofTrailers(inside, arrival),
        ...isUngated
          ? [
            {
              kind: "never reviewed",
              gate: null,
              who: arrival.by,
              when: arrival.at,
              why: isExcused ? "The policy excuses it, with verdicts.since." : "No gate is for its files.",
            } as const,
          ]
          : [],
      ];
      const request = entry ? entry.request : requestOfReviews(reviews, others);
      const story = storyIn(reviews);
      const named = reviews.flatMap(({ entries }) => entries).find((one) => one.request === request && one.author)
        ?.author;
      return [{
        branch,
        commit,
        commits: ids,
        title: entry?.title ?? last.title,
        author: entry?.author ?? named ?? writers.join(", "),
        request,
        link: entry?.link ?? null,
        landed_by: arrival.by,
        landed_at: arrival.at,
        time_is_recorded: Boolean(entry?.landed_at),
        exceptions: exceptions.sort(worstFirst),
        story,
      }];
    });
  return inOrderOfLanding(changes);
}
