// Where the plan stands, and new records for it.

import { planDirOf } from "../checks/intents/check.ts";
import type { Plan } from "../checks/intents/plan.ts";
import { fileOf, loadPlan } from "../checks/intents/records/load.ts";
import type { Kind } from "../checks/intents/records/records.ts";
import { critiqueScaffold, gapScaffold, planScaffolds, requireIntent } from "../checks/intents/records/scaffolds.ts";
import { judgedPlans, revisionOf } from "../checks/intents/revision.ts";
import type { IntentStatus } from "../checks/intents/status.ts";
import { keepsVerdictsInLedger } from "../config/config.ts";
import { configOf } from "../config/policy.ts";
import { writeIfAbsent } from "../runtime/files.ts";
import { Refusal } from "../runtime/refusal.ts";
import { pathToWrite } from "../tree/path_to_write.ts";
import { requireHead } from "../tree/workspace.ts";
import { Project } from "./project.ts";
import { runChecks } from "./run_checks.ts";

async function planOf(project: Project): Promise<{ dir: string; plan: Plan }> {
  const tree = project.asEdited();
  const dir = planDirOf(await configOf(tree));
  return { dir, plan: (await loadPlan(tree, dir, project.cache)).plan };
}

/** Each intent, or the one named, by the findings that `check` prints. */
export async function planStatus(project: Project, id?: string): Promise<IntentStatus[]> {
  const { plan } = await planOf(project);
  if (id !== undefined && !plan.intents.has(id)) requireIntent(plan, id);
  if (plan.intents.size === 0) return [];
  // A squash may leave an issue's name in the ledger alone.
  const { repository } = project;
  const readsLedger = repository?.head && !repository.shallow &&
    keepsVerdictsInLedger(await configOf(project.asEdited()));
  return (await runChecks(project, { only: ["intents"], range: readsLedger ? "HEAD" : undefined })).planStatuses()
    .filter((
      intent,
    ) => id === undefined || intent.id === id);
}

function scaffoldsOf(
  project: Project,
  plan: Plan,
  kind: "intent" | "gap" | "critique",
  id: string,
): [Kind, string, string][] {
  if (kind === "intent") return planScaffolds(id);
  const intent = requireIntent(plan, id);
  const commit = requireHead(project, `a ${kind}`);
  return [[
    kind,
    id,
    kind === "gap"
      ? gapScaffold(intent, commit)
      : critiqueScaffold(intent, commit, revisionOf(judgedPlans(plan)(intent))),
  ]];
}

/** Writes all of the files or, if any of the records exists under either extension, none. Returns their paths. */
export async function scaffold(
  project: Project,
  wanted: "intent" | "gap" | "critique",
  name: string,
): Promise<string[]> {
  const { dir, plan } = await planOf(project);
  const taken = (kind: Kind, id: string): Refusal =>
    new Refusal(`the ${kind} ${id} already exists under ${dir}/${kind}s; edit that file`);
  const scaffolds = scaffoldsOf(project, plan, wanted, name).map(([kind, id, text]) => {
    if (plan[`${kind}s`].has(id)) throw taken(kind, id);
    return { kind, id, text, path: pathToWrite(project.root, fileOf(dir, kind, id)) };
  });
  for (const { kind, id, text, path } of scaffolds) if (!writeIfAbsent(path, text)) throw taken(kind, id);
  return scaffolds.map(({ kind, id }) => fileOf(dir, kind, id));
}
