// `countersign ci status`.

import { remarkLine } from "../../checks/verdicts/records/remarks.ts";
import { branchStatus } from "../../ci/branch_status.ts";
import { inertJson, oneLine } from "../../output/inert.ts";
import { withProject } from "../../project/project.ts";
import { shortId } from "../../text/wording.ts";
import type { Arguments } from "../arguments.ts";
import type { Io } from "../io.ts";
import { noteRoot } from "../root_note.ts";

export async function ciStatus(args: Arguments, io: Io): Promise<number> {
  const asked = { request: args.get("request"), target: args.get("target"), root: args.get("root") };
  const status = await withProject(io, (project) => branchStatus(project, asked));
  const { request, target, head, state, findings, errors } = status;
  const lines = [
    `${request === null ? "this branch" : `request ${request}`}, for ${target}, at ${shortId(head)}: ${state}`,
    ...findings.map((found) => `- ${remarkLine({ ...found, id: found.id ?? undefined })}`),
    ...errors.map(({ code, message }) => `- ${code}: ${message}`),
    ...status.target_is_guessed
      ? [`no review names this request's target, so ${target} is a guess; --target names another`]
      : [],
    ...state === "passed" ? [] : ["`git fetch` brings newer reviews"],
  ];
  io.stdout(
    args.get("format") === "json" ? inertJson({ version: 1, ...status }) : `${lines.map(oneLine).join("\n")}\n`,
  );
  noteRoot(args, io);
  return state === "passed" ? 0 : 1;
}
