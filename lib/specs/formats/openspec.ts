// OpenSpec: `### Requirement: Title`, with its scenarios.

import { sha256 } from "../../text/digest.ts";
import { singleSpaced } from "../../text/spacing.ts";
import type { Chapter } from "../chapter.ts";
import { endOfRule, proseLines } from "../prose_lines.ts";
import { fixedLayout, type RuleFormat, slugOf, unparsed } from "../rule_format.ts";

const PLACE = /(?<=^|\/)openspec\/specs\/(.+)\/spec\.md$/;
const REQUIREMENT = /^###\s*Requirement:\s*(.*)/i;
const NEAR_MISS = /^\s*(?:#{1,6}\s*|\*\*)Requirement\b(?!s)\s*\d*\s*[:\-–—：]/i;

function read(text: string, path: string): Chapter {
  const chapter: Chapter = { anchors: [], references: [], flaws: [] };
  const capability = (PLACE.exec(path)?.[1] ?? "").split("/").map(slugOf).join(".");
  const lines = proseLines(text);
  const titles = new Map<string, string>();
  let section = "";
  for (const [index, { text: line, from, to }] of lines.entries()) {
    section = /^##\s+(.*)/.exec(line)?.[1] ?? section;
    const title = slugOf(REQUIREMENT.exec(line)?.[1]?.toLowerCase() ?? "");
    if (title !== "") {
      // `C` and `C++` are two titles.
      const written = singleSpaced(line.toLowerCase());
      const name = (titles.get(title) ?? written) === written ? title : `${title}-${sha256(written).slice(0, 6)}`;
      titles.set(name, written);
      const end = endOfRule(lines, index, (next) => REQUIREMENT.test(next.text) || /^##\s/.test(next.text));
      chapter.anchors.push({ name: `${capability}.${name}`, claim: text.slice(to, end).trim(), offset: from });
    } else if (NEAR_MISS.test(line) || (/^###\s/.test(line) && /^requirements$/i.test(section))) {
      chapter.flaws.push(unparsed(null, "this is no requirement to OpenSpec; write `### Requirement: Title`", from));
    }
  }
  return chapter;
}

export const openSpec: RuleFormat = {
  name: "openspec",
  title: "OpenSpec",
  home: "openspec/specs/CAPABILITY/spec.md",
  hint: /[Rr]equirement|REQUIREMENT/,
  layout: (_tree, roots) => fixedLayout(PLACE, roots),
  read,
};
