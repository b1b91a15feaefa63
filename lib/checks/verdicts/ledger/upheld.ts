// A finding gets one second look.

import { nameOfFinding, type RaisedFinding } from "../../../coverage/entries.ts";
import type { AskedChange } from "../../../coverage/facts.ts";
import { admits } from "../../../coverage/people.ts";
import { textsOfRounds } from "../../../ledger/ledger.ts";
import type { BranchLedger } from "./branch_ledger.ts";

/** Gives whether a finding was disputed, and upheld. One that a later round raised again still has its id. */
export async function upheldIn(
  { ledger, history }: BranchLedger,
  { request, commits }: AskedChange,
  findings: readonly RaisedFinding[],
): Promise<(finding: RaisedFinding) => boolean> {
  // The answer to another request's finding lies in that finding's bucket.
  const buckets = [...new Set(findings.map(({ bucket }) => bucket))];
  const near = await Promise.all([ledger.saying(textsOfRounds(request?.id, commits)), ...buckets.map(ledger.inBucket)]);
  const upholdings = near.flat().filter((signed) =>
    signed.entry.kind === "upholding" && admits(history.defaultBranch.policy, signed)
  );
  return (finding) =>
    upholdings.some(({ entry }) => {
      const isOwn = request?.id && entry.request ? entry.request === request.id : commits.has(entry.head);
      return isOwn ? entry.about?.endsWith(`#${finding.id}`) : entry.about === nameOfFinding(finding);
    });
}
