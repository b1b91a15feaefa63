// Rows: the arms of a match, the cases of a switch, the calls of a chain, and the entries of a table or a struct.
// A marker on one speaks of that row, and not of its neighbours. Grammars name these alike, so one file serves them all.

import type { Node } from "web-tree-sitter";
import { wholeLines } from "../markers.ts";
import type { Extent } from "../outline.ts";
import { childrenOf, isAmong, itemOf, lastReached, lineage, type Source } from "./items.ts";

/** Without a `break`, these run on into the next. */
const FALLS_THROUGH = [
  "case_statement",
  "default_statement",
  "switch_block_statement_group",
  "switch_case",
  "switch_default",
  "switch_section",
  "switch_statement_case",
  "switch_statement_default",
];
const ARMS = [
  ...FALLS_THROUGH,
  "case_clause",
  "case_item",
  "communication_case",
  "default_case",
  "expression_case",
  "in_clause",
  "match_arm",
  "match_conditional_expression",
  "match_default_expression",
  "stab_clause",
  "switch_entry",
  "switch_expression_arm",
  "switch_expression_case",
  "switch_rule",
  "type_case",
  "when",
  "when_entry",
];
const TABLES = [
  "array",
  "array_creation_expression",
  "array_expression",
  "array_initializer",
  "array_literal",
  "class_parameters",
  "collection_expression",
  "dictionary",
  "dictionary_literal",
  "field_initializer_list",
  "hash",
  "initializer_expression",
  "initializer_list",
  "keywords",
  "list",
  "list_literal",
  "literal_value",
  "map_content",
  "object",
  "set",
  "set_or_map_literal",
  "table_constructor",
  "token_tree",
  "tuple",
];
/** A call whose arguments are a table. */
const MAKES_TABLE = /(?:[a-z]Of|\.of|\.ofEntries|\.asList|\b(?:List|Seq|Set|Map|Vector|dict))(?:<[^()]*>)?\s*$/;
const CALL = /call|invocation/;
const LINK = /^(?:[?&]?\.(?!\.)|\??->|\|>)\s*[\p{L}_]/u;
const LEAVES_CASE = /^(?:break|continue|goto|return|throw|yield)\b/;
const ENDS_LABEL = ["=>", "->", ":", ")", "then"];

export function isArm(node: Node, { language }: Source): boolean {
  // Bash calls the whole statement so.
  return node.isNamed && ARMS.includes(node.type) && !(language.grammar === "bash" && node.type === "case_statement");
}

function isTable(node: Node, { code }: Source): boolean {
  if (TABLES.includes(node.type)) return true;
  return /argument(?:s|_list)$/.test(node.type) &&
    MAKES_TABLE.test(code.slice(Math.max(0, node.startIndex - 200), node.startIndex));
}

/** What an arm matches, without what it does. */
export function labelOfArm(arm: Node, source: Source): Extent {
  const end = arm.children.find((child) =>
    child && (ENDS_LABEL.includes(child.type) || isAmong("bodies", child, source))
  );
  const firstLine = wholeLines(source.code, { from: arm.startIndex, to: arm.startIndex + 1 });
  return { from: arm.startIndex, to: end?.startIndex ?? Math.min(firstLine.to, arm.endIndex) };
}

function fallsThrough(arm: Node, source: Source): boolean {
  const { code, language } = source;
  if (/(?:\bfallthrough|;&)\s*$/.test(code.slice(arm.startIndex, arm.endIndex))) return true;
  if (!FALLS_THROUGH.includes(arm.type) || language.grammar === "zig") return false;
  const lastIn = (node: Node) =>
    node === arm || isAmong("bodies", node, source) ? childrenOf(node, source).at(-1) : null;
  const last = lastReached(arm, (node) => lastIn(node) ?? null);
  return !LEAVES_CASE.test(code.slice(last.startIndex, last.startIndex + 10));
}

export const armsBeside = (arm: Node, source: Source): Node[] =>
  arm.parent ? childrenOf(arm.parent, source).filter((node) => isArm(node, source)) : [];

/** With the cases that it runs on into. */
function endOfArm(arm: Node, source: Source): number {
  const later = armsBeside(arm, source).filter(({ startIndex }) => startIndex >= arm.startIndex);
  const last = later.find((one) => !fallsThrough(one, source)) ?? later.at(-1) ?? arm;
  return last.startIndex + source.code.slice(last.startIndex, last.endIndex).trimEnd().length;
}

/** The end of the lines from `from` to `to`, and of every bracket that opens on them. */
function closed({ from, to }: Extent, { code, root }: Source): number {
  let end = wholeLines(code, { from, to }).to;
  const opening = /[([{]|\bdo\b/g;
  opening.lastIndex = from;
  for (let found = opening.exec(code); found && found.index < end; found = opening.exec(code)) {
    const leaf = root.descendantForIndex(found.index, found.index + 1);
    if (leaf?.type !== found[0] || !leaf.parent) continue;
    opening.lastIndex = Math.max(opening.lastIndex, leaf.parent.endIndex);
    end = Math.max(end, wholeLines(code, { from, to: leaf.parent.endIndex }).to);
  }
  return end;
}

/** Inside a macro there are only tokens, so a row runs to its separator. */
function endOfTokens(from: number, holder: Node, source: Source): number {
  let end = closed({ from, to: from + 1 }, source);
  while (end < holder.endIndex && !/[,;}]$/.test(source.code.slice(from, end).trimEnd())) {
    end = closed({ from: end + 1, to: end + 2 }, source);
  }
  return Math.min(end, holder.endIndex);
}

/** Go writes the dot at the end of the line before. */
function startsLink(offset: number, { code }: Source): boolean {
  const followsDot = /[\w)]\.\s*\n\s*$/.test(code.slice(Math.max(0, offset - 2000), offset));
  return followsDot || LINK.test(code.slice(offset, offset + 80));
}

const pathTo = (offset: number, source: Source): Node[] =>
  lineage(source.root.descendantForIndex(offset, offset + 1), source);

/** The row, or the statement of a case, that starts at an offset. Null for anything else. */
export function rowAt(from: number, source: Source): Extent | null {
  const path = pathTo(from, source);
  const starting = path.filter(({ startIndex }) => startIndex === from);
  const arm = starting.findLast((node) => isArm(node, source));
  if (arm) return { from, to: endOfArm(arm, source) };
  const [node, holder] = [starting.at(-1), path[starting.length]];
  if (!node || !holder || /^[)\]}]/.test(source.code.charAt(from))) return null;
  if (holder.type === "token_tree") return { from, to: endOfTokens(from, holder, source) };
  const isInCase = isArm(holder, source) && from > labelOfArm(holder, source).to;
  if (isInCase || isTable(holder, source)) {
    return { from, to: closed({ from, to: itemOf(node, source).to }, source) };
  }
  if (!startsLink(from, source)) return null;
  const call = path.slice(starting.length, starting.length + 2).find(({ type }) => CALL.test(type));
  return { from, to: closed({ from, to: call?.endIndex ?? from + 1 }, source) };
}

/** All of a chain but what it starts from. */
function laterLinks(path: readonly Node[], offset: number, source: Source): Extent[] {
  const start = path.find(({ startIndex }) => startIndex < offset)?.startIndex ?? offset;
  const chain = pathTo(start, source).filter((node) => node.startIndex === start && !isAmong("bodies", node, source));
  const makesIt = ({ type, endIndex }: Node): boolean =>
    CALL.test(type) && endIndex <= offset && /^[\w:]+\(/.test(source.code.slice(start, start + 200));
  const first = chain.find(makesIt) ?? chain[0];
  const whole = chain.at(-1);
  return first && whole ? [{ from: first.endIndex, to: whole.endIndex }] : [];
}

/** As in `select!`: its label is the tokens since the last comma or block. */
function startOfMacroArm(block: Node, { code }: Source): number {
  const earlier = (node: Node): Node | null => {
    const before = node.previousSibling;
    return before && !/^[,{]/.test(code.charAt(before.startIndex)) ? before : null;
  };
  return lastReached(block, earlier).startIndex;
}

/** The neighbours of each row that holds `inner`, or that it is. */
export function neighboursOfRows(inner: Extent, source: Source): Extent[] {
  const path = pathTo(inner.from, source);
  const neighbours = path.flatMap((node, index): Extent[] => {
    const holder = path[index + 1];
    if (!holder) return [];
    const after = { from: node.endIndex, to: holder.endIndex };
    if (isArm(node, source)) {
      const before = { from: armsBeside(node, source)[0]?.startIndex ?? node.startIndex, to: node.startIndex };
      return [before, { from: labelOfArm(node, source).to, to: node.endIndex }, after];
    }
    if (holder.type === "token_tree" && node.previousSibling?.type === "=>") {
      return [{ from: holder.startIndex, to: startOfMacroArm(node, source) }, after];
    }
    const isRow = holder.type === "token_tree" ? node.startIndex === inner.from : isTable(holder, source);
    return isRow ? [{ from: holder.startIndex, to: itemOf(node, source).from }, after] : [];
  });
  return [...neighbours, ...startsLink(inner.from, source) ? laterLinks(path, inner.from, source) : []];
}

export const armsAround = (offset: number, source: Source): Node[] =>
  pathTo(offset, source).filter((node) => isArm(node, source));
