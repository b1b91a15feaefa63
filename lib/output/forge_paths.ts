// A forge takes every path from the top of the repository, whichever folder was checked.

import { relative } from "node:path";
import type { Finding } from "../findings/finding.ts";
import type { Project } from "../project/project.ts";
import type { CheckResult } from "../project/run_checks.ts";

const READ_BY_FORGES = ["sarif", "github", "gitlab", "junit"];

function within(folder: string, found: Finding, messageFile: string | undefined): Finding {
  const placed = (file: string): string => file === messageFile ? file : `${folder}/${file}`;
  return {
    ...found,
    file: found.file === null ? null : placed(found.file),
    related: found.related.map((related) => ({ ...related, file: placed(related.file) })),
    // A forge merges the reports of several folders, and drops a finding whose fingerprint it has seen.
    detail: `${folder}/${found.detail}`,
  };
}

/** The result with its paths as the reader of this format takes them. A message's file is not the repository's. */
export function placedFor(format: string, result: CheckResult, project: Project, messageFile?: string): CheckResult {
  const folder = relative(project.enclosing?.top ?? project.root, project.root).replaceAll("\\", "/");
  if (folder === "" || !READ_BY_FORGES.includes(format)) return result;
  return { ...result, findings: result.findings.map((found) => within(folder, found, messageFile)) };
}
