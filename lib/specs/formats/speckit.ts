// Spec Kit: `- **FR-001**: …`.

import type { Chapter } from "../chapter.ts";
import { endOfRule, endsItem, proseLines } from "../prose_lines.ts";
import { fixedLayout, type RuleFormat, slugOf, unparsed } from "../rule_format.ts";

const PLACE = /(?<=^|\/)specs\/(?!archived?\/|templates?\/)([^/]+)\/spec\.md$/;
const ID = String.raw`FR-[A-Z]{0,8}-?\d+(?:\.\d+)*[a-z]?\b`;
const REQUIREMENT = new RegExp(String.raw`^(\s*)(?:[-*+]\s+(?:\[[ xX]\]\s+)?|\d+\.\s+)?\*\*(${ID})(?::?\*\*:?)?`);
/** Any line that opens with an id. */
const OPENING = new RegExp(String.raw`^[\s#|*+_\x60>-]*(${ID}|FR-[\w-]+(?=\*\*))`);

function read(text: string, path: string): Chapter {
  const chapter: Chapter = { anchors: [], references: [], flaws: [] };
  const feature = slugOf(PLACE.exec(path)?.[1] ?? "");
  const lines = proseLines(text);
  const others = new Map<string, number>();
  for (const [index, { text: line, from }] of lines.entries()) {
    const [lead, indent = "", id] = REQUIREMENT.exec(line) ?? [];
    // A wrapped line may start with a reference in bold.
    const opensBlock = /^\s*(?:[-*+]|\d+\.)\s/.test(line) || (lines[index - 1]?.isBlank ?? true) ||
      /^\*\*[^*]+(?::\*\*|\*\*:)/.test(line);
    if (lead !== undefined && opensBlock) {
      const endsHere = endsItem(lines, indent.length);
      const end = endOfRule(lines, index, (next, at) => endsHere(next, at) || /^\*\*FR-/.test(next.text));
      chapter.anchors.push({
        name: `${feature}.${id}`,
        claim: text.slice(from + lead.length, end).trim(),
        offset: from + indent.length,
      });
      continue;
    }
    const opening = OPENING.exec(line)?.[1];
    if (opening !== undefined && !others.has(opening)) others.set(opening, from);
  }
  const defined = new Set(chapter.anchors.map(({ name }) => name));
  for (const [id, offset] of others) {
    if (defined.has(`${feature}.${id}`)) continue;
    chapter.flaws.push(
      unparsed(`${feature}.${id}`, `${id} is not written as a requirement; write \`- **FR-001**: …\``, offset),
    );
  }
  return chapter;
}

export const specKit: RuleFormat = {
  name: "speckit",
  title: "Spec Kit",
  home: "specs/FEATURE/spec.md",
  hint: /FR-/,
  layout: (_tree, roots) => fixedLayout(PLACE, roots),
  read,
};
