// `countersign init`.

import { AUTHORS } from "../../agents/protocol.ts";
import { agentNamed } from "../../config/schema.ts";
import { oneLine } from "../../output/inert.ts";
import { withProject } from "../../project/project.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { setUp } from "../../setup/init.ts";
import { applyingOf } from "../applying.ts";
import type { Arguments } from "../arguments.ts";
import type { Io } from "../io.ts";

export async function init(args: Arguments, io: Io): Promise<number> {
  if (args.has("forge") && !args.has("ledger")) throw new Refusal("--forge picks the workflow of --ledger; pass both");
  const stray = ["apply", "upgrade", "reviewer-agent", "source-url"].find((flag) =>
    args.has(flag) && !args.has("ledger")
  );
  if (stray) throw new Refusal(`--${stray} is for --ledger; pass both`);
  const wanted = {
    hooks: args.has("hooks"),
    gates: args.all("gate"),
    ledger: args.has("ledger"),
    agents: AUTHORS.filter((name) => args.all("agent").includes(name)),
    baseline: args.has("baseline"),
    forge: args.get("forge"),
    reviewerAgent: agentNamed(args.get("reviewer-agent")),
    sourceUrl: args.get("source-url"),
    isUpgrade: args.has("upgrade"),
    applying: applyingOf(args, io),
  };
  await withProject(io, (project) => setUp(project, wanted, (line) => io.stdout(`${oneLine(line)}\n`)));
  return 0;
}
