// `countersign trailers`.

import { rewordsAnother } from "../../checks/verdicts/message/message.ts";
import { cleanedFile, saysNothing } from "../../checks/verdicts/message/message_file.ts";
import { pendingVerdicts } from "../../checks/verdicts/records/pending_verdicts.ts";
import { configOf } from "../../config/policy.ts";
import { committingIn, continuesRebase, isInHook } from "../../git/next_commit/committing.ts";
import { oneLine } from "../../output/inert.ts";
import { renderText } from "../../output/text.ts";
import { isIndexUnchecked } from "../../project/gates_alone.ts";
import { Project, withProject } from "../../project/project.ts";
import { runChecks } from "../../project/run_checks.ts";
import type { CheckOptions } from "../../project/scope/options.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { requireRepository } from "../../tree/workspace.ts";
import type { Arguments } from "../arguments.ts";
import { hasColour, type Io, readArgument } from "../io.ts";
import { editMessage, readMessage } from "../message_editor.ts";
import { withRelativeMessage } from "../selection.ts";

/** Nothing can refuse this commit, but the author can be told before CI is. */
async function warnIfRefused(project: Project, name: string, io: Io): Promise<void> {
  const { findings } = await runChecks(project, { message: { name, bytes: await readArgument(io, name) } });
  for (const { level, sentence } of findings) {
    if (level !== "error") continue;
    io.stderr(`warning: the range check will refuse this commit: ${oneLine(sentence)}\n`);
  }
}

/** False for a commit that git will abort. */
async function addVerdicts(project: Project, name: string, io: Io): Promise<boolean> {
  const repository = requireRepository(project, "trailers");
  const [{ verdicts: settings }, raw, how] = await Promise.all([
    configOf(project.onDisk()),
    readMessage(io, name),
    committingIn(project.shell, repository),
  ]);
  const message = cleanedFile(name, raw, how);
  // A trailer would turn a commit that git aborts into one that it makes.
  const isAbandoned = message.lines.length === 0 || (how.needsMessage !== false && saysNothing(message, how));
  if (isInHook(io.env) && isAbandoned) return false;
  const pending = rewordsAnother(message) ? { verdicts: [] } : await pendingVerdicts(repository, settings, message);
  const dropAgents = settings.agent_coauthors === "drop" ? settings.agent_addresses : undefined;
  if (pending.verdicts.length > 0 || pending.outdated?.length || dropAgents) {
    await editMessage(io, name, repository, how, { ...pending, dropAgents });
  }
  return true;
}

/** All that the commit-msg hook does, in one process. */
async function addAndCheck(project: Project, name: string, io: Io): Promise<number> {
  async function passes(options: CheckOptions): Promise<boolean> {
    const result = await runChecks(project, withRelativeMessage(options, project.root));
    io.stderr(renderText(result, hasColour(io)));
    return result.ok;
  }
  project.repository?.holdStill();
  const [isUnchecked] = await Promise.all([isIndexUnchecked(project), addVerdicts(project, name, io)]);
  if (isUnchecked && !await passes({ staged: true })) return 1;
  return await passes({ message: { name, bytes: await readArgument(io, name) } }) ? 0 : 1;
}

export function trailers(args: Arguments, io: Io): Promise<number> {
  if (args.has("prepare") && args.has("check")) throw new Refusal("--prepare and --check are for two hooks; pass one");
  const name = args.operands[0] ?? "";
  return withProject(io, async (project) => {
    if (args.has("check")) return addAndCheck(project, name, io);
    if (args.has("prepare") && !continuesRebase(requireRepository(project, "trailers"))) return 0;
    if (await addVerdicts(project, name, io) && args.has("prepare")) await warnIfRefused(project, name, io);
    return 0;
  });
}
