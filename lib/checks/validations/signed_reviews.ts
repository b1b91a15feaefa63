// Each anchor paired with a signed record of the ledger. Any fresh one will do, unless a fresh one asks for edits.

import * as z from "zod/mini";
import { pastPolicy } from "../../config/past_policy.ts";
import type { Finding } from "../../findings/finding.ts";
import { FETCH_THE_LEDGER } from "../../ledger/ledger.ts";
import type { SignedRecord } from "../../ledger/signed_records.ts";
import { grouped } from "../../runtime/grouped.ts";
import { memoized } from "../../runtime/memoized.ts";
import { parseShape } from "../../text/shape.ts";
import { byText } from "../../text/wording.ts";
import { commitTree } from "../../tree/stored_tree.ts";
import type { Side } from "../check.ts";
import type { SignedOnly } from "../signed_only.ts";
import type { Anchor } from "./anchor.ts";
import { isFresh } from "./freshness/freshness.ts";
import { type Inventory, inventoryOf } from "./inventory.ts";
import { inputSchema, type Output, outputSchema } from "./records/formats.ts";
import type { Overruled, Validation } from "./records/record.ts";
import type { ReviewedAnchor } from "./reviews.ts";
import { NO_REVIEW, reviewFinding, reviewOf } from "./rules/review_rules.ts";
import { viewOf } from "./view.ts";
import { claimDigest } from "./watch/claim.ts";
import { shortened } from "./watch/subjects.ts";
import { withNamed } from "./watch/watch.ts";

export const signedValidationSchema = z.object({ input: inputSchema, output: outputSchema });

/** An owner sets aside the entries in these files. With `witness`, the entry's signer saw an account do so. */
export const overrulingSchema = z.object({
  overrules: z.array(z.string()),
  reason: z.string(),
  witness: z.optional(z.object({ account: z.string(), link: z.string() })),
});

/** By the file of the entry that is set aside. */
export function overrulingsIn(signed: SignedOnly): Map<string, Overruled> {
  const overruled = new Map<string, Overruled>();
  for (const record of signed.records) {
    const { overrules = [], reason = "", witness } = overrulingSchema.safeParse(record.entry.record).data ?? {};
    const owner = witness?.account ?? record.entry.reviewer;
    if (overrules.length === 0 || !signed.isOwners(record, witness?.account)) continue;
    for (const file of overrules) overruled.set(file, { owner, reason });
  }
  return overruled;
}

interface Candidate {
  readonly signed: SignedRecord;
  readonly validation: Extract<Validation, { origin: "countersign" }> & { readonly output: Output };
}

function candidateOf(signed: SignedRecord): Candidate[] {
  const parsed = parseShape(signedValidationSchema, signed.entry.record);
  if ("fault" in parsed) return [];
  const { input, output } = parsed.value;
  const recordedAt = Math.floor(Date.parse(signed.entry.time) / 1000) || 0;
  return [{ signed, validation: { origin: "countersign", input, output, startedAt: recordedAt, recordedAt } }];
}

/** The records of the ledger, as they stand to the rules of one tree. */
export function signedValidations(signed: SignedOnly, side: Side, inventory: Inventory) {
  const overrulings = overrulingsIn(signed);
  const candidates = signed.records.flatMap(candidateOf);
  // A rule that was only renamed has the same claim.
  const byKey = grouped(
    candidates,
    ({ signed, validation }) => [signed.entry.subject, `=${validation.input.claim.digest}`],
  );
  const inventoryAt = memoized(async (commit: string) => {
    const { repository } = signed;
    const { config } = await pastPolicy(repository, commit);
    const tree = commitTree(repository, repository.top, commit);
    return inventoryOf({ ...side, tree, config }, await viewOf(tree, config.validations));
  });

  async function counts({ signed: record, validation }: Candidate, id: string): Promise<boolean> {
    if (signed.counts(record)) return true;
    const last = (await signed.retired()).find(({ counts }) => counts(record));
    const then = last && await inventoryAt(last.commit);
    const anchor = then?.anchors.get(id) ?? then?.anchors.get(record.entry.subject);
    return then !== undefined && anchor !== undefined && isFresh(validation.input, anchor, then);
  }

  async function freshFor(anchor: Anchor): Promise<Candidate[]> {
    const claims = (["syntax", "text"] as const).map((compare) => `=${shortened(claimDigest(anchor, compare))}`);
    const fresh: Candidate[] = [];
    for (const candidate of new Set([...claims, anchor.id].flatMap((key) => byKey.get(key) ?? []))) {
      if (await isFresh(candidate.validation.input, anchor, inventory) && await counts(candidate, anchor.id)) {
        fresh.push(candidate);
      }
    }
    return fresh;
  }

  const objects = ({ validation }: Candidate): boolean => validation.output.requested_edits.length > 0;
  const stands = (one: Candidate): boolean => objects(one) && !overrulings.has(one.signed.file);
  return {
    /** The one that decides: a fresh one, or else the latest, which is stale. Null for none. */
    async recordFor(anchor: Anchor): Promise<Validation | null> {
      const fresh = await freshFor(anchor);
      const latest = byKey.get(anchor.id)?.findLast((candidate) => signed.counts(candidate.signed));
      const deciding = fresh.find(stands) ?? fresh.at(-1) ?? latest;
      return deciding ? { ...deciding.validation, overruled: overrulings.get(deciding.signed.file) } : null;
    },
    /** The fresh requests for edits that no owner has set aside. */
    objectionsTo: async (anchor: Anchor): Promise<SignedRecord[]> =>
      (await freshFor(anchor)).filter(stands).map((one) => one.signed),
  };
}

export async function judgeSignedReviews(side: Side, signed: SignedOnly, inventory: Inventory, checklist: string) {
  const { recordFor } = signedValidations(signed, side, inventory);
  const anchors: ReviewedAnchor[] = [];
  const findings: Finding[] = [];
  for (const marked of [...inventory.anchors.values()].sort((a, b) => byText(a.id, b.id))) {
    const record = await recordFor(marked);
    const review = record ? await reviewOf(record, marked, inventory) : NO_REVIEW;
    const anchor = withNamed(marked, review.named);
    anchors.push({ anchor, review });
    const found = await reviewFinding(anchor, review, inventory, null, checklist);
    if (found) findings.push(found);
  }
  const notes = [
    ...signed.exists || anchors.length === 0 ? [] : [FETCH_THE_LEDGER],
    ...signed.damaged.map(({ file, fault }) => `the ledger's ${file} counts for nothing: ${fault}`),
  ];
  return { anchors, orphans: [], findings, notes };
}
