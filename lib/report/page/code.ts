// Source lines and diffs.

import type { Excerpt, Report } from "../model.ts";
import { type Child, h } from "./dom.ts";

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

function highlighted(line: string): Child {
  return line.split(TOKEN).map((part, index) =>
    index % 5 && part ? h("span", { class: KINDS[index % 5 - 1] }, part) : part
  );
}

/** The excerpt's lines, with `around` more on each side, which are dimmed. */
export function sourceLines(report: Report, { file, from, to }: Excerpt, around: number, isCode = true): HTMLElement {
  const { start = 1, lines = [] } = report.files[file]?.windows.findLast(({ start }) => start <= from) ?? {};
  const first = Math.max(start, from - around);
  return h(
    "div",
    { class: "code" },
    lines.slice(first - start, to + around - start + 1).map((line, index) => {
      const number = first + index;
      const marked = around > 0 && number >= from && number <= to;
      return h(
        "div",
        { class: marked ? "line marked" : "line", "data-number": number },
        h("code", {}, isCode ? highlighted(line) : line),
      );
    }),
  );
}

export function diffLines(lines: readonly string[]): HTMLElement {
  const kindOf = (line: string): string =>
    /^(?:@@|--- |\+\+\+ |\()/.test(line) ? "comment" : line[0] === "+" ? "added" : line[0] === "-" ? "removed" : "";
  return h(
    "div",
    { class: "code diff" },
    lines.map((line) => h("div", { class: `line ${kindOf(line)}` }, h("code", {}, line))),
  );
}

export const placeText = (report: Report, { file, from, to }: Excerpt): string =>
  `${report.files[file]?.path}:${from}${to > from ? `–${to}` : ""}`;
