// `countersign attest` and `countersign trailers`.

import { resolve } from "node:path";
import { gateNamed } from "../../checks/verdicts/demands.ts";
import { type Edit, editedMessage } from "../../checks/verdicts/message/edit_message.ts";
import { countOf, MOST, renderTrailer } from "../../checks/verdicts/message/grammar.ts";
import { messageBytes } from "../../checks/verdicts/message/message_file.ts";
import { attest, requireReviewerName } from "../../checks/verdicts/records/attest.ts";
import { pendingVerdicts } from "../../checks/verdicts/records/pending_verdicts.ts";
import { configOf } from "../../config/policy.ts";
import { commentSetting } from "../../git/settings.ts";
import { changeToAttest } from "../../project/operations/attest.ts";
import { withProject } from "../../project/project.ts";
import { writeAtomically } from "../../runtime/files.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { bytesOf } from "../../text/encoding.ts";
import { requireRepository } from "../../tree/workspace.ts";
import type { Arguments } from "../arguments.ts";
import { type Io, readArgument } from "../io.ts";

function countFlag(args: Arguments, name: string): number {
  const count = countOf(args.required(name));
  if (count === null) throw new Refusal(`--${name} takes a whole number from 0 to ${MOST}, not '${args.get(name)}'`);
  return count;
}

/** Reads the file now, so that a bad one is refused before anything is attested, and edits it later. */
async function messageEditor(io: Io, name: string, root: string): Promise<(edit: Edit) => void> {
  if (name === "-") throw new Refusal("the message is edited in place, so it must be a file");
  const [bytes, comment] = await Promise.all([readArgument(io, name), commentSetting(root)]);
  const raw = messageBytes(name, bytes);
  return (edit) => {
    const edited = editedMessage(raw, comment, edit);
    if (edited !== raw) writeAtomically(resolve(io.cwd, name), bytesOf(edited));
  };
}

export function attestCommand(args: Arguments, io: Io): Promise<number> {
  return withProject(io, async (project) => {
    const repository = requireRepository(project, "attest");
    const gate = gateNamed((await configOf(project.onDisk())).verdicts.gates, args.operands[0] ?? "");
    if (gate.advisory && args.has("major")) {
      throw new Refusal(`${gate.name} is an advisory gate, which has no major rung; leave out --major`);
    }
    const review = {
      reviewer: requireReviewerName(args.required("reviewer")),
      major: gate.advisory ? 0 : countFlag(args, "major"),
      moderate: countFlag(args, "moderate"),
      minor: countFlag(args, "minor"),
      transcript: args.get("transcript"),
    };
    const [message, key] = [args.get("message"), args.get("key")];
    const edit = message === undefined ? null : await messageEditor(io, message, project.root);
    const verdict = await attest(
      repository,
      gate,
      await changeToAttest(repository, gate, {
        rev: args.get("rev"),
        amend: args.has("amend"),
        allowEmpty: args.has("allow-empty"),
      }),
      review,
      key && resolve(io.cwd, key),
    );
    edit?.({ verdicts: [{ gate: gate.name, verdict }] });
    io.stdout(`${renderTrailer(gate.name, verdict)}\n`);
    if (verdict.major > 0) {
      io.stderr(`this verdict blocks the change: mend what was found, then have it reviewed again\n`);
    }
    return verdict.major > 0 ? 1 : 0;
  });
}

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
