import { BASELINE_FILE } from "../config/config.ts";
import { type CheckName, isCode } from "../findings/codes.ts";
import type { Finding } from "../findings/finding.ts";
import { fingerprinted } from "../findings/fingerprint.ts";
import { writeRecord } from "../runtime/files.ts";
import { Refusal } from "../runtime/refusal.ts";
import { decodeText } from "../text/encoding.ts";
import { prettyJson } from "../text/json.ts";
import { byText } from "../text/wording.ts";
import { pathToWrite } from "../tree/path_to_write.ts";
import { BASELINE_FORMAT, fingerprintsIn, parseBaseline } from "./baseline.ts";
import { Project } from "./project.ts";
import { CODES } from "./rules.ts";
import { type CheckResult, runChecks } from "./run_checks.ts";
import type { CheckOptions } from "./scope/options.ts";

/** A baseline of these findings, with what an earlier one held for the checks that `wasLeftOut` of this run. */
function renderBaseline(
  findings: readonly Finding[],
  earlier: Uint8Array | null,
  wasLeftOut: (check: CheckName) => boolean,
): string {
  const before = earlier && parseBaseline(decodeText(earlier));
  const kept = before && "value" in before
    ? before.value.findings.filter(({ code }) => isCode(code) && wasLeftOut(CODES[code].check))
    : [];
  const entries = [
    ...kept,
    ...fingerprinted(findings).map(([{ code, subject }, fingerprint]) => ({ code, subject, fingerprint })),
  ];
  entries.sort((a, b) =>
    byText(a.code, b.code) || byText(a.subject, b.subject) || byText(a.fingerprint, b.fingerprint)
  );
  return prettyJson({ format: BASELINE_FORMAT, findings: entries });
}

/** Accepts what the chosen checks find, and keeps what an earlier baseline accepted for the others. */
export async function writeBaseline(project: Project, options: CheckOptions): Promise<CheckResult> {
  if (options.message) {
    throw new Refusal("--write-baseline cannot accept the findings of a message; they have no commit yet");
  }
  const result = await runChecks(project, { ...options, baseline: false });
  const earlier = await project.onDisk().read(BASELINE_FILE);
  const text = renderBaseline(result.findings, "fault" in earlier ? null : earlier, (check) => result[check] === null);
  const readBack = fingerprintsIn(text);
  if ("fault" in readBack) throw new Refusal(`cannot write ${BASELINE_FILE}: ${readBack.fault}`);
  writeRecord(pathToWrite(project.root, BASELINE_FILE), text);
  return { ...result, ok: true, findings: [], setAside: { ...result.setAside, baseline: result.findings.length } };
}
