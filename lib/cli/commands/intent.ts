// `countersign intent status`, `new`, `gap` and `critique`.

import type { IntentStatus } from "../../checks/intents/status.ts";
import { inertJson, oneLine } from "../../output/inert.ts";
import { table } from "../../output/table.ts";
import { planStatus, scaffold } from "../../project/operations/plans.ts";
import { withProject } from "../../project/project.ts";
import { clipped } from "../../text/wording.ts";
import type { Arguments } from "../arguments.ts";
import type { Io } from "../io.ts";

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

export async function status(args: Arguments, io: Io): Promise<number> {
  const intents = await withProject(io, (project) => planStatus(project, args.operands[0]));
  if (args.get("format") === "json") io.stdout(inertJson({ version: 1, intents }));
  else io.stdout(intents.map(statusText).join("\n") || "No intents yet. `countersign intent new ID` starts one.\n");
  return 0;
}

async function scaffolding(kind: "intent" | "gap" | "critique", args: Arguments, io: Io): Promise<number> {
  const files = await withProject(io, (project) => scaffold(project, kind, args.operands[0] ?? ""));
  for (const file of files) io.stdout(`wrote ${oneLine(file)}\n`);
  return 0;
}

export const create = (args: Arguments, io: Io): Promise<number> => scaffolding("intent", args, io);
export const gap = (args: Arguments, io: Io): Promise<number> => scaffolding("gap", args, io);
export const critique = (args: Arguments, io: Io): Promise<number> => scaffolding("critique", args, io);
