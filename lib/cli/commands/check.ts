// `countersign check`.

import { loadBranchStatus } from "../../ci/lazy.ts";
import { BASELINE_FILE } from "../../config/config.ts";
import { placedFor } from "../../output/forge_paths.ts";
import { FORMATS } from "../../output/formats.ts";
import { renderStepSummary } from "../../output/github.ts";
import { renderText } from "../../output/text.ts";
import { loadBaselineWriter } from "../../project/lazy.ts";
import { type Project, withProject } from "../../project/project.ts";
import { type CheckResult, runChecks } from "../../project/run_checks.ts";
import { type CheckOptions, isPlain } from "../../project/scope/options.ts";
import { writing } from "../../runtime/files.ts";
import { counted } from "../../text/wording.ts";
import type { Arguments } from "../arguments.ts";
import { hasColour, type Io, writeOutput } from "../io.ts";
import { noteRoot } from "../root_note.ts";
import { selectionOf, withRelativeMessage } from "../selection.ts";

async function acceptAll(project: Project, options: CheckOptions, io: Io): Promise<CheckResult> {
  const result = await (await loadBaselineWriter()).writeBaseline(project, options);
  io.stderr(`wrote ${BASELINE_FILE}, accepting ${counted(result.setAside.baseline, "finding")}; commit it\n`);
  return result;
}

async function checkHere(project: Project, options: CheckOptions): Promise<CheckResult> {
  const result = await runChecks(project, options);
  const mayBeBlocked = isPlain(options) && result.scope.tip.config.ledger;
  return mayBeBlocked ? (await loadBranchStatus()).withStandingBlocks(project, result) : result;
}

export async function checkCommand(args: Arguments, io: Io): Promise<number> {
  const options = await selectionOf(args, io);
  const [format = "text", output] = [args.get("format"), args.get("output")];
  const result = await withProject(options, async (project) => {
    const asked = withRelativeMessage(options, project.root);
    const found = args.has("write-baseline") ? await acceptAll(project, options, io) : await checkHere(project, asked);
    return placedFor(format, found, project, asked.message?.name);
  });
  const render = await FORMATS[format]?.();
  if (output !== undefined) writeOutput(io, output, (render ?? renderText)(result));
  else if (render) io.stdout(render(result));
  if (output === undefined && (format === "junit" || format === "gitlab")) noteRoot(args, io);
  const stepSummary = format === "github" ? io.env.get("GITHUB_STEP_SUMMARY") : undefined;
  if (stepSummary) {
    writing(stepSummary, () => Deno.writeTextFileSync(stepSummary, renderStepSummary(result), { append: true }));
  }
  if (output !== undefined || !render) io.stderr(renderText(result, hasColour(io)));
  return result.ok ? 0 : 1;
}
