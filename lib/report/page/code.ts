// Source lines and diffs.

import type { Excerpt, Report } from "../model.ts";
import { type Child, h } from "./dom.ts";
import { paged } from "./paged.ts";

const KEYWORDS =
  "as async await break case class const continue def defer do elif else end enum export false fn for from func function if impl import in interface let match mod mut new nil None null package private pub public return self static struct switch this throw true try type use var void while with";

/** One tokenizer serves every language: comments, strings, numbers and common keywords, a line at a time. */
const TOKEN = new RegExp(
  String.raw`(\/\/.*|\/\*.*|^\s*\*.*|(?:^|\s)(?:#|--) .*)|("(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.){0,80}')|\b(\d[\w.]*)|\b(${
    KEYWORDS.replaceAll(" ", "|")
  })\b`,
  "g",
);
const KINDS = ["comment", "string", "number", "keyword"];
const LONGEST_HIGHLIGHTED = 2000;

function highlighted(line: string): Child {
  return line.split(TOKEN).map((part, index) =>
    index % 5 && part ? h("span", { class: KINDS[index % 5 - 1] }, part) : part
  );
}

/** The excerpt's lines, with `around` more on each side, which are dimmed. */
export function sourceLines(report: Report, { file, from, to }: Excerpt, around: number, isCode = true): HTMLElement {
  const { start = 1, lines = [] } = report.files[file]?.windows.findLast(({ start }) => start <= from) ?? {};
  const first = Math.max(start, from - around);
  const code = h("div", { class: "code" });
  const more = paged(`${file}:${from}`, code, lines.slice(first - start, to + around - start + 1), (line, index) => {
    const number = first + index;
    const marked = around > 0 && number >= from && number <= to;
    const text = h("code", {}, isCode && line.length < LONGEST_HIGHLIGHTED ? highlighted(line) : line);
    return h("div", { class: marked ? "line marked" : "line", "data-number": number }, text);
  });
  return h("div", { class: "source" }, code, more);
}

export function diffLines(key: string, lines: readonly string[]): Child {
  // A removed line of SQL or Lua can start as a header does.
  const isHeader = (index: number): boolean =>
    /^--- .* \(reviewed\)$/.test(lines[index] ?? "") && /^\+\+\+ .* \(now\)$/.test(lines[index + 1] ?? "");
  function kindOf(line: string, index: number): string {
    if (/^(?:@@|\()/.test(line) || isHeader(index) || isHeader(index - 1)) return "comment";
    return line[0] === "+" ? "added" : line[0] === "-" ? "removed" : "";
  }
  const code = h("div", { class: "code diff" });
  return [
    code,
    paged(key, code, lines, (line, index) => h("div", { class: `line ${kindOf(line, index)}` }, h("code", {}, line))),
  ];
}

export const placeText = (report: Report, { file, from, to }: Excerpt): string =>
  `${report.files[file]?.path}:${from}${to > from ? `–${to}` : ""}`;
