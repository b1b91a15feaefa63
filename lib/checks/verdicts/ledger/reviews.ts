// The ledger's reviews as an auditor reads them. The keys are those of `check --format json`.

import { bucketOfFile } from "../../../ledger/bucket.ts";
import type { Entry } from "../../../ledger/entry.ts";
import type { Ledger, SignedEntry } from "../../../ledger/ledger.ts";
import { grouped } from "../../../runtime/grouped.ts";
import { clipped, counted, listed, shortId } from "../../../text/wording.ts";
import { renderCounts, totalOf } from "../message/grammar.ts";
import type { Cover, CoverState } from "./cover.ts";
import type { Coverage } from "./coverage.ts";

export interface ShownEntry extends Omit<Entry, "exact" | "patch" | "gate" | "paths"> {
  readonly file: string;
  readonly key: string;
}

export interface LedgerReview {
  readonly gate: string;
  readonly state: CoverState;
  readonly base: string | null;
  readonly commit: string;
  /** The inner commits of its span. They were not reviewed one by one. */
  readonly carried: readonly string[];
  /** It was made after the change had landed. */
  readonly late: boolean;
  readonly rebased: boolean;
  readonly entries: readonly ShownEntry[];
  /** The rounds before those, newest first. */
  readonly earlier: readonly ShownEntry[];
}

function shown({ file, key, entry }: SignedEntry): ShownEntry {
  const { kind, base, head, request, follows, reviewer, major, moderate, minor } = entry;
  const { findings, reason, rubric, unread, plan_issues, time } = entry;
  return {
    file,
    key,
    kind,
    base,
    head,
    request,
    follows,
    reviewer,
    major,
    moderate,
    minor,
    findings,
    reason,
    rubric,
    unread,
    plan_issues,
    time,
  };
}

/** An entry that counts names the one before it by a digest of its file, and so vouches for it. */
async function roundsBefore(ledger: Ledger, entries: readonly SignedEntry[]): Promise<SignedEntry[]> {
  const seen = new Set(entries);
  for (const { entry: { follows } } of seen) {
    const bucket = follows === null ? null : bucketOfFile(follows);
    const named = bucket === null ? [] : (await ledger.inBucket(bucket)).filter(({ file }) => file === follows);
    for (const before of named) if (await ledger.isIntact(before)) seen.add(before);
  }
  return [...seen].slice(entries.length);
}

export async function reviewsOf(
  coverage: Coverage,
  covers: readonly ReadonlyMap<string, Cover>[],
): Promise<Map<Cover, LedgerReview>> {
  const members = grouped(coverage.judged, ([, landing]) => [landing]);
  const reviews = new Map<Cover, LedgerReview & { carried: string[] }>();
  for (const [commit, cover] of covers.flatMap((ofGate) => [...ofGate])) {
    const { gate, state, span, entries, rebased } = cover;
    const review: LedgerReview & { carried: string[] } = reviews.get(cover) ?? {
      gate: gate.name,
      state,
      base: span.base,
      commit: span.head,
      carried: [],
      late: !coverage.isRequest && entries.length > 0 &&
        entries.every(({ entry }) => entry.head === span.head && entry.request === null),
      rebased,
      entries: entries.map(shown),
      earlier: entries.some(({ entry }) => entry.follows) || cover.blockedCommits?.length
        ? [...new Set([...await roundsBefore(coverage.ledger, entries), ...cover.blockedCommits ?? []])].map(shown)
        : [],
    };
    for (const [id] of members.get(commit) ?? [[commit]]) if (id !== span.head) review.carried.push(id);
    reviews.set(cover, review);
  }
  return reviews;
}

function tally(entries: readonly ShownEntry[]): string {
  return listed([...grouped(entries, ({ reviewer }) => [reviewer])].map(([name, all]) => `${name} (${all.length})`));
}

/** One note a gate, then one for each kind of exception. */
export function reviewNotes(reviews: readonly LedgerReview[]): string[] {
  const notes = [];
  for (const [gate, all] of grouped(reviews, ({ gate }) => [gate])) {
    const passed = all.filter(({ state }) => state === "signed");
    const rounds = [
      ...new Map(all.flatMap(({ entries, earlier }) => [...entries, ...earlier]).map((entry) => [entry.file, entry]))
        .values(),
    ].filter(({ kind }) => kind !== "waiver");
    if (rounds.length === 0) continue;
    const reviewers = tally(passed.flatMap(({ entries }) => entries));
    const carried = all.reduce((total, review) => total + review.carried.length, 0);
    notes.push([
      `the ledger, for ${gate}: ${counted(passed.length, "change")} passed${reviewers ? `, by ${reviewers}` : ""}`,
      `${counted(rounds.length, "round")} found ${renderCounts(totalOf(rounds))}`,
      ...carried > 0 ? [`${counted(carried, "inner commit")} carried`] : [],
    ].join("; "));
  }
  const exception = (label: string, applies: (review: LedgerReview) => boolean): void => {
    const names = reviews.filter(applies).map(({ gate, commit }) => `${gate} on ${shortId(commit)}`);
    if (names.length > 0) notes.push(`${label}: ${listed(names)}`);
  };
  exception("reviewed late", ({ late, state }) => late && state === "signed");
  exception("was blocked, and then undone", ({ state, earlier }) => state === "empty" && earlier.length > 0);
  exception("needed no entry, since its commits undo one another", ({ state }) => state === "empty");
  exception(
    "passed with files that the reviewer was not shown",
    ({ state, entries }) => state === "signed" && entries.some(({ unread }) => unread.length > 0),
  );
  for (const { gate, commit, entries } of reviews.filter(({ state }) => state === "waived")) {
    const waiver = entries.find(({ kind }) => kind === "waiver");
    notes.push(
      `${gate} on ${shortId(commit)} was waived by ${waiver?.reviewer}: ${clipped(waiver?.reason ?? "", 300)}`,
    );
  }
  return notes;
}
