// `countersign check`.

import { isAbsolute, relative } from "node:path";
import { BASELINE_FILE } from "../../config/config.ts";
import { renderText } from "../../output/text.ts";
import { audit, type CheckResult } from "../../project/audit.ts";
import type { CheckOptions } from "../../project/scope/options.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { counted } from "../../text/wording.ts";
import { withWorkspace, type Workspace } from "../../tree/workspace.ts";
import type { Arguments } from "../arguments.ts";
import { hasColour, type Io, writeOutput } from "../io.ts";
import { selectionOf } from "../selection.ts";

const FORMATS: Record<string, () => Promise<(result: CheckResult) => string>> = {
  json: async () => (await import("../../output/json.ts")).renderJson,
  sarif: async () => (await import("../../output/sarif.ts")).renderSarif,
  github: async () => (await import("../../output/github.ts")).renderGitHub,
  gitlab: async () => (await import("../../output/gitlab.ts")).renderGitLab,
  junit: async () => (await import("../../output/junit.ts")).renderJUnit,
};

/** Accepts what the chosen checks find, and keeps what an earlier baseline accepted for the others. */
async function writeBaseline(workspace: Workspace, options: CheckOptions, io: Io): Promise<CheckResult> {
  if (options.message) {
    throw new Refusal("--write-baseline cannot accept the findings of a message; they have no commit yet");
  }
  const [{ renderBaseline }, { pathToWrite, writeAtomically }] = await Promise.all([
    import("../../project/baseline.ts"),
    import("../../runtime/files.ts"),
  ]);
  const result = await audit(workspace, { ...options, baseline: false });
  const earlier = await workspace.onDisk().read(BASELINE_FILE);
  const text = renderBaseline(result.findings, "fault" in earlier ? null : earlier, (check) => result[check] === null);
  writeAtomically(pathToWrite(workspace.root, BASELINE_FILE), text);
  io.stderr(`wrote ${BASELINE_FILE}, accepting ${counted(result.findings.length, "finding")}; commit it\n`);
  return { ...result, ok: true, findings: [], setAside: { ...result.setAside, baseline: result.findings.length } };
}

/** Git hands a hook its message file by a full path; findings name files from the root. */
function withRelativeMessage(options: CheckOptions, root: string): CheckOptions {
  const { message } = options;
  const name = message && isAbsolute(message.name) ? relative(root, message.name) : "..";
  return message && !name.startsWith("..")
    ? { ...options, message: { ...message, name: name.replaceAll("\\", "/") } }
    : options;
}

export async function check(args: Arguments, io: Io): Promise<number> {
  const options = await selectionOf(args, io);
  const result = await withWorkspace(
    options,
    (workspace) =>
      args.has("write-baseline")
        ? writeBaseline(workspace, options, io)
        : audit(workspace, withRelativeMessage(options, workspace.root)),
  );
  const [format = "text", output] = [args.get("format"), args.get("output")];
  const render = await FORMATS[format]?.();
  if (output !== undefined) await writeOutput(io, output, (render ?? renderText)(result));
  else if (render) io.stdout(render(result));
  const stepSummary = format === "github" ? io.env("GITHUB_STEP_SUMMARY") : undefined;
  if (stepSummary) {
    const [{ renderStepSummary }, { writing }] = await Promise.all([
      import("../../output/github.ts"),
      import("../../runtime/files.ts"),
    ]);
    writing(stepSummary, () => Deno.writeTextFileSync(stepSummary, renderStepSummary(result), { append: true }));
  }
  if (output !== undefined || !render) io.stderr(renderText(result, hasColour(io)));
  return result.ok ? 0 : 1;
}
