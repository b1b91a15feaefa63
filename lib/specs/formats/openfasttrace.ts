// OpenFastTrace: `dsn~name~1` opening a line, and `[impl->dsn~name~1]` in a comment.

import type { CommentLine } from "../../source/markers.ts";
import type { MarkedCode } from "../../source/outline.ts";
import type { Chapter } from "../chapter.ts";
import { endOfRule, isHeading, type ProseLine, proseLines } from "../prose_lines.ts";
import { anyMarkdown, isLiveCode, type RuleFormat, unparsed } from "../rule_format.ts";

const NOTATION = "openfasttrace";
const ID = String.raw`([a-zA-Z]+~\p{L}[\p{L}\p{N}_-]*(?:\.[\p{L}\p{N}_-]+)*)~(\d{1,9})`;
const ITEM = new RegExp(String.raw`^\x60?${ID}\x60?`, "u");
const ANY_ID = new RegExp(ID, "gu");
const NEAR_MISS = /^\s*`?[a-zA-Z]+~[^\s`~]+(?:~[^\s`]*)?`?$/;
const TAG = /\[\s*([a-zA-Z]+)(?:~[^\s~\]]{0,200}~\d+)?\s*->([^\]>]{1,2000})(?:>>[\w\s,]*)?(?:\]|$)/g;

const roleOf = (type: string): MarkedCode["role"] | null =>
  type === "impl" ? "site" : /^[a-z]?test$/.test(type) ? "test" : null;

/** One that needs only other items, or nothing, has no markers of its own. */
function needsOf(body: string): MarkedCode["role"][] {
  const list = /^Needs:[ \t]*(.*(?:\n+[ ]{0,3}[*+-].*)*)/m.exec(body)?.[1];
  return [...new Set(list?.match(/\w+/g)?.flatMap((type) => roleOf(type) ?? []))];
}

/** Lines between `oft:off` and `oft:on` are not read. */
function linesInForce(text: string): ProseLine[] {
  let isOn = true;
  return proseLines(text).map((line) => {
    const word = /oft:(on|off)\s*-->/.exec(text.slice(line.from, line.to))?.[1];
    isOn = word === undefined ? isOn : word === "on";
    return isOn ? line : { ...line, text: "" };
  });
}

function read(text: string): Chapter {
  const chapter: Chapter = { anchors: [], references: [], flaws: [] };
  const lines = linesInForce(text);
  const ends = (line: ProseLine, index: number): boolean =>
    isHeading(line) || ITEM.test(line.text) ||
    (line.text !== "" && /^(?:={3,}|-{3,})$/.test(lines[index + 1]?.text ?? ""));
  let listsOthers = false;
  for (const [index, line] of lines.entries()) {
    const [lead, name, version] = ITEM.exec(line.text) ?? [];
    const isBullet = /^\s{0,3}[*+-]\s/.test(line.text);
    if (!isBullet && !line.isBlank) listsOthers = /^(?:Covers|Depends):$/.test(line.text);
    if (lead !== undefined && name !== undefined) {
      const claim = text.slice(line.from + lead.length, endOfRule(lines, index, ends)).trim();
      if (/^Status:\s*rejected/m.test(claim)) continue;
      const title = lines.slice(Math.max(0, index - 2), index).find(isHeading)?.text.replace(/^[#\s]+/, "") ?? "";
      const rule = { name, notation: NOTATION, version: Number(version), offset: line.from };
      chapter.anchors.push({ ...rule, claim: `${title}\n\n${claim}`.trim(), needs: needsOf(claim) });
    } else if (isBullet && listsOthers) {
      const found = [...line.text.matchAll(ANY_ID)].at(-1);
      if (found) {
        chapter.references.push({
          id: found[1] ?? "",
          notation: NOTATION,
          version: Number(found[2]),
          offset: line.from + found.index,
        });
      }
    } else if (NEAR_MISS.test(line.text) && !/^ {4}/.test(line.text)) {
      chapter.flaws.push(
        unparsed(null, "this is no item's id; write `type~name~1` at the start of the line", line.from),
      );
    }
  }
  return chapter;
}

function* pointersIn(lines: readonly CommentLine[]) {
  for (const line of lines) {
    for (const { 1: type = "", 2: covered = "", index } of line.body.matchAll(TAG)) {
      for (const { 1: id = "", 2: version, index: within } of covered.matchAll(ANY_ID)) {
        yield {
          id,
          notation: NOTATION,
          version: Number(version),
          role: roleOf(type),
          line,
          offset: line.offset + index + (within > 1 ? within : 0),
        };
      }
    }
  }
}

export const openFastTrace: RuleFormat = {
  name: NOTATION,
  title: "OpenFastTrace",
  home: "Markdown files outside folders of tests and examples",
  hint: /^ *`?[a-zA-Z]+~/m,
  notation: { name: NOTATION, hint: /->\s*[a-zA-Z]+~/, pointersIn },
  layout: (_tree, roots) => ({ isSpec: anyMarkdown(roots), isCode: (path) => isLiveCode(roots, path) }),
  read,
};
