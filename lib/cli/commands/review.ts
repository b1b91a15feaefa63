// `countersign review start`, `read`, `record` and `rename`.

import { isAbsolute, relative, resolve } from "node:path";
import { requires } from "../../checks/signed_only.ts";
import { existingChecklist } from "../../checks/validations/check.ts";
import { parseOutput } from "../../checks/validations/records/record.ts";
import { configOf } from "../../config/policy.ts";
import { inert, oneLine } from "../../output/inert.ts";
import { withProject } from "../../project/project.ts";
import { validationBrief } from "../../recording/rules/brief.ts";
import { leadFinder } from "../../recording/rules/leads.ts";
import {
  type Desk,
  type OpenReview,
  readForReview,
  recordReview,
  startReview,
} from "../../recording/rules/lifecycle.ts";
import { renameAnchor } from "../../recording/rules/rename.ts";
import { exists, realDirectory } from "../../runtime/files.ts";
import { LIMITS } from "../../runtime/limits.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { decodeText } from "../../text/encoding.ts";
import { counted } from "../../text/wording.ts";
import type { Arguments } from "../arguments.ts";
import { type Io, readArgument } from "../io.ts";

function atDesk(io: Io, work: (desk: Desk) => Promise<void>): Promise<number> {
  return withProject(io, async (project) => {
    await work({
      workspace: project,
      config: await configOf(project.onDisk()),
      cache: project.cache,
    });
    return 0;
  });
}

const openReview = (args: Arguments): OpenReview => ({ id: args.operands[0] ?? "", attempt: args.get("attempt") });

export async function start(args: Arguments, io: Io): Promise<number> {
  const instructions = await Promise.all(
    args.all("instructions").map(async (name) => {
      const text = decodeText(await readArgument(io, name, LIMITS.briefBytes));
      if (typeof text === "string") return text;
      throw new Refusal(`cannot read ${name}: ${text.fault}`);
    }),
  );
  return atDesk(io, async (desk) => {
    const { id } = openReview(args);
    const { attempt, ...briefing } = await startReview(desk, id, instructions);
    const leads = await leadFinder(desk.workspace.onDisk(), desk.config.validations.dir)(briefing.watch.anchor);
    const brief = validationBrief(
      [{ briefing, attempt, leads }],
      await existingChecklist(desk.workspace.onDisk(), desk.config.validations).then((path) =>
        path === null ? null : { path, text: null }
      ),
    );
    const answer =
      'Write a JSON file with "reviewer" (your name), "report" (text) and "requested_edits" (a list of texts), then run:';
    io.stdout(
      inert(`${brief}\n\n## To finish\n\n${answer}\n\n    countersign review record ${id} FILE --attempt ${attempt}\n`),
    );
  });
}

function linesFlag(written: string | undefined): [number, number] | undefined {
  if (written === undefined) return undefined;
  const [, from = "0", to = from] = /^(\d{1,9})(?:[:-](\d{1,9}))?$/.exec(written) ?? [];
  if (+from >= 1 && +to >= +from) return [+from, +to];
  throw new Refusal(`--lines takes A:B, counted from 1 with A no greater than B, not '${written}'`);
}

/** A path is taken from the current directory, or else from the root, which is how briefs write them. */
function fromRoot(root: string, cwd: string, written: string): string {
  const full = resolve(realDirectory(cwd), written);
  return isAbsolute(written) || exists(full) ? relative(root, full).replaceAll("\\", "/") : written;
}

export function read(args: Arguments, io: Io): Promise<number> {
  if (args.has("lines") && args.has("symbol")) {
    throw new Refusal("--lines and --symbol each select a part; pass one of them");
  }
  const wanted = { lines: linesFlag(args.get("lines")), symbol: args.get("symbol") };
  return atDesk(io, async (desk) => {
    const path = fromRoot(desk.workspace.root, io.cwd, args.operands[1] ?? "");
    const text = await readForReview(desk, openReview(args), { file: path, ...wanted });
    io.stdout(inert(text.endsWith("\n") ? text : `${text}\n`));
  });
}

export async function record(args: Arguments, io: Io): Promise<number> {
  const [id, name = ""] = args.operands;
  const output = parseOutput(await readArgument(io, name, LIMITS.answerBytes));
  if ("fault" in output) {
    throw new Refusal(`invalid output in ${name === "-" ? "stdin" : name}: ${output.fault}; nothing was recorded`);
  }
  const edits = output.value.requested_edits.length;
  return atDesk(io, async (desk) => {
    const { objections, notes } = await recordReview(desk, openReview(args), output.value);
    for (const note of notes) io.stderr(`note: ${oneLine(note)}\n`);
    if (requires(desk.config, "validations")) {
      io.stderr("note: only signed reviews count here, so `check` does not read this one\n");
    }
    const why = edits > 0 ? `${counted(edits, "edit")} requested` : objections.join(", and ");
    io.stdout(`recorded ${id}: ${why === "" ? "accepted" : `${why}, so the check stays red`}\n`);
  });
}

export function rename(args: Arguments, io: Io): Promise<number> {
  const [old = "", id = ""] = args.operands;
  return atDesk(io, async (desk) => {
    for (const path of await renameAnchor(desk, old, id)) io.stdout(`edited ${oneLine(path)}\n`);
    io.stdout(`the review of ${old} is now that of ${id}\n`);
  });
}
