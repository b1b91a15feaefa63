// Reading the ledger: about one commit, or all of it.

import { coverageOf } from "../checks/verdicts/ledger/coverage.ts";
import { judgeByLedger } from "../checks/verdicts/ledger/judge.ts";
import { whySilent } from "../checks/verdicts/ledger/ledger_rules.ts";
import type { LedgerReview } from "../checks/verdicts/ledger/reviews.ts";
import { configOf } from "../config/policy.ts";
import { admits, isListed, type Signature } from "../coverage/people.ts";
import { resolveRange } from "../git/history/range.ts";
import { commitsOfBranch, requireCommit } from "../git/refs.ts";
import { Repository } from "../git/repository.ts";
import { LANDINGS_FOLDER } from "../ledger/landing_entry.ts";
import { type DamagedEntry, FETCH_THE_LEDGER, openLedger } from "../ledger/ledger.ts";
import { ledgerPolicyOf } from "../ledger/policy_facts.ts";
import { signedRecords } from "../ledger/signed_records.ts";
import { Project } from "../project/project.ts";
import { defaultNameOf, isOnAny } from "../project/scope/landed.ts";
import type { CheckOptions } from "../project/scope/options.ts";
import { rangeScope } from "../project/scope/ranges.ts";
import { resolveScope } from "../project/scope/scope.ts";
import { Refusal } from "../runtime/refusal.ts";
import { byText } from "../text/wording.ts";
import { NO_CACHE } from "../tree/cache.ts";
import { requireRepository } from "../tree/workspace.ts";

/** As the remote and this clone have it; with no name, of the default branch. */
async function tipsOf(repository: Repository, branch?: string): Promise<string[]> {
  const name = branch ?? await defaultNameOf(repository);
  return name === null ? [] : commitsOfBranch(repository, name);
}

/** A commit that has landed is looked up in the history that holds it; any other is the tip of a request. */
export async function reviewsAbout(
  project: Project,
  revision: string,
  { target, root }: Pick<CheckOptions, "target" | "root">,
): Promise<{ commit: string; reviews: LedgerReview[] }> {
  const repository = requireRepository(project, "ledger show");
  const commit = await requireCommit(repository, revision);
  const mains = await tipsOf(repository, target);
  const holders = [];
  for (const tip of [...mains, repository.head ?? commit]) {
    if (await isOnAny(repository, commit, [tip])) holders.push(tip);
  }
  const isRequest = mains[0] !== undefined && !await isOnAny(repository, commit, mains);
  const ranges = [...isRequest ? [`${mains[0]}..${commit}`] : [], holders[0] ?? commit];
  let found: LedgerReview[] = [];
  for (const range of ranges) {
    const coverage = await coverageOf(await resolveScope(project, { range, target, root }, ["verdicts"]));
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
  const tips = new Set([...await tipsOf(repository), repository.head ?? "HEAD"]);
  const within = rangeScope(repository, { range: await resolveRange(repository, [...tips].join(" ")) }, {});
  const incomplete = await within.log.incompleteness();
  if (incomplete) throw new Refusal(incomplete);
  const landed = new Set((await within.timeline()).landings.map(({ after }) => after));
  const policies = (await Promise.all([...landed].map((policy) => ledgerPolicyOf(policy)))).filter((one) =>
    one !== null
  );
  const revoked = (await configOf(project.onDisk())).ledger?.revoked ?? [];

  function keyFault(signed: Signature): string | null {
    if (policies.length === 0) return "no policy here has a ledger";
    const listing = policies.filter((policy) => !revoked.includes(signed.key) && isListed(policy, signed));
    if (listing.some((policy) => admits(policy, signed))) return null;
    return whySilent(signed, listing.length > 0 ? "no_owner" : "unlisted");
  }

  const stored: (Signature & { file: string; removed: boolean })[] = [...await ledger.all()];
  const faults = [...ledger.damaged];
  const byKeyAlone = (reviewer: string) => ({ kind: "verdict", reviewer, base: null } as const);
  for (const kind of ["validation", "critique"] as const) {
    const { records, damaged } = await signedRecords(repository, kind, NO_CACHE);
    faults.push(...damaged);
    for (const record of records) stored.push({ ...record, entry: byKeyAlone(record.entry.reviewer) });
  }
  for (const landing of await ledger.files(LANDINGS_FOLDER)) {
    const { path: file, removed } = landing;
    const read = await ledger.landingIn(landing);
    if ("entry" in read) stored.push({ file, removed, key: read.key, entry: byKeyAlone(read.entry.reviewer) });
    else if (!removed) faults.push({ file, fault: read.fault });
  }
  for (const { file, removed, ...signed } of stored) {
    const fault = keyFault(signed);
    if (!removed && fault !== null) faults.push({ file, fault });
    // Deleting a file that never counted is how a ledger is tidied.
    if (removed && fault === null) faults.push({ file, fault: "it was deleted or replaced" });
  }
  const byFile = new Map(faults.reverse().map((fault) => [fault.file, fault]));
  const entries = stored.filter(({ removed }) => !removed).length;
  return { entries, faults: [...byFile.values()].sort((a, b) => byText(a.file, b.file)) };
}
