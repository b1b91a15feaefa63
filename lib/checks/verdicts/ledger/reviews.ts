// The ledger's reviews as an auditor reads them. The keys are those of `check --format json`.

import type { Cover, CoverState } from "../../../coverage/cover.ts";
import type { Entry, SignedEntry } from "../../../coverage/entries.ts";
import { bucketOfFile } from "../../../ledger/file_names.ts";
import type { LandingEntry } from "../../../ledger/landing_entry.ts";
import type { Ledger } from "../../../ledger/ledger.ts";
import { grouped } from "../../../runtime/grouped.ts";
import { byText, clipped, counted, listed, shortId } from "../../../text/wording.ts";
import { renderCounts, totalOf } from "../message/grammar.ts";
import type { Coverage } from "./coverage.ts";
import { isLate, landingEntries, lateEntries } from "./lateness.ts";

export interface ShownEntry extends Omit<Entry, "exact" | "patch" | "line_sum" | "gate" | "paths"> {
  readonly id: string;
  readonly file: string;
  readonly key: string;
  /** Set on a pass that is no approval: its reviewer is not the gate's, or wrote the change. */
  readonly uncounted?: true;
  /** It was signed after the change had landed. */
  readonly after_landing?: true;
}

export interface LedgerReview {
  readonly gate: string;
  readonly state: CoverState;
  readonly base: string | null;
  readonly commit: string;
  /** The inner commits of its span. They were not reviewed one by one. */
  readonly carried: readonly string[];
  /** It was signed after the change had landed. */
  readonly late: boolean;
  /** What CI recorded of that landing. Without it, `late` rests on the committer's date. */
  readonly landing: LandingEntry | null;
  readonly rebased: boolean;
  readonly approvals_needed: number;
  /** The trailers that count as approvals too. */
  readonly signed_trailers: number;
  readonly entries: readonly ShownEntry[];
  /** The rounds before those, newest first. */
  readonly earlier: readonly ShownEntry[];
}

function shown({ id, file, key, entry }: SignedEntry): ShownEntry {
  const { exact: _exact, patch: _patch, line_sum: _sum, gate: _gate, paths: _paths, ...rest } = entry;
  return { id, file, key, ...rest };
}

/** An entry that counts names the one before it by a digest of its file, and so vouches for it. */
async function roundsBefore(ledger: Ledger, entries: readonly SignedEntry[]): Promise<SignedEntry[]> {
  const seen = new Set(entries);
  for (const { entry: { follows, request } } of seen) {
    const bucket = follows === null ? null : bucketOfFile(follows);
    const before = bucket === null
      ? undefined
      : (await ledger.inBucket(bucket)).find(({ file, isIntact }) => isIntact && file === follows);
    // An older release also named a block of another request on the same files.
    const isOfAnother = request !== null && before?.entry.request !== null && before?.entry.request !== request;
    if (before && !isOfAnother) seen.add(before);
  }
  return [...seen].slice(entries.length);
}

/** In the order of the gates, then oldest first. */
export async function reviewsOf(coverage: Coverage): Promise<Map<Cover, LedgerReview>> {
  const commitsOf = new Map<Cover, string[]>();
  for (const [commit, cover] of coverage.covers.flatMap((ofGate) => [...ofGate])) {
    if (!commitsOf.get(cover)?.push(commit)) commitsOf.set(cover, [commit]);
  }
  const landings = await landingEntries(coverage);
  const reviews = new Map<Cover, LedgerReview>();
  for (const [cover, commits] of commitsOf) {
    const { state, span, entries, rebased, overtaken } = cover;
    const landing = landings.get(coverage.judged.get(span.head) ?? "") ?? null;
    const hasEarlier = entries.some(({ entry }) => entry.follows);
    const earlier = new Set([...hasEarlier ? await roundsBefore(coverage.ledger, entries) : [], ...overtaken]);
    const cameAfter = lateEntries(coverage, cover, landing);
    const marked = (signed: SignedEntry): ShownEntry => ({
      ...shown(signed),
      ...cover.approvals.uncounted.has(signed) ? { uncounted: true } : {},
      ...cameAfter(signed) ? { after_landing: true } : {},
    });
    reviews.set(cover, {
      gate: span.gate.name,
      state,
      base: span.base,
      commit: span.head,
      carried: commits.filter((id) => id !== span.head),
      late: isLate(cover, cameAfter),
      landing,
      rebased,
      approvals_needed: cover.approvals.gate.approvals,
      signed_trailers: cover.trailers.filter(({ major }) => major === 0).length,
      entries: entries.toSorted((a, b) => byText(a.file, b.file)).map(marked),
      earlier: [...earlier].map(marked),
    });
  }
  return reviews;
}

export const isApproving = ({ kind, uncounted }: ShownEntry): boolean =>
  (kind === "verdict" || kind === "policy") && !uncounted;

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
    ].filter(({ kind }) => kind === "verdict" || kind === "policy");
    if (rounds.length === 0) continue;
    const reviewers = tally(
      passed.flatMap(({ entries }) => entries).filter(isApproving),
    );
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
  if (
    reviews.some(({ late, landing, entries }) =>
      late && !landing?.landed_at && entries.some(({ signed_at }) => signed_at)
    )
  ) {
    notes.push("no entry says when a late change landed, so its time is the committer's date");
  }
  const has = (kind: Entry["kind"]) => ({ entries }: LedgerReview): boolean =>
    entries.some((entry) => entry.kind === kind);
  const hadEver = (kind: Entry["kind"]) => (review: LedgerReview): boolean =>
    [...review.entries, ...review.earlier].some((entry) => entry.kind === kind && entry.about?.includes("#"));
  exception("a finding was overruled", hadEver("overruling"));
  exception("a finding was withdrawn", hadEver("withdrawal"));
  exception("rests on what a witness saw on the forge", ({ entries }) => entries.some(({ witness }) => witness));
  exception("was blocked, and then undone", ({ state, earlier }) => state === "empty" && earlier.length > 0);
  exception("needed no entry, since its commits undo one another", ({ state }) => state === "empty");
  exception(
    "passed with files that the reviewer was not shown",
    ({ state, entries }) => state === "signed" && entries.some(({ unread }) => unread.length > 0),
  );
  for (const { gate, commit, entries } of reviews.filter(has("waiver"))) {
    const waiver = entries.find(({ kind }) => kind === "waiver");
    notes.push(
      `${gate} on ${shortId(commit)} was waived by ${waiver?.reviewer}: ${clipped(waiver?.reason ?? "", 300)}`,
    );
  }
  return notes;
}
