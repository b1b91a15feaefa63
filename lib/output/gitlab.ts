// GitLab's Code Quality report.

import { CONFIG_FILE } from "../config/config.ts";
import { fingerprinted } from "../findings/fingerprint.ts";
import type { CheckResult } from "../project/run_checks.ts";
import { sha256 } from "../text/digest.ts";
import { inertJson } from "./inert.ts";
import { fileAndLine, fullText, printableRemarks, remarkText } from "./summary.ts";

export function renderGitLab(result: CheckResult): string {
  const findings = fingerprinted(result.findings).map(([found, fingerprint]) => {
    const { file, line } = fileAndLine(found);
    return {
      description: fullText(found),
      check_name: found.code,
      fingerprint,
      severity: found.level === "error" ? "major" : "minor",
      location: { path: file, lines: { begin: line } },
    };
  });
  const remarks = printableRemarks(result).map((remark) => ({
    description: remarkText(remark),
    check_name: remark.gate,
    fingerprint: sha256(JSON.stringify(remark)).slice(0, 32),
    severity: "info",
    location: { path: remark.file ?? CONFIG_FILE, lines: { begin: remark.line ?? 1 } },
  }));
  return inertJson([...findings, ...remarks]);
}
