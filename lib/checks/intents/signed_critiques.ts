// Critiques as the ledger has them. Of a signed finding, the file in the tree can give the resolution and nothing else.

import * as z from "zod/mini";
import { type Finding, findingOf } from "../../findings/finding.ts";
import { rulesOf } from "../../findings/rule.ts";
import type { SignedRecord } from "../../ledger/signed_records.ts";
import { grouped } from "../../runtime/grouped.ts";
import type { Place } from "../../text/place.ts";
import { parseShape } from "../../text/shape.ts";
import { clipped } from "../../text/wording.ts";
import type { SignedOnly } from "../signed_only.ts";
import type { PastPlans } from "./past_plans.ts";
import { hasStarted, liveIntents, type Plan, servingIssues } from "./plan.ts";
import { fileOf } from "./records/load.ts";
import { type Critique, SCHEMAS } from "./records/records.ts";
import { type Objection, saySame, withUnrepeated } from "./records/rounds.ts";
import { changesBetween, type JudgedPlan, judgedPlans, judgedPlanSchema, revisionOf, wordingOf } from "./revision.ts";
import { SIGN_IT } from "./rules/execution_rules.ts";
import { staleCritique } from "./rules/history_rules.ts";
import { isOpenBlocker } from "./status.ts";

export const SIGNED_RULES = rulesOf("intents", {
  critique_altered: {
    level: "error",
    what: "Where critiques are signed: a finding in the file differs from the signed one of that id.",
    why: "The author may resolve a finding, and nothing else.",
    mend: "run `countersign run intents`, which writes the signed findings into the file",
  },
});

const finding = findingOf(SIGNED_RULES);

export const signedCritiqueSchema = z.object({ plan: judgedPlanSchema, findings: SCHEMAS.critique.shape.findings });

export interface Issued {
  readonly plan: JudgedPlan;
  readonly findings: readonly Objection[];
  readonly reviewer: string;
  readonly head: string;
  /** Empty while it is of the plan as it stands. */
  readonly changes: readonly string[];
}

/** Gives every fresh critique of a plan as one, or else the latest. Null for none. */
export function issuedCritiques(signed: SignedOnly, past: PastPlans): (now: JudgedPlan) => Promise<Issued | null> {
  const critiques = signed.records.flatMap((record) => {
    const parsed = parseShape(signedCritiqueSchema, record.entry.record);
    return "fault" in parsed ? [] : [{ record, ...parsed.value }];
  });
  const byIntent = grouped(critiques, ({ record }) => [record.entry.subject]);
  const byWording = grouped(critiques, ({ plan }) => wordingOf(plan.criteria));

  async function counts(record: SignedRecord, plan: JudgedPlan): Promise<boolean> {
    if (signed.counts(record)) return true;
    const last = (await signed.retired()).find(({ counts }) => counts(record));
    const then = last && await past.judgedAt(last.commit, plan.id);
    return Boolean(then && changesBetween(then, plan).length === 0);
  }

  return async (now) => {
    const issued: Issued[] = [];
    const underOldIds = wordingOf(now.criteria).flatMap((wording) => byWording.get(wording) ?? []);
    for (const { record, plan, findings } of byIntent.get(now.id) ?? underOldIds) {
      const { reviewer, head } = record.entry;
      if (await counts(record, plan)) {
        issued.push({ plan, findings, reviewer, head, changes: changesBetween(plan, now) });
      }
    }
    const fresh = issued.filter(({ changes }) => changes.length === 0);
    const last = fresh.at(-1) ?? issued.at(-1);
    if (!last) return null;
    const blockers = fresh.flatMap(({ findings }) => findings.filter(isOpenBlocker));
    return { ...last, findings: withUnrepeated(last.findings, blockers) };
  };
}

const isSame = (a: Objection, b: Objection): boolean =>
  saySame(a, b) && a.blocking === b.blocking && a.class === b.class && a.subject === b.subject;

/** The signed findings with the file's resolutions, then whatever the file adds. */
export function resolvedIn(file: Critique | null | undefined, { findings }: Issued): Objection[] {
  const own = file?.findings ?? [];
  const resolved = findings.map((signed) => ({
    ...signed,
    resolution: (own.find((one) => isSame(one, signed)) ?? signed).resolution,
  }));
  return [...resolved, ...own.filter((one) => !findings.some((signed) => signed.id === one.id || isSame(one, signed)))];
}

/** The plan with its signed critiques in the place of its files', and what is wrong with those. */
export async function withSignedCritiques(plan: Plan, dir: string, issuedFor: ReturnType<typeof issuedCritiques>) {
  const critiques = new Map(plan.critiques);
  const findings: Finding[] = [];
  const judged = judgedPlans(plan);
  const serving = servingIssues(plan);
  for (const intent of liveIntents(plan)) {
    const file = plan.critiques.get(intent.id);
    const issued = await issuedFor(judged(intent));
    if (file === null) continue;
    if (!issued) {
      critiques.delete(intent.id);
      continue;
    }
    const all = resolvedIn(file, issued);
    const at = (...[key, index, ...rest]: PropertyKey[]): Place => {
      const position = file?.findings.findIndex(({ id }) => key === "findings" && id === all[Number(index)]?.id) ?? -1;
      return file && position >= 0 ? file.at("findings", position, ...rest) : intent.at("id");
    };
    const stamp = {
      reviewed_at: issued.head,
      reviewed_by: issued.reviewer,
      reviewed_revision: revisionOf(issued.plan),
    };
    critiques.set(intent.id, {
      intent: intent.id,
      ...stamp,
      findings: all,
      file: file?.file ?? fileOf(dir, "critique", intent.id),
      at,
    });
    if (issued.changes.length > 0) {
      const stale = staleCritique(intent, issued.changes, "its signed critique", SIGN_IT);
      findings.push(serving.get(intent.id)?.some(hasStarted) ? { ...stale, level: "error" } : stale);
    }
    for (const [index, one] of file?.findings.entries() ?? []) {
      const signed = issued.findings.find(({ id }) => id === one.id);
      if (!file || !signed || isSame(one, signed)) continue;
      const message = `finding '${one.id}' is not as ${issued.reviewer} signed it: ${clipped(signed.finding, 300)}`;
      findings.push(finding("critique_altered", `${intent.id}:${one.id}`, message, file.at("findings", index)));
    }
  }
  return { plan: { ...plan, critiques }, findings };
}
