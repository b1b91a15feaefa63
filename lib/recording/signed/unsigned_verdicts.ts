// Reviews of changes from an entries file. It comes from a job that ran an agent, so only the review in it is taken,
// and the rest is worked out again.

import type { RangeScope, RequestFacts } from "../../checks/check.ts";
import { coverageOf } from "../../checks/verdicts/ledger/coverage.ts";
import { countsOf } from "../../checks/verdicts/records/remarks.ts";
import { bucketOf } from "../../coverage/bucket.ts";
import type { Entry } from "../../coverage/entries.ts";
import { isAncestor } from "../../git/history/ancestry.ts";
import { requestSpan } from "../../git/history/spans.ts";
import { Repository } from "../../git/repository.ts";
import { exactOf } from "../../ledger/answers.ts";
import type { LedgerHistory } from "../../ledger/history_facts.ts";
import { isOnAny } from "../../project/scope/landed.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { gitPathOf } from "../../text/git_path.ts";
import { clipped } from "../../text/wording.ts";
import type { UnsignedEntry } from "./entries_file.ts";
import { withFreeIds } from "./finding_ids.ts";
import { bucketFor, entryAbout, originOf } from "./new_entry.ts";
import { type LedgerRange, owedAmong } from "./owed.ts";
import { type GatedChange, gatesOfChange, NO_LEDGER, subjectFor } from "./subject.ts";
import { requireListed, tried } from "./trial.ts";

export interface Checked {
  readonly entry: Entry;
  readonly bucket: number;
}

/** Null for an entry that is not about the range, and `known` for one that would add nothing. */
export type VerdictChecker = (given: UnsignedEntry) => Promise<Checked | "known" | null>;

function refuse(given: Entry, reason: string): never {
  throw new Refusal(`the entry for ${clipped(given.gate)} ${reason}; nothing was added`);
}

export function requireReview(given: Entry): void {
  if (given.kind === "waiver" || given.kind === "policy" || given.kind === "overruling") {
    refuse(given, "is a waiver or an approval of policy, which only an owner can make");
  }
  if (given.kind === "withdrawal" || given.kind === "upholding" || given.witness || given.by === "person") {
    refuse(given, "is a person's review, which is never taken from a file");
  }
  const listed = countsOf(given.findings);
  // A review that was too long lists only its worst findings.
  const isCut = listed.major > 0 || (given.major === 0 && given.findings.length > 0);
  const fits = (["major", "moderate", "minor"] as const).every((rung) =>
    isCut ? given[rung] >= listed[rung] : given[rung] === listed[rung]
  );
  if (!fits) refuse(given, "has counts that are not those of its findings");
}

/** What the review saw when it began, as far as those branches still hold it. */
async function stillHeld(
  repository: Repository,
  history: LedgerHistory,
  given: Entry,
): Promise<NonNullable<Entry["seen"]>> {
  const branches = [history.branch, history.defaultBranch, ...history.kept];
  const held = [];
  for (const seen of given.seen ?? []) {
    const tips = branches.filter(({ name }) => name === seen.branch).map(({ tip }) => tip);
    if (await repository.commitOf(seen.commit) && await isOnAny(repository, seen.commit, tips)) held.push(seen);
  }
  const hasOwn = given.base === null || held.some(({ branch }) => branch === history.branch.name);
  return hasOwn ? held : [{ branch: history.branch.name, commit: given.base }, ...held];
}

/** Law 7: a force push between the two jobs must not lose a block. Its digests cannot be worked out again. */
export async function blockOfLostHead(
  repository: Repository,
  history: LedgerHistory,
  request: RequestFacts,
  given: UnsignedEntry,
  key: string,
): Promise<Checked | null> {
  if (given.kind !== "verdict" || given.major === 0 || request.id === null || given.request !== request.id) return null;
  requireListed(history.defaultBranch.policy, given.reviewer, key);
  const { gate, exact, patch, line_sum, base, head, reviewer, major, moderate, minor, findings } = given;
  const { rubric, unread, paths, plan_issues, time } = given;
  const entry: Entry = {
    kind: "verdict",
    ...{ gate, exact, patch, line_sum, base, head, reviewer, major, moderate, minor, findings },
    ...{ rubric, unread, paths, plan_issues, time },
    ...originOf(history, request),
    seen: await stillHeld(repository, history, given),
    landed: false,
    incomplete: given.incomplete,
    usage: given.usage,
    brief: given.brief,
    titles: given.titles,
    files: given.files,
    follows: null,
    by: "model",
    reason: null,
  };
  return { entry, bucket: given.bucket ?? bucketOf(gate, paths.map((path) => ({ path: gitPathOf(path) }))) };
}

/** Two jobs that ran at once may each have asked about one change, and got the same answer. */
function isSaidAlready({ cover }: GatedChange, given: Entry): boolean {
  const saidIn = ({ kind, exact, reviewer, rubric, request, major, fixed = [], findings }: Entry): string =>
    JSON.stringify([kind, exact, reviewer, rubric, request, major, fixed, findings.map(({ message }) => message)]);
  return cover.entries.some(({ entry }) => !entry.incomplete && saidIn(entry) === saidIn(given));
}

async function isInRange(within: RangeScope, base: string, head: string): Promise<boolean> {
  const { repository, range, log } = within;
  const commits = new Set((await log.read()).map(({ id }) => id));
  if (!commits.has(head) || !await repository.commitOf(base)) return false;
  // The target may have moved on since the review.
  const isBefore = await isOnAny(repository, base, range.excluded);
  if (await within.isRequest()) return isBefore;
  return (commits.has(base) || isBefore) && isAncestor(repository, base, head);
}

export async function verdictChecker({ scope, within }: LedgerRange, key: string): Promise<VerdictChecker> {
  const { repository, request } = within;
  const coverage = await coverageOf(scope);
  if (!coverage) throw new Refusal(NO_LEDGER);
  return async (given) => {
    const { base, head, kind, reviewer, major, moderate, minor, findings, rubric, unread, time } = given;
    if (base === null || !await isInRange(within, base, head)) {
      return request && blockOfLostHead(repository, coverage.history, request, given, key);
    }
    const subject = await subjectFor(
      coverage,
      within,
      await requestSpan(repository, base, head),
      coverage.request !== null,
    );
    const gates = await gatesOfChange(subject);
    const gated = owedAmong(gates).find(({ cover: { span: { gate, files } } }) =>
      gate.name === given.gate && exactOf(gate.name, files) === given.exact &&
      (files.length === 0) === (kind === "undoing")
    );
    if (!gated) refuse(given, "is for no gate of the policy, or for another change");
    if (isSaidAlready(gated, given)) return "known";
    const seen = await stillHeld(repository, coverage.history, given);
    // An older release says nothing of earlier findings.
    const fixed = given.target === undefined ? undefined : given.fixed ?? [];
    const review = {
      reviewer,
      major,
      moderate,
      minor,
      findings: withFreeIds(gates, findings),
      rubric,
      unread,
      time,
    };
    const entry = await entryAbout(gated, {
      kind,
      by: "model",
      ...review,
      seen,
      fixed,
      incomplete: given.incomplete,
      usage: given.usage,
      brief: given.brief,
    });
    if (entry.patch !== given.patch) refuse(given, "is for another change");
    await tried(gated, entry, key);
    return { entry, bucket: bucketFor(gated) };
  };
}
