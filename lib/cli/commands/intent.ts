// `countersign intent status`, `new`, `gap` and `critique`.

import { judgePlan, planDirOf } from "../../checks/intents/check.ts";
import { fileOf, type LoadedPlan, loadPlan } from "../../checks/intents/records/load.ts";
import type { Kind } from "../../checks/intents/records/records.ts";
import { critiqueScaffold, gapScaffold, planScaffolds, requireIntent } from "../../checks/intents/records/scaffolds.ts";
import { type IntentStatus, intentStatuses } from "../../checks/intents/status.ts";
import { inertJson, oneLine } from "../../output/inert.ts";
import { table } from "../../output/table.ts";
import { pathToWrite, writeIfAbsent } from "../../runtime/files.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { clipped } from "../../text/wording.ts";
import { configOf, requireHead, withWorkspace, type Workspace } from "../../tree/workspace.ts";
import type { Arguments } from "../arguments.ts";
import type { Io } from "../io.ts";

interface OpenPlan extends LoadedPlan {
  readonly workspace: Workspace;
  readonly dir: string;
}

function withPlan(io: Io, work: (plan: OpenPlan) => void): Promise<number> {
  return withWorkspace(io, async (workspace) => {
    const dir = planDirOf(await configOf(workspace.onDisk()));
    work({ ...await loadPlan(workspace.onDisk(), dir), workspace, dir });
    return 0;
  });
}

function statusText({ id, title, criteria, open_blockers, may_start, reason }: IntentStatus): string {
  const rows = criteria.map(({ id, state, issues }) => [
    id,
    state ?? "not observed",
    issues.map((issue) => `${issue.id} ${issue.status}`).join(", ") || "none",
  ]);
  return [
    `${oneLine(`${id}: ${clipped(title)}`)}\n`,
    table([["CRITERION", "OBSERVED", "ISSUES"], ...rows], "  "),
    ...open_blockers.map((blocker) => `  open blocker ${oneLine(`${blocker.id}: ${clipped(blocker.finding, 200)}`)}\n`),
    `  work may ${may_start ? "" : "not "}start: ${oneLine(reason)}\n`,
  ].join("");
}

export function status(args: Arguments, io: Io): Promise<number> {
  const [id] = args.operands;
  return withPlan(io, (loaded) => {
    if (id !== undefined && !loaded.plan.intents.has(id)) requireIntent(loaded.plan, id);
    const intents = intentStatuses(loaded.plan, judgePlan(loaded)).filter((intent) => intent.id === (id ?? intent.id));
    if (args.get("format") === "json") io.stdout(inertJson({ version: 1, intents }));
    else io.stdout(intents.map(statusText).join("\n") || "No intents yet. `countersign intent new ID` starts one.\n");
  });
}

/** Writes all of the files or, if any of the records exists under either extension, none. */
function writeScaffolds(
  { workspace, dir, plan }: OpenPlan,
  scaffolds: readonly [Kind, string, string][],
  io: Io,
): void {
  const taken = (kind: Kind, id: string): Refusal =>
    new Refusal(`the ${kind} ${id} already exists under ${dir}/${kind}s; edit that file`);
  const paths = scaffolds.map(([kind, id]) => {
    if (plan[`${kind}s`].has(id)) throw taken(kind, id);
    return pathToWrite(workspace.root, fileOf(dir, kind, id));
  });
  for (const [index, [kind, id, text]] of scaffolds.entries()) {
    if (!writeIfAbsent(paths[index] ?? "", text)) throw taken(kind, id);
    io.stdout(`wrote ${oneLine(fileOf(dir, kind, id))}\n`);
  }
}

export const create = (args: Arguments, io: Io): Promise<number> =>
  withPlan(io, (plan) => writeScaffolds(plan, planScaffolds(args.operands[0] ?? ""), io));

const scaffolding =
  (kind: "gap" | "critique", scaffold: typeof gapScaffold) => (args: Arguments, io: Io): Promise<number> =>
    withPlan(io, (open) => {
      const intent = requireIntent(open.plan, args.operands[0] ?? "");
      writeScaffolds(open, [[kind, intent.id, scaffold(intent, requireHead(open.workspace, `a ${kind}`))]], io);
    });

export const gap = scaffolding("gap", gapScaffold);
export const critique = scaffolding("critique", critiqueScaffold);
