// `countersign trailers`.

import { pendingVerdicts } from "../../checks/verdicts/records/pending_verdicts.ts";
import { configOf } from "../../config/policy.ts";
import { withProject } from "../../project/project.ts";
import { requireRepository } from "../../tree/workspace.ts";
import type { Arguments } from "../arguments.ts";
import type { Io } from "../io.ts";
import { messageEditor } from "../message_editor.ts";

export function trailers(args: Arguments, io: Io): Promise<number> {
  return withProject(io, async (project) => {
    const repository = requireRepository(project, "trailers");
    const { verdicts: settings } = await configOf(project.onDisk());
    const [edit, verdicts] = await Promise.all([
      messageEditor(io, args.operands[0] ?? "", project.root),
      pendingVerdicts(repository, settings),
    ]);
    edit({ verdicts, dropAgents: settings.agent_coauthors === "drop" ? settings.agent_addresses : undefined });
    return 0;
  });
}
