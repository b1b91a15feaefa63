// GitHub Actions: workflow commands that become annotations, and the step summary.

import type { Finding } from "../findings/finding.ts";
import type { CheckResult } from "../project/run_checks.ts";
import { clipped } from "../text/wording.ts";
import { inert, oneLine } from "./inert.ts";
import { fullText, placedRemarkText, printable, printableRemarks, summaryOf, whereOf } from "./summary.ts";

/** A step's summary may hold 1 MiB. */
const SUMMARY_ROWS = 200;

const data = (text: string): string => inert(text.replace(/[%\r\n]/g, encodeURIComponent));
const property = (text: string): string => inert(text.replace(/[%\r\n:,]/g, encodeURIComponent));

function command(name: string, properties: Record<string, unknown>, text: string): string {
  const given = Object.entries(properties).filter(([, value]) => value);
  return `::${name} ${given.map(([key, value]) => `${key}=${property(String(value))}`).join(",")}::${data(text)}\n`;
}

/** The log shows only the message, and a step keeps only ten annotations, so the message says where as well. */
function annotation(found: Finding): string {
  const { file, line, column } = found;
  const properties = { file, line: file && line, col: file && column, title: found.code };
  return command(found.level, properties, `${whereOf(found)}: ${found.code}: ${fullText(found)}`);
}

/** A plain line of the log. It starts with the level, so that no file name is taken for a command. */
function logLine(found: Finding): string {
  return `${oneLine(`${found.level}: ${whereOf(found)}: ${found.code}`)}\n`;
}

export function renderGitHub(result: CheckResult): string {
  const notices = [...result.notes, summaryOf(result)].map((note) => `::notice title=countersign::${data(note)}\n`);
  const remarks = printableRemarks(result).map((remark) =>
    command("notice", { file: remark.file, line: remark.line, title: remark.gate }, placedRemarkText(remark))
  );
  const annotated = new Set(printable(result.findings));
  const findings = result.findings.map((found) => annotated.has(found) ? annotation(found) : logLine(found));
  return [...findings, ...remarks, ...notices].join("");
}

/** Inside `<code>`, with every mark as an entity, nothing becomes a link, a mention or a table's edge. */
const literal = (text: string): string =>
  `<code>${
    oneLine(clipped(text, 300)).replace(/[!-/:-@[-^`{-~]|(?<![A-Za-z\d])_/g, (char) => `&#${char.charCodeAt(0)};`)
  }</code>`;

export function renderStepSummary(result: CheckResult): string {
  const shown = printable(result.findings, SUMMARY_ROWS);
  const rows = shown.map((found) =>
    `| ${found.level} | \`${found.code}\` | ${literal(whereOf(found))} | ${literal(found.sentence)} |`
  );
  const remarks = printableRemarks(result).slice(0, SUMMARY_ROWS).map((remark) =>
    `- ${literal(placedRemarkText(remark))}`
  );
  return [
    "## countersign",
    summaryOf(result),
    ...rows.length ? [["| Level | Code | Where | Finding |", "| --- | --- | --- | --- |", ...rows].join("\n")] : [],
    ...shown.length < result.findings.length
      ? [`${result.findings.length - shown.length} more findings are not shown.`]
      : [],
    ...remarks.length > 0 ? ["The reviewers also found these, which do not block:", remarks.join("\n")] : [],
    ...result.notes.map((note) => `Note: ${literal(note)}`),
  ].join("\n\n") + "\n";
}
