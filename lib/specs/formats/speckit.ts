// Spec Kit: `- **FR-001**: …`.

import type { Chapter } from "../chapter.ts";
import { endOfRule, endsItem, isHeading, type ProseLine, proseLines } from "../prose_lines.ts";
import { fixedLayout, type RuleFormat, slugOf, unparsed } from "../rule_format.ts";

const PLACE = /(?<=^|\/)specs\/(?!archived?\/|templates?\/)([^/]+)\/spec\.md$/;
const ID = String.raw`FR-[A-Z]{0,8}-?\d+(?:\.\d+)*[a-z]?\b`;
const REQUIREMENT = new RegExp(String.raw`^(\s*)(?:[-*+]\s+(?:\[[ xX]\]\s+)?|\d+\.\s+)?\*\*(${ID})(?::?\*\*:?)?`);
/** Any line that opens with an id. */
const OPENING = new RegExp(String.raw`^[\s#|*+_\x60>-]*(${ID}|FR-[\w-]+(?=\*\*))`);
/** An id further in, or with another dash, and what stands before and after it. */
const DECORATED = /^(.{0,120}?)(?<![A-Za-z])((?:FR|fr)[\p{Pd} _][A-Z]{0,8}-?\d+(?:\.\d+)*[a-z]?)(?![A-Za-z\d])(.*)/u;

/** Tags, a task's box, a number or a sign: nothing that makes a sentence of the line. */
const isDecoration = (text: string): boolean => !/\p{L}/u.test(text.replace(/<[^<>]*>|\[[^\][]*\]|\([^()]*\)/g, ""));

/** The id of a line that states a requirement in whatever dress, as against one that only cites it. */
function statedIn(line: string, opensBlock: boolean): string | null {
  const [, before = "", id, after = ""] = DECORATED.exec(line) ?? [];
  const hasColon = /^[*_\]`]*(?: ?[([][^)\]]*[)\]][*_]*)? ?[:：]/.test(after);
  const demands = /\b(?:MUST|SHALL|SHOULD)\b/.test(after);
  const opening = OPENING.exec(line)?.[1];
  const goesOn = /^[*_\]`]*(?:[,.;)']| [a-z]|$)/.test(after) && !/\b(?:must|shall|should)\b/i.test(after);
  if (opening !== undefined) {
    return /^\s*[#|]/.test(line) || hasColon || (opensBlock && !goesOn) || !id ? opening : null;
  }
  const isCited = /\b(?:see|per|cf|in|of|by|to|from|with|and|or)\W*$/i.test(before);
  const isOwnCell = /\|[\s*_`]*$/.test(before) && /^[\s*_`]*\|/.test(after);
  const isStated = line.trimStart().startsWith("|")
    ? isOwnCell && demands
    : isDecoration(before)
    ? hasColon || demands
    : hasColon && demands;
  return id !== undefined && isStated && !isCited ? `FR-${id.slice(3)}` : null;
}

const SIBLING = /^\s*(?:[-*+]\s+(?:\[[ xX]\]\s+)?|\d+\.\s+)?\**[A-Z]{1,5}-[A-Z]*\d/;

/** Null for a line that is neither a table's row nor a heading. */
function claimOfRowOrHeading(lines: readonly ProseLine[], index: number, text: string): string | null {
  const line = lines[index];
  if (line && isHeading(line)) return text.slice(line.from, endOfRule(lines, index, isHeading)).trim();
  return line?.text.trimStart().startsWith("|") ? line.text.trim() : null;
}

function read(text: string, path: string): Chapter {
  const chapter: Chapter = { anchors: [], references: [], flaws: [] };
  const feature = slugOf(PLACE.exec(path)?.[1] ?? "");
  const lines = proseLines(text);
  const defined = new Set<string>();
  const others = new Map<string, number>();
  for (const [index, { text: line, from }] of lines.entries()) {
    const [lead, indent = "", id] = REQUIREMENT.exec(line) ?? [];
    // A wrapped line may start with a reference in bold.
    const opensBlock = /^\s*(?:[-*+]|\d+\.)\s/.test(line) || (lines[index - 1]?.isBlank ?? true) ||
      /^\*\*[^*]+(?::\*\*|\*\*:)/.test(line);
    const isReference = defined.has(`${feature}.${id}`) && /^\S*\*\* [a-z]/.test(line.slice(line.indexOf("**") + 2));
    if (lead !== undefined && opensBlock && !isReference) {
      defined.add(`${feature}.${id}`);
      const end = endOfRule(lines, index, endsItem(lines, indent.length, SIBLING));
      chapter.anchors.push({
        name: `${feature}.${id}`,
        claim: text.slice(from + lead.length, end).trim(),
        offset: from + indent.length,
      });
      continue;
    }
    const stated = statedIn(line, opensBlock);
    if (stated !== null && !others.has(stated)) others.set(stated, index);
  }
  for (const [id, index] of others) {
    if (defined.has(`${feature}.${id}`)) continue;
    const offset = lines[index]?.from ?? 0;
    const claim = OPENING.test(lines[index]?.text ?? "") ? claimOfRowOrHeading(lines, index, text) : null;
    if (claim !== null) chapter.anchors.push({ name: `${feature}.${id}`, claim, offset });
    else {chapter.flaws.push(
        unparsed(`${feature}.${id}`, `${id} is not written as a requirement; write \`- **FR-001**: …\``, offset),
      );}
  }
  return chapter;
}

export const specKit: RuleFormat = {
  name: "speckit",
  title: "Spec Kit",
  home: "specs/FEATURE/spec.md",
  hint: /FR|fr-/,
  citing: { hint: /\bFR-[A-Z]*-?\d/, numbersIn: (line) => line.match(new RegExp(ID, "g")) ?? [] },
  layout: (_tree, roots) => fixedLayout(PLACE, roots),
  read,
};
