// Kiro: each numbered criterion under `### Requirement 1`.

import type { Flaw } from "../../source/outline.ts";
import type { Chapter, WrittenRule } from "../chapter.ts";
import { endOfRule, endsItem, isHeading, type ProseLine, proseLines } from "../prose_lines.ts";
import { fixedLayout, type RuleFormat, slugOf, unparsed } from "../rule_format.ts";

const PLACE = /(?<=^|\/)\.kiro\/specs\/(?!\.|_?archived?\/|templates?\/)(.+)\/requirements\.md$/;
/** Kiro writes the word in the user's language. */
const REQUIREMENT =
  /^(#{2,4})\s*\**(?:Requirement|Requisito|Requerimiento|Exigence|Anforderung|Требование|要件|要求|需求|요구\s?사항)\s*(\d+(?:\.\d+)*[a-z]?)\b/i;
const NUMBERED = /^(#{2,4})\s*(?:R|REQ-?)?(\d+(?:\.\d+)*)\b/;
const CRITERION = /^( {0,3})(?:\d+\.(?=\d))*(\d+)(?:[.)]|(?<=\.\d+))\s+/;

function criteriaIn(lines: readonly ProseLine[], text: string, requirement: string): WrittenRule[] {
  const found = lines.flatMap((line, index) => {
    const [lead, indent = "", number = ""] = CRITERION.exec(line.text) ?? [];
    return lead === undefined ? [] : [{ index, from: line.from, lead, indent: indent.length, number }];
  });
  const items = found.filter(({ indent }) => indent <= (found[0]?.indent ?? 0) + 1);
  // Markdown counts for an author who numbers every item 1.
  const isCounted = items.every(({ number }) => number === "1");
  return items.map(({ index, from, lead, indent, number }, position) => ({
    name: `${requirement}.${isCounted ? position + 1 : number}`,
    claim: text.slice(from + lead.length, endOfRule(lines, index, endsItem(lines, indent, CRITERION))).trim(),
    offset: from + indent,
  }));
}

/** A number in any dress, or a sentence in Kiro's own form, and then the word that makes a demand. */
const MEANT =
  /^ ?(?:(?:[^\p{L}\d\s]+ ?){0,3}\d[\d.]*[a-z]?[.\\)*_:]*\s|(?! )(\P{L}{0,8}(?:WHEN|IF|WHILE|WHERE|THE) )).*\bSHALL\b/u;

const BOLD_HEADING = /^\*\*Requirement \d+\b/;

/** The first line under each heading that was meant as a criterion, and is none. */
function* strayCriteria(lines: readonly ProseLine[], { anchors, flaws }: Chapter): Generator<Flaw> {
  const [rules, told] = [anchors.map(({ offset }) => offset), new Set(flaws.map(({ offset }) => offset))];
  let [next, isTold, isInRule] = [0, false, false];
  for (const line of lines) {
    if (isHeading(line)) {
      isTold = told.has(line.from) || (isTold && /Acceptance Criteria/i.test(line.text));
      isInRule = false;
    } else if ((rules[next] ?? Infinity) <= line.to) {
      next++;
      isInRule = true;
    } else {
      if (line.isBlank) isInRule = false;
      if (BOLD_HEADING.test(line.text)) {
        yield unparsed(null, "this is no heading; write `### Requirement 1`", line.from);
      }
      const [meant, unnumbered] = MEANT.exec(line.text) ?? [];
      // A criterion may go on over several lines.
      if (meant === undefined || isTold || (unnumbered !== undefined && isInRule)) continue;
      isTold = true;
      yield unparsed(null, "this is not read as a criterion; write `1. WHEN …` under `### Requirement 1`", line.from);
    }
  }
}

function read(text: string, path: string): Chapter {
  const chapter: Chapter = { anchors: [], references: [], flaws: [] };
  const feature = (PLACE.exec(path)?.[1] ?? "").split("/").map(slugOf).join(".");
  const lines = proseLines(text);
  const headings = lines.flatMap((line, index) => isHeading(line) ? [{ ...line, index }] : []);
  let readTo = 0;
  for (const [position, { text: heading, from, index }] of headings.entries()) {
    const hasCriteria = /^#+\s*Acceptance Criteria/i.test(headings[position + 1]?.text ?? "");
    const [, level = "", number] = REQUIREMENT.exec(heading) ?? (hasCriteria ? NUMBERED.exec(heading) : null) ?? [];
    if (number === undefined) {
      const isNearMiss = (hasCriteria && from >= readTo) || /^#+\s*Requirement\b(?!s)\s*(?::|\S*\d|$)/i.test(heading);
      if (isNearMiss) {
        chapter.flaws.push(unparsed(null, "this requirement has no number; write `### Requirement 1`", from));
      }
      continue;
    }
    const next = headings.slice(position + 1, position + 200).find((other) =>
      other.text.search(/[^#]/) <= level.length || REQUIREMENT.test(other.text)
    );
    const criteria = criteriaIn(lines.slice(index + 1, next?.index), text, `${feature}.${number}`);
    readTo = next?.from ?? text.length;
    for (const criterion of criteria) chapter.anchors.push(criterion);
    const isParent = next !== undefined && next.text.search(/[^#]/) > level.length;
    if (criteria.length === 0 && !isParent) {
      chapter.flaws.push(unparsed(`${feature}.${number}`, `requirement ${number} has no numbered criterion`, from));
    }
  }
  if (chapter.anchors.length + chapter.flaws.length === 0 && /^\s*\d+\.\s.*\bSHALL\b/m.test(text)) {
    chapter.flaws.push(unparsed(null, "no criterion here stands under a heading such as `### Requirement 1`", 0));
  } else {
    for (const flaw of strayCriteria(lines, chapter)) chapter.flaws.push(flaw);
  }
  return chapter;
}

const CITATION = /(?<![A-Za-z])(?:[Rr]equirements?|Req\.?)[:*_ ]{1,5}\d/;

/** As in `Validates: Requirements 1.2, 3.1-3.4`. A bare `2` stands for all of that requirement. */
function numbersIn(line: string): string[] {
  const list = /^[^\d]*((?:[\d., &–-]|and)+)/.exec(line.slice(line.search(CITATION)))?.[1] ?? "";
  return [...list.matchAll(/(\d+)(?:\.(\d+)(?: ?[–-] ?\1\.(\d{1,2}))?)?/g)].flatMap(
    ([, requirement = "", first, last = first]) => {
      if (first === undefined) return [requirement];
      return Array.from(
        { length: Number(last) - Number(first) + 1 },
        (_, index) => `${requirement}.${Number(first) + index}`,
      );
    },
  );
}

export const kiro: RuleFormat = {
  name: "kiro",
  title: "Kiro",
  home: ".kiro/specs/FEATURE/requirements.md",
  hint: /#/,
  citing: { hint: CITATION, numbersIn },
  layout: (_tree, roots) => fixedLayout(PLACE, roots),
  read,
};
