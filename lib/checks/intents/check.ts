// The intents check.

import { type Config, DEFAULT_PLAN_DIR } from "../../config/config.ts";
import { byPlace, type Finding } from "../../findings/finding.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { suggester } from "../../text/nearest.ts";
import type { Cache } from "../../tree/cache.ts";
import type { Tree } from "../../tree/tree.ts";
import type { History } from "./history.ts";
import { type Plan, readable, servingIssues, stampOf } from "./plan.ts";
import { type LoadedPlan, loadPlan } from "./records/load.ts";
import { coverageFindings } from "./rules/coverage_rules.ts";
import { graphFindings } from "./rules/graph_rules.ts";
import { historyFindings } from "./rules/history_rules.ts";
import { review } from "./rules/review.ts";
import { judgeService } from "./rules/serves_rules.ts";

export interface IntentsOutcome {
  readonly plan: Plan;
  readonly findings: readonly Finding[];
  readonly notes: readonly string[];
  readonly active: boolean;
}

export const planDirOf = (config: Config): string => config.intents.dir ?? DEFAULT_PLAN_DIR;

/** Ties a broken critique's fingerprint to the work under it, so that a baseline does not cover work started later. */
function withStartedWork(plan: Plan, findings: readonly Finding[]): readonly Finding[] {
  const serving = findings.length > 0 ? servingIssues(plan) : null;
  return findings.map((found) => {
    const id = found.code === "record_malformed" &&
      /\/(?:critiques|intents)\/([^/]+)\.ya?ml$/i.exec(found.subject)?.[1];
    const started = id ? serving?.get(id)?.filter(stampOf).map((issue) => issue.id) ?? [] : [];
    return { ...found, detail: [found.detail, ...started].join(" ") };
  });
}

/** Every rule that needs only the records. */
export function judgePlan(loaded: LoadedPlan): Finding[] {
  const { plan, findings } = loaded;
  if (!loaded.complete) return findings.toSorted(byPlace);
  const suggest = suggester();
  const service = judgeService(plan, suggest);
  return [
    ...withStartedWork(plan, findings),
    ...review(plan),
    ...service.findings,
    ...coverageFindings(loaded, service),
    ...graphFindings(plan, suggest),
  ].sort(byPlace);
}

/** `history` is null outside a full clone. */
export async function checkIntents(
  tree: Tree,
  config: Config,
  history: History | null,
  cache: Cache,
): Promise<IntentsOutcome> {
  const dir = planDirOf(config);
  const loaded = await loadPlan(tree, dir, cache);
  const { plan } = loaded;
  const active = loaded.findings.length > 0 || Object.values(plan).some((records) => records.size > 0);
  if (!active && config.intents.dir !== undefined && "fault" in await tree.list(dir)) {
    throw new Refusal(
      `intents.dir names ${dir}, which is not a directory here; correct it, or run \`countersign intent new ID\``,
    );
  }
  const findings = judgePlan(loaded);
  const reviewed = readable(plan.gaps).length + readable(plan.critiques).length > 0;
  if (!reviewed) return { plan, findings, notes: [], active };
  if (history === null) {
    return {
      plan,
      findings,
      notes: ["gaps and critiques were not held against git: this is not the top of a full clone"],
      active,
    };
  }
  return {
    plan,
    findings: [...findings, ...await historyFindings(plan, dir, tree, history)].sort(byPlace),
    notes: [],
    active,
  };
}
