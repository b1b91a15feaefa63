import { BASELINE_FILE } from "../../config/config.ts";
import { writeRecord } from "../../runtime/files.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { pathToWrite } from "../../tree/path_to_write.ts";
import { audit, type CheckResult } from "../audit.ts";
import { fingerprintsIn, renderBaseline } from "../baseline.ts";
import { Project } from "../project.ts";
import type { CheckOptions } from "../scope/options.ts";

/** Accepts what the chosen checks find, and keeps what an earlier baseline accepted for the others. */
export async function writeBaseline(project: Project, options: CheckOptions): Promise<CheckResult> {
  if (options.message) {
    throw new Refusal("--write-baseline cannot accept the findings of a message; they have no commit yet");
  }
  const result = await audit(project, { ...options, baseline: false });
  const earlier = await project.onDisk().read(BASELINE_FILE);
  const text = renderBaseline(result.findings, "fault" in earlier ? null : earlier, (check) => result[check] === null);
  const readBack = fingerprintsIn(text);
  if ("fault" in readBack) throw new Refusal(`cannot write ${BASELINE_FILE}: ${readBack.fault}`);
  writeRecord(pathToWrite(project.root, BASELINE_FILE), text);
  return { ...result, ok: true, findings: [], setAside: { ...result.setAside, baseline: result.findings.length } };
}
