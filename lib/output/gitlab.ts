// GitLab's Code Quality report.

import { fingerprinted } from "../findings/fingerprint.ts";
import type { CheckResult } from "../project/audit.ts";
import { inertJson } from "./inert.ts";
import { fileAndLine, fullText } from "./summary.ts";

export function renderGitLab({ findings }: CheckResult): string {
  return inertJson(
    fingerprinted(findings).map(([found, fingerprint]) => {
      const { file, line } = fileAndLine(found);
      return {
        description: fullText(found),
        check_name: found.code,
        fingerprint,
        severity: found.level === "error" ? "major" : "minor",
        location: { path: file, lines: { begin: line } },
      };
    }),
  );
}
