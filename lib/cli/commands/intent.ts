// `countersign intent status`, `new`, `gap` and `critique`.

import type { IntentStatus } from "../../checks/intents/status.ts";
import { inertJson, oneLine } from "../../output/inert.ts";
import { table } from "../../output/table.ts";
import { planStatus, scaffold } from "../../project/plans.ts";
import { withProject } from "../../project/project.ts";
import { clipped, listed, shortId } from "../../text/wording.ts";
import type { Arguments } from "../arguments.ts";
import type { Io } from "../io.ts";

function proofRow({ id, state, issues, rules, optional }: IntentStatus["criteria"][number]): string[] {
  const commits = [...new Set(issues.flatMap(({ commits }) => commits))].map(shortId);
  return [
    optional ? `${id} (optional)` : id,
    state ?? "not observed",
    issues.map((issue) => `${issue.id} ${issue.status}`).join(", ") || "none",
    listed(commits, 3) || "-",
    rules.map((rule) => `${rule.id} ${rule.state.replace("_", " ")}`).join(", ") || "-",
    listed([...new Set(rules.flatMap(({ tests }) => tests))], 3) || "-",
  ];
}

function standing({ finished, unproven, may_start, reason }: IntentStatus): string {
  if (finished) return "finished: every required criterion is met";
  if (unproven.length > 0) return `its issues are done, and this is unproven: ${unproven.join("; ")}`;
  return `work may ${may_start ? "" : "not "}start: ${reason}`;
}

function statusText(intent: IntentStatus): string {
  const { id, title, criteria, open_blockers } = intent;
  const rows = [["CRITERION", "OBSERVED", "ISSUES", "COMMITS", "RULES", "TESTS"], ...criteria.map(proofRow)];
  const hasProof = rows.slice(1).some((row) => row.slice(3).some((cell) => cell !== "-"));
  return [
    `${oneLine(`${id}: ${clipped(title)}`)}\n`,
    table(hasProof ? rows : rows.map((row) => row.slice(0, 3)), "  "),
    ...open_blockers.map((blocker) => `  open blocker ${oneLine(`${blocker.id}: ${clipped(blocker.finding, 200)}`)}\n`),
    `  ${oneLine(standing(intent))}\n`,
  ].join("");
}

export async function intentStatus(args: Arguments, io: Io): Promise<number> {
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
