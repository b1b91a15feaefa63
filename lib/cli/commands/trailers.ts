// `countersign trailers`.

import { rewordsAnother } from "../../checks/verdicts/message/message.ts";
import { cleanedFile, saysNothing } from "../../checks/verdicts/message/message_file.ts";
import { pendingVerdicts } from "../../checks/verdicts/records/pending_verdicts.ts";
import { configOf } from "../../config/policy.ts";
import { committingIn, continuesRebase, isInHook } from "../../git/committing.ts";
import { oneLine } from "../../output/inert.ts";
import { audit } from "../../project/audit.ts";
import { Project, withProject } from "../../project/project.ts";
import { requireRepository } from "../../tree/workspace.ts";
import type { Arguments } from "../arguments.ts";
import { type Io, readArgument } from "../io.ts";
import { editMessage, readMessage } from "../message_editor.ts";

/** Nothing can refuse this commit, but the author can be told before CI is. */
async function warnIfRefused(project: Project, name: string, io: Io): Promise<void> {
  const { findings } = await audit(project, { message: { name, bytes: await readArgument(io, name) } });
  for (const { level, sentence } of findings) {
    if (level !== "error") continue;
    io.stderr(`warning: the range check will refuse this commit: ${oneLine(sentence)}\n`);
  }
}

export function trailers(args: Arguments, io: Io): Promise<number> {
  return withProject(io, async (project) => {
    const repository = requireRepository(project, "trailers");
    if (args.has("prepare") && !continuesRebase(repository)) return 0;
    const name = args.operands[0] ?? "";
    const [{ verdicts: settings }, raw, how] = await Promise.all([
      configOf(project.onDisk()),
      readMessage(io, name),
      committingIn(project.root, repository),
    ]);
    const message = cleanedFile(name, raw, how);
    // A trailer would turn a commit that git aborts into one that it makes.
    const isAbandoned = message.lines.length === 0 || (how.needsMessage !== false && saysNothing(message, how));
    if (isInHook() && isAbandoned) return 0;
    const pending = rewordsAnother(message) ? { verdicts: [] } : await pendingVerdicts(repository, settings, message);
    const dropAgents = settings.agent_coauthors === "drop" ? settings.agent_addresses : undefined;
    if (pending.verdicts.length > 0 || pending.outdated?.length || dropAgents) {
      await editMessage(io, name, repository, how, { ...pending, dropAgents });
    }
    if (args.has("prepare")) await warnIfRefused(project, name, io);
    return 0;
  });
}
