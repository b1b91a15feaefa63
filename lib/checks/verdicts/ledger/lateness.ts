// Whether a review was signed after its change had landed.

import type { Cover } from "../../../coverage/cover.ts";
import type { SignedEntry } from "../../../coverage/entries.ts";
import { commitOfLandingFile, type LandingEntry, LANDINGS_FOLDER } from "../../../ledger/landing_entry.ts";
import { inBatches } from "../../../runtime/batches.ts";
import type { Coverage } from "./coverage.ts";

const timeOf = ({ landed_at }: LandingEntry): number => landed_at === null ? Infinity : Date.parse(landed_at);

/** By each of their commits on the branch's line. Of two about one landing, the earlier holds. */
export async function landingEntries(coverage: Coverage): Promise<Map<string, LandingEntry>> {
  const { ledger, judged, request, decision, history } = coverage;
  const files = request ? [] : await ledger.files(LANDINGS_FOLDER);
  const wanted = files.filter(({ path }) => judged.has(commitOfLandingFile(path)));
  const revoked = history.defaultBranch.policy?.revoked ?? [];
  const landings = new Map<string, LandingEntry>();
  for (const read of await inBatches(wanted, ledger.landingIn, 512)) {
    if ("fault" in read || revoked.includes(read.key)) continue;
    const { entry, key } = read;
    if (!decision.accepted.some(({ policy }) => policy?.lists(entry.reviewer, key))) continue;
    const other = landings.get(entry.last);
    if (!other || timeOf(entry) < timeOf(other)) landings.set(entry.last, entry);
  }
  for (const entry of [...landings.values()]) {
    let commit = history.commits.get(entry.last);
    while (commit && commit.id !== entry.first) {
      commit = history.commits.get(commit.parents[0] ?? "");
      if (!commit || landings.has(commit.id)) break;
      landings.set(commit.id, entry);
    }
  }
  return landings;
}

/** Gives whether an entry about this change was signed after it had landed. */
export function lateEntries(
  { request, judged, history }: Coverage,
  { span: { head } }: Cover,
  landing: LandingEntry | null,
) {
  const landed = judged.get(head) ?? head;
  return ({ entry }: SignedEntry): boolean => {
    if (request) return false;
    const signed = Date.parse(entry.signed_at ?? entry.time);
    // A forge cuts its times to the second, so within that second the entry must say.
    const after = landing?.landed_at ? signed - Date.parse(landing.landed_at) : null;
    if (after !== null) return after >= 1000 || (after > 0 && entry.landed === true);
    if (entry.head === head && (entry.landed ?? entry.request === null)) return true;
    // The oldest entries do not say when they were signed.
    if (entry.signed_at === undefined) return false;
    // A fast-forward leaves no date, and a commit's is cut to the second.
    const committed = entry.head === landed ? Infinity : history.log.get(landed)?.commit.time ?? Infinity;
    return signed >= (committed + 1) * 1000;
  };
}

export function isLate(
  { state, entries, trailers, approvals }: Cover,
  cameAfter: (signed: SignedEntry) => boolean,
): boolean {
  if (!entries.some(cameAfter)) return false;
  const timely = entries.filter((signed) => !cameAfter(signed));
  if (state === "waived") return !timely.some(({ entry }) => entry.kind === "waiver");
  if (state !== "signed") return timely.length === 0;
  const passes = timely.filter((signed) =>
    ["verdict", "policy"].includes(signed.entry.kind) && !approvals.uncounted.has(signed)
  );
  return passes.length + trailers.length < approvals.gate.approvals;
}
