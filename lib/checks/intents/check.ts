// The intents check.

import { type Config, DEFAULT_PLAN_DIR } from "../../config/config.ts";
import { byPlace, type Finding } from "../../findings/finding.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { suggester } from "../../text/nearest.ts";
import type { Check, Outcome, Scope, Side } from "../check.ts";
import { type Plan, readable, servingIssues, stampOf } from "./plan.ts";
import { type LoadedPlan, loadPlan, recordAt } from "./records/load.ts";
import { coverageFindings } from "./rules/coverage_rules.ts";
import { graphFindings } from "./rules/graph_rules.ts";
import { historyFindings } from "./rules/history_rules.ts";
import { removalFindings } from "./rules/removal_rules.ts";
import { review } from "./rules/review.ts";
import { judgeService } from "./rules/serves_rules.ts";
import { withTargets } from "./targets.ts";

export interface IntentsModel {
  readonly side: Side;
  readonly dir: string;
  readonly loaded: LoadedPlan;
}

export interface IntentsOutcome extends Outcome {
  readonly plan: Plan;
}

export const planDirOf = (config: Config): string => config.intents.dir ?? DEFAULT_PLAN_DIR;

/** Ties a broken critique's fingerprint to the work under it, so that a baseline does not cover work started later. */
function withStartedWork(plan: Plan, findings: readonly Finding[]): readonly Finding[] {
  const serving = findings.length > 0 ? servingIssues(plan) : null;
  return findings.map((found) => {
    const record = found.code === "record_malformed" ? recordAt(found.subject) : null;
    const holdsWorkBack = record?.kind === "critique" || record?.kind === "intent";
    const issues = holdsWorkBack ? serving?.get(record.id) ?? [] : [];
    const started = issues.filter(stampOf).map(({ id }) => id);
    return { ...found, detail: [found.detail, ...started].join(" ") };
  });
}

/** Every rule that needs only the records. */
export function judgePlan(loaded: LoadedPlan): Finding[] {
  const { plan, findings } = loaded;
  if (!loaded.complete) return withTargets(plan, findings).sort(byPlace);
  const suggest = suggester();
  const service = judgeService(plan, suggest);
  return withTargets(plan, [
    ...withStartedWork(plan, findings),
    ...review(plan),
    ...service.findings,
    ...coverageFindings(loaded, service),
    ...graphFindings(plan, suggest),
  ]).sort(byPlace);
}

const holdsRecords = (plan: Plan): boolean => Object.values(plan).some((records) => records.size > 0);

async function modelOf(side: Side, dir: string): Promise<IntentsModel> {
  return { side, dir, loaded: await loadPlan(side.tree, dir, side.cache) };
}

function load(side: Side): Promise<IntentsModel> {
  return modelOf(side, planDirOf(side.config));
}

async function loadUnhidden(side: Side, base: Config): Promise<IntentsModel | null> {
  if (planDirOf(base) === planDirOf(side.config)) return null;
  const model = await modelOf(side, planDirOf(base));
  return holdsRecords(model.loaded.plan) ? model : null;
}

async function judge({ side, dir, loaded }: IntentsModel, { history }: Scope): Promise<IntentsOutcome> {
  const { plan } = loaded;
  const active = loaded.findings.length > 0 || holdsRecords(plan);
  if (!active && side.config.intents.dir !== undefined && "fault" in await side.tree.list(dir)) {
    throw new Refusal(
      `intents.dir names ${dir}, which is not a directory here; correct it, or run \`countersign intent new ID\``,
    );
  }
  const outcome = { plan, findings: judgePlan(loaded), notes: [], active, judged: [...plan.intents.keys()] };
  if (readable(plan.gaps).length + readable(plan.critiques).length === 0) return outcome;
  if (history === null) {
    return { ...outcome, notes: ["gaps and critiques were not held against git: this is not the top of a full clone"] };
  }
  const ofHistory = withTargets(plan, await historyFindings(plan, dir, side.tree, history));
  return { ...outcome, findings: [...outcome.findings, ...ofHistory].sort(byPlace) };
}

export const intentsCheck: Check<IntentsModel, IntentsOutcome> = {
  load,
  loadUnhidden,
  judge,
  compare: (before, after) => removalFindings(before.loaded.plan, after.loaded).sort(byPlace),
};
