// Under version 2, a request cannot get rid of a signed objection by itself: an owner must agree.

import type { Scope, Side } from "../../checks/check.ts";
import { planDirOf } from "../../checks/intents/check.ts";
import { loadPlan } from "../../checks/intents/records/load.ts";
import { governanceOf, type SignedOnly, signedOnly } from "../../checks/signed_only.ts";
import type { Anchor } from "../../checks/validations/anchor.ts";
import { isFresh } from "../../checks/validations/freshness/freshness.ts";
import { takeInventory } from "../../checks/validations/inventory.ts";
import type { Input } from "../../checks/validations/records/formats.ts";
import { overrulingsIn, signedValidations, signedValidationSchema } from "../../checks/validations/signed_reviews.ts";
import { claimDigest } from "../../checks/validations/watch/claim.ts";
import { shortened } from "../../checks/validations/watch/subjects.ts";
import type { AskedChange } from "../../coverage/facts.ts";
import { parseShape } from "../../text/shape.ts";

/** What a request does to an objection, as the rest of a sentence. */
export interface Dismissal {
  readonly subject: string;
  readonly what: string;
}

const marked = ({ sites, tests }: Input): number[] => [sites, tests].map((all) => all.filter(({ by }) => !by).length);

const hasFewer = (now: readonly number[], then: readonly number[]): boolean =>
  then.some((count, index) => (now[index] ?? 0) < count);

/** Those of the request's own rounds that no later round has settled. */
function ownObjections(signed: SignedOnly, { request, commits }: AskedChange): [string, Input][] {
  const overruled = overrulingsIn(signed);
  const rounds = signed.records.flatMap((record) => {
    const { subject, head, request: id } = record.entry;
    const isOwn = id !== null && request?.id ? id === request.id : commits.has(head);
    const parsed = isOwn && signed.counts(record) ? parseShape(signedValidationSchema, record.entry.record) : null;
    return parsed && "value" in parsed && !overruled.has(record.file) ? [{ subject, ...parsed.value }] : [];
  });
  return rounds.filter(({ subject, input, output }, index) =>
    output.requested_edits.length > 0 &&
    !rounds.slice(index + 1).some((later) => later.subject === subject && !hasFewer(marked(later.input), marked(input)))
  ).map(({ subject, input }) => [subject, input]);
}

async function ofRules(scope: Scope, request: AskedChange): Promise<Dismissal[]> {
  const signed = await signedOnly("validations", governanceOf(scope), scope.tip.cache);
  if (!signed) return [];
  const now = await takeInventory(scope.tip);
  const markersOf = ({ sites, tests }: Anchor): number[] => [sites.length, tests.length];
  const objections = ownObjections(signed, request);
  for (const before of scope.befores) {
    const then = await takeInventory(before);
    const { recordFor } = signedValidations(signed, before, then);
    for (const anchor of then.anchors.values()) {
      const kept = now.anchors.get(anchor.id);
      const record = kept && !hasFewer(markersOf(kept), markersOf(anchor)) ? null : await recordFor(anchor);
      if (record?.origin !== "countersign" || !record.output?.requested_edits.length || record.overruled) continue;
      if (await isFresh(record.input, anchor, then)) objections.push([anchor.id, record.input]);
    }
  }
  return objections.flatMap(([subject, input]) => {
    const hasClaim = (anchor: Anchor): boolean => shortened(claimDigest(anchor, input.compare)) === input.claim.digest;
    const anchor = now.anchors.get(subject) ?? [...now.anchors.values()].find(hasClaim);
    if (anchor && !hasFewer(markersOf(anchor), marked(input))) return [];
    return [{
      subject,
      what: `drops ${anchor ? "a marker of " : ""}the rule ${subject}, for which a reviewer requested edits`,
    }];
  });
}

async function rejectedBlockers({ tree, config, cache }: Side): Promise<string[]> {
  const { plan } = await loadPlan(tree, planDirOf(config), cache);
  return [...plan.critiques].flatMap(([intent, critique]) =>
    critique?.findings.filter(({ blocking, resolution }) => blocking && resolution.state === "rejected")
      .map(({ id }) => `${intent}:${id}`) ?? []
  );
}

async function ofPlans(scope: Scope): Promise<Dismissal[]> {
  if (!await signedOnly("intents", governanceOf(scope), scope.tip.cache)) return [];
  const before = (await Promise.all(scope.befores.map(rejectedBlockers))).flat();
  return (await rejectedBlockers(scope.tip)).filter((subject) => !before.includes(subject))
    .map((subject) => ({ subject, what: `rejects the blocking finding ${subject}` }));
}

export async function dismissalsIn(scope: Scope, request: AskedChange): Promise<Dismissal[]> {
  const all = [...await ofRules(scope, request), ...await ofPlans(scope)];
  return [...new Map(all.map((one) => [one.what, one])).values()];
}
