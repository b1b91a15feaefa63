// Reading the ledger: about one commit, or all of it.

import { coverageOf } from "../checks/verdicts/ledger/coverage.ts";
import { judgeByLedger } from "../checks/verdicts/ledger/judge.ts";
import type { LedgerReview } from "../checks/verdicts/ledger/reviews.ts";
import { configOf } from "../config/policy.ts";
import { resolveRange } from "../git/history/range.ts";
import { requireCommit } from "../git/refs.ts";
import { unsealEntry } from "../ledger/entry.ts";
import { type DamagedEntry, FETCH_THE_LEDGER, openLedger } from "../ledger/ledger.ts";
import { distrustOfRecord, signedRecords } from "../ledger/signed_records.ts";
import { distrust, trustOf } from "../ledger/trust.ts";
import { Project } from "../project/project.ts";
import { defaultBranchTips, isOnAny } from "../project/scope/landed.ts";
import { rangeScope } from "../project/scope/ranges.ts";
import { resolveScope } from "../project/scope/scope.ts";
import { Refusal } from "../runtime/refusal.ts";
import { byText } from "../text/wording.ts";
import { NO_CACHE } from "../tree/cache.ts";
import { requireRepository } from "../tree/workspace.ts";

/** A commit that has landed is looked up in the history that holds it; any other is the tip of a request. */
export async function reviewsAbout(
  project: Project,
  revision: string,
): Promise<{ commit: string; reviews: LedgerReview[] }> {
  const repository = requireRepository(project, "ledger show");
  const commit = await requireCommit(repository, revision);
  const mains = await defaultBranchTips(repository);
  const holders = [];
  for (const tip of [...mains, repository.head ?? commit]) {
    if (await isOnAny(repository, commit, [tip])) holders.push(tip);
  }
  const isRequest = mains[0] !== undefined && !await isOnAny(repository, commit, mains);
  const ranges = [...isRequest ? [`${mains[0]}..${commit}`] : [], holders[0] ?? commit];
  let found: LedgerReview[] = [];
  for (const range of ranges) {
    const coverage = await coverageOf(await resolveScope(project, { range }, ["verdicts"]));
    const all = coverage ? (await judgeByLedger(coverage, true)).reviews : [];
    const reviews = all.filter((review) => review.commit === commit || review.carried.includes(commit));
    if (reviews.some(({ entries }) => entries.length > 0)) return { commit, reviews };
    if (found.length === 0) found = reviews;
  }
  return { commit, reviews: found };
}

export interface Verification {
  readonly entries: number;
  readonly faults: readonly DamagedEntry[];
}

/** Every entry must be whole, still there, and signed by a key that some policy in history lists. */
export async function verifyLedger(project: Project): Promise<Verification> {
  const repository = requireRepository(project, "ledger verify");
  const ledger = await openLedger(repository, NO_CACHE);
  if (!ledger.exists) throw new Refusal(FETCH_THE_LEDGER);
  const tips = new Set([...await defaultBranchTips(repository), repository.head ?? "HEAD"]);
  const within = rangeScope(repository, { range: await resolveRange(repository, [...tips].join(" ")) });
  const incomplete = await within.log.incompleteness();
  if (incomplete) throw new Refusal(incomplete);
  const policies = new Set((await within.timeline()).landings.map(({ after }) => after));
  const revoked = (await configOf(project.onDisk())).ledger?.revoked ?? [];
  const trusts = await Promise.all(
    [...policies].filter(({ config }) => config.ledger).map((policy) => trustOf(policy, revoked)),
  );
  const entries = (await ledger.all()).filter(({ removed }) => !removed);
  const faults = [...ledger.damaged];
  for (const signed of entries) {
    const reasons = trusts.map((trust) => distrust(trust, signed));
    if (!reasons.includes(null)) {
      faults.push({ file: signed.file, fault: reasons.at(-1) ?? "no policy here has a ledger" });
    }
  }
  // Deleting a file that never was an entry is how a ledger is tidied.
  const present = new Set(entries.map(({ blob }) => blob));
  for (const { path, blob } of await ledger.removed()) {
    const opened = present.has(blob) ? null : await unsealEntry((await repository.read(blob))?.bytes ?? null);
    const mattered = opened && "entry" in opened && trusts.some((trust) => distrust(trust, opened) === null);
    if (mattered) faults.push({ file: path, fault: "it was deleted or replaced" });
  }
  let count = entries.length;
  for (const kind of ["validation", "critique"] as const) {
    const { records, damaged } = await signedRecords(repository, kind, NO_CACHE);
    faults.push(...damaged);
    for (const record of records) {
      const reasons = trusts.map((trust) => distrustOfRecord(trust, record));
      const counts = reasons.includes(null);
      if (record.removed && counts) faults.push({ file: record.file, fault: "it was deleted or replaced" });
      if (!record.removed && !counts) {
        faults.push({ file: record.file, fault: reasons.at(-1) ?? "no policy here has a ledger" });
      }
      if (!record.removed) count++;
    }
  }
  const byFile = new Map(faults.reverse().map((fault) => [fault.file, fault]));
  return { entries: count, faults: [...byFile.values()].sort((a, b) => byText(a.file, b.file)) };
}
