// GitHub Actions: workflow commands that become annotations, and the step summary.

import type { Finding } from "../findings/finding.ts";
import type { CheckResult } from "../project/audit.ts";
import { clipped } from "../text/wording.ts";
import { inert, oneLine } from "./inert.ts";
import { fullText, printable, printableRemarks, remarkText, summaryOf, whereOf } from "./summary.ts";

/** A step's summary may hold 1 MiB. */
const SUMMARY_ROWS = 200;

const data = (text: string): string => inert(text.replace(/[%\r\n]/g, encodeURIComponent));
const property = (text: string): string => inert(text.replace(/[%\r\n:,]/g, encodeURIComponent));

function command(name: string, properties: Record<string, unknown>, text: string): string {
  const given = Object.entries(properties).filter(([, value]) => value);
  return `::${name} ${given.map(([key, value]) => `${key}=${property(String(value))}`).join(",")}::${data(text)}\n`;
}

function annotation(found: Finding): string {
  const { file, line, column } = found;
  return command(found.level, { file, line: file && line, col: file && column, title: found.code }, fullText(found));
}

export function renderGitHub(result: CheckResult): string {
  const notices = [...result.notes, summaryOf(result)].map((note) => `::notice title=countersign::${data(note)}\n`);
  const remarks = printableRemarks(result).map((remark) =>
    command("notice", { file: remark.file, line: remark.line, title: remark.gate }, remarkText(remark))
  );
  return [...printable(result.findings).map(annotation), ...remarks, ...notices].join("");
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
  return [
    "## countersign",
    summaryOf(result),
    ...rows.length ? [["| Level | Code | Where | Finding |", "| --- | --- | --- | --- |", ...rows].join("\n")] : [],
    ...shown.length < result.findings.length
      ? [`${result.findings.length - shown.length} more findings are not shown.`]
      : [],
    ...result.notes.map((note) => `Note: ${literal(note)}`),
  ].join("\n\n") + "\n";
}
