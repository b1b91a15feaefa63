// What every format says about a whole result, and about where a finding is.

import type { Remarked } from "../checks/verdicts/ledger/judge.ts";
import { CONFIG_FILE } from "../config/config.ts";
import type { Finding } from "../findings/finding.ts";
import { LEDGER_BRANCH } from "../ledger/branch/refs.ts";
import type { CheckResult } from "../project/run_checks.ts";
import { LIMITS } from "../runtime/limits.ts";
import { clipped, counted, shortId } from "../text/wording.ts";

export function summaryOf({ ok, checked, ran, findings, setAside, ledger }: CheckResult): string {
  const amounts = {
    verdicts: counted(checked.commits, "commit"),
    validations: counted(checked.anchors, "anchor"),
    intents: counted(checked.intents, "intent"),
  };
  const errors = findings.filter(({ level }) => level === "error").length;
  const warnings = findings.length - errors;
  const found = [errors && counted(errors, "error"), warnings && counted(warnings, "warning")].filter(Boolean);
  const aside = [
    ledger?.remarks.length && `${counted(ledger.remarks.length, "remark")} by reviewers`,
    setAside.baseline && `${setAside.baseline} set aside by the baseline`,
    setAside.levels && `${setAside.levels} set aside by levels`,
  ].filter(Boolean);
  const scope = ran.map((name) => amounts[name]).join(", ") || "nothing";
  return `${ok ? "ok" : "failed"}: checked ${scope}; ${[found.join(", ") || "no findings", ...aside].join("; ")}`;
}

/** `file:line:column`, with a commit's short id in place of the file where there is none. */
export function whereOf({ file, commit, line, column }: Finding): string {
  return [file ?? (commit ? shortId(commit) : LEDGER_BRANCH), line, line && column].filter(Boolean).join(":");
}

/** For formats that need a file and a line for everything: a commit's findings stand on the config. */
export const fileAndLine = ({ file, line }: Finding): { file: string; line: number } =>
  file === null ? { file: CONFIG_FILE, line: 1 } : { file, line: line ?? 1 };

/** The message and the help, for formats with one text field. */
export const fullText = ({ commit, message, help }: Finding): string =>
  `${commit ? `commit ${shortId(commit)}: ` : ""}${message}\nhelp: ${help}`;

/** As many findings as a person can be shown, errors before warnings, in their order. */
export function printable(findings: readonly Finding[], most: number = LIMITS.findingsPrinted): readonly Finding[] {
  if (findings.length <= most) return findings;
  const ranked = findings.toSorted((a, b) => Number(a.level === "warning") - Number(b.level === "warning"));
  const kept = new Set(ranked.slice(0, most));
  return findings.filter((found) => kept.has(found));
}

/** What a reviewer found that does not block. */
export const remarkText = ({ gate, reviewer, severity, message }: Remarked): string =>
  `${severity}, by ${clipped(reviewer)} for ${gate}: ${clipped(message, 1000)}`;

export function placedRemarkText(remark: Remarked): string {
  const where = [remark.file, remark.line].filter(Boolean).join(":");
  return where ? `${where}: ${remarkText(remark)}` : remarkText(remark);
}

export const printableRemarks = ({ ledger }: CheckResult): readonly Remarked[] =>
  ledger?.remarks.slice(0, LIMITS.findingsPrinted) ?? [];
