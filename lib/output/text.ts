// Findings as a compiler would print them.

import { type Finding, SINCE_ADVICE } from "../findings/finding.ts";
import type { CheckResult } from "../project/run_checks.ts";
import { grouped } from "../runtime/grouped.ts";
import { clipped, listed } from "../text/wording.ts";
import { oneLine } from "./inert.ts";
import { placedRemarkText, printable, printableRemarks, summaryOf, whereOf } from "./summary.ts";

const STYLES = { bold: "1", red: "1;31", yellow: "1;33", green: "1;32", dim: "2", removed: "31", added: "32" };
const WIDTH = 110;
const QUOTED_LINES = 40;

export type Paint = (style: keyof typeof STYLES, text: string) => string;

const painter = (colour: boolean): Paint => (style, text) => colour ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;

/** The source line, clipped around the column, and a caret below it. */
function excerpt({ source, line, column }: Finding, paint: Paint): string[] {
  if (source === null || line === null || source.trim() === "") return [];
  const at = Math.min((column ?? 1) - 1, source.length);
  const start = at > WIDTH - 20 ? at - 40 : 0;
  const shown = (text: string): string => oneLine(`${start ? "…" : ""}${text.toWellFormed()}`).replaceAll("\t", "    ");
  const gutter = (label: string): string => paint("dim", `  ${label.padStart(String(line).length)} |`);
  return [
    `${gutter(String(line))} ${shown(clipped(source.slice(start, start + WIDTH + 1), WIDTH))}`,
    `${gutter("")} ${" ".repeat([...shown(source.slice(start, at))].length)}^`,
  ];
}

function headline(found: Finding, paint: Paint): string {
  const level = paint(found.level === "error" ? "red" : "yellow", `${found.level} ${found.code}`);
  return `${paint("bold", oneLine(whereOf(found)))}: ${level}: ${oneLine(clipped(found.sentence, 1000))}`;
}

const helpLine = ({ help }: Finding, paint: Paint): string =>
  `  ${paint("bold", "help:")} ${oneLine(clipped(help, 1000))}`;

function block(found: Finding, paint: Paint): string {
  const isDiff = found.diff.length > 0;
  const quoted = [...found.diff, ...found.items.flatMap((item) => `- ${item}`.split("\n"))];
  const quote = (line: string): string => {
    const text = oneLine(`    ${clipped(line, 500)}`);
    return isDiff && /^[-+]/.test(line) ? paint(line[0] === "-" ? "removed" : "added", text) : text;
  };
  return [
    headline(found, paint),
    ...isDiff ? [] : excerpt(found, paint),
    ...quoted.slice(0, QUOTED_LINES).map(quote),
    ...quoted.length > QUOTED_LINES ? [`    (${quoted.length - QUOTED_LINES} more lines)`] : [],
    helpLine(found, paint),
    "\n",
  ].join("\n");
}

/** Many rules that were never reviewed are one debt, and would bury the faults. */
function unreviewedLines(missing: readonly Finding[], paint: Paint): string {
  const lines = [...grouped(missing, ({ file, level }) => [`${level} ${file}`]).values()].flatMap((rules) =>
    rules.slice(0, 1).map((first) => {
      const ids = listed(rules.map(({ subject }) => subject), 3);
      const sentence = rules.length === 1 ? first.sentence : `${rules.length} rules have never been reviewed: ${ids}`;
      return `${headline({ ...first, sentence }, paint)}\n`;
    })
  );
  return lines.join("") + missing.slice(0, 1).map((first) => `${helpLine(first, paint)}\n\n`).join("");
}

export function renderText(result: CheckResult, colour = false): string {
  const paint = painter(colour);
  const older = result.findings.filter(({ help }) => help.startsWith(SINCE_ADVICE));
  const repeats = new Set(older.slice(1).filter(({ sentence }) => !sentence.includes("major=")));
  const isUnreviewed = ({ code }: Finding): boolean => code === "validation_missing";
  const missing = result.findings.filter(isUnreviewed);
  const shown = printable(result.findings.filter((found) => !repeats.has(found) && !isUnreviewed(found)));
  const unshown = result.findings.length - repeats.size - missing.length - shown.length;
  const notes = [
    ...repeats.size > 0
      ? [
        `${older.length} trailers are in an older spelling, and ${
          older.length - repeats.size
        } shown; one setting accepts them all`,
      ]
      : [],
    ...unshown ? [`${unshown} more findings are not shown; --format json lists them all`] : [],
    ...result.notes,
  ];
  const remarks = printableRemarks(result).map((remark) => `${oneLine(placedRemarkText(remark))}\n`);
  return shown.map((found) => block(found, paint)).join("") + unreviewedLines(missing, paint) + remarks.join("") +
    notes.map((note) => `note: ${oneLine(note)}\n`).join("") +
    `${paint(result.ok ? "green" : "red", summaryOf(result))}\n`;
}
