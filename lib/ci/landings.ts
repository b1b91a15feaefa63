// What landed on a kept branch: from which request, by whom, and when.

import { type Coverage, coverageOf } from "../checks/verdicts/ledger/coverage.ts";
import { landingEntries } from "../checks/verdicts/ledger/lateness.ts";
import { isCovered } from "../coverage/cover.ts";
import { lineOf } from "../coverage/history.ts";
import { nameOfAccount } from "../coverage/people.ts";
import type { Merge, Push } from "../forge/forge.ts";
import type { Commit } from "../git/history/commits.ts";
import { commitsOf } from "../git/history/spans.ts";
import type { NamedBranch } from "../ledger/branches.ts";
import type { LandingEntry } from "../ledger/landing_entry.ts";
import { scopeOfChoice, type SpanChoice } from "../recording/signed/subject.ts";
import { once } from "../runtime/memoized.ts";
import { clipped } from "../text/wording.ts";
import { fetchHeads, type Job, obtain } from "./job.ts";
import { remembered } from "./remembered.ts";
import { landedChoice } from "./request_view.ts";

export type LandingFacts = Omit<LandingEntry, "reviewer">;

export interface BranchLanding {
  readonly facts: LandingFacts;
  /** Those on the branch's line, newest first. */
  readonly commits: readonly string[];
  readonly isRecorded: boolean;
  readonly isRed: boolean;
}

/** A ledger that is older than these entries gets them a part at a time. */
const MOST_ASKED = 50;
/** A forge tells of a push a moment after it has taken it. */
const FRESH_SECONDS = 600;

const coverageByChoice = remembered(async (project, choice: SpanChoice) =>
  coverageOf(await scopeOfChoice(project, choice))
);

export const coverageOn = (job: Job, { name, tip }: NamedBranch): Promise<Coverage | null> =>
  coverageByChoice(job.project, landedChoice(job, name, null, tip));

/** How many commits, from the first of `line`, a request landed as. A rebase keeps each one's author and message. */
async function lengthOf(job: Job, merge: Merge, line: readonly Commit[]): Promise<number> {
  const [last] = line;
  const isFastForward = last?.id === merge.head;
  if (!last || (last.parents.length > 1 && !isFastForward)) return 1;
  await fetchHeads(job, [{ number: merge.request, head: merge.head }]);
  const before = isFastForward ? merge.base : last.id;
  if (!before || !await obtain(job.repository, before) || !await job.repository.commitOf(merge.head)) return 1;
  const own = await commitsOf(job.repository, [merge.head, `^${before}`]);
  const isCopy = (one: Commit, of: Commit): boolean =>
    isFastForward ? one.id === of.id : one.author === of.author && one.text.trim() === of.text.trim();
  let length = 0;
  for (const commit of line) {
    const index = own.findIndex((of) => isCopy(commit, of));
    if (index < 0) break;
    own.splice(index, 1);
    length++;
  }
  return Math.max(length, 1);
}

/** The push that brought the commit at `index` of a line, which starts with the newest. */
function pushOf(pushes: readonly Push[], line: readonly Commit[], index: number): Push | undefined {
  const placeOf = (commit: string | null): number => line.findIndex(({ id }) => id === commit);
  return pushes.find(({ before, head }) =>
    placeOf(head) >= 0 && placeOf(head) <= index && (placeOf(before) < 0 || placeOf(before) > index)
  );
}

/** Newest first. The forge is asked about those that the ledger lacks, as far back as `oldest`, if that is given. */
export async function landingsOn(job: Job, coverage: Coverage, oldest?: ReadonlySet<string>): Promise<BranchLanding[]> {
  const { history: { branch, defaultBranch, commits, log }, covers, judged } = coverage;
  const idsOn = (tip: string): string[] => lineOf(commits, tip).map(({ commit }) => commit.id);
  const inherited = new Set(branch.isDefault ? [] : idsOn(defaultBranch.tip));
  const line = idsOn(branch.tip).filter((id) => !inherited.has(id)).reverse().flatMap((id) =>
    log.get(id)?.commit ?? []
  );
  const recorded = await landingEntries(coverage);
  const red = new Set(
    covers.flatMap((all) => [...all]).filter(([, cover]) => !isCovered(cover)).map(([id]) => judged.get(id)),
  );
  const end = oldest ? line.findLastIndex(({ id }) => oldest.has(id)) + 1 : line.length;
  const pushes = once(() => job.forge.pushesTo(branch.name));

  async function askAbout(index: number, last: Commit): Promise<LandingFacts | null> {
    const facts = { kind: "landing", branch: branch.name, first: last.id, last: last.id } as const;
    const merge = await job.forge.mergeAt(branch.name, last.id);
    if (merge) {
      const known = line.findIndex(({ id }, at) => at > index && recorded.has(id));
      const length = await lengthOf(job, merge, line.slice(index, known < 0 ? undefined : known));
      return {
        ...facts,
        first: line[index + length - 1]?.id ?? last.id,
        request: merge.request,
        title: clipped(merge.title, 300).toWellFormed(),
        link: merge.link,
        author: nameOfAccount(merge.author),
        landed_by: merge.by && nameOfAccount(merge.by),
        landed_at: merge.at,
      };
    }
    const push = pushOf(await pushes(), line, index);
    if (!push && Math.abs(Date.now() / 1000 - last.time) < FRESH_SECONDS) return null;
    return {
      ...facts,
      request: null,
      author: null,
      landed_by: push?.by ? nameOfAccount(push.by) : null,
      landed_at: push?.at ?? null,
    };
  }

  const landings: BranchLanding[] = [];
  let [next, asked] = [0, 0];
  for (const [index, last] of line.slice(0, end).entries()) {
    if (index < next) continue;
    const facts = recorded.get(last.id) ?? (asked++ < MOST_ASKED ? await askAbout(index, last) : null);
    if (!facts) continue;
    next = index + 1;
    while (facts.first !== last.id && next < line.length && line[next - 1]?.id !== facts.first) next++;
    const ids = line.slice(index, next).map(({ id }) => id);
    landings.push({ facts, commits: ids, isRecorded: recorded.has(last.id), isRed: ids.some((id) => red.has(id)) });
  }
  return landings;
}
