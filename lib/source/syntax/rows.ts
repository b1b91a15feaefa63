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

export function fallsThrough(arm: Node, source: Source): boolean {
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

const HTTP_VERB = /^(?:get|post|put|patch|delete|head|options)$/i;
const firstString = (text: string): string | undefined => /(["'`])(.*?)\1/.exec(text.slice(0, 200))?.[2];

/** The calls of a chain, without those in their arguments. */
function* linksIn({ from, to }: Extent, { code, root }: Source): Generator<Extent & { name: string }> {
  const opening = /(?:(?:[?&]?\.|\??->|\|>)\s{0,2000}([\w.]{1,200}))?[({[]/g;
  opening.lastIndex = from;
  for (let found = opening.exec(code); found && found.index < to; found = opening.exec(code)) {
    const leaf = root.descendantForIndex(opening.lastIndex - 1, opening.lastIndex);
    if (leaf?.type !== found[0].at(-1) || !leaf?.parent) continue;
    opening.lastIndex = leaf.parent.endIndex;
    if (found[1] !== undefined) yield { from: found.index, to: leaf.parent.endIndex, name: found[1] };
  }
}

/** Those that do the same for something else, as another route does. Any other call, such as `.use(auth)`, may act on this one. */
function linksLike(path: readonly Node[], offset: number, source: Source): Extent[] {
  const start = path.find(({ startIndex }) => startIndex < offset)?.startIndex ?? offset;
  const whole = pathTo(start, source).findLast((node) => node.startIndex === start && !isAmong("bodies", node, source));
  const links = [...linksIn({ from: start, to: whole?.endIndex ?? start }, source)];
  const own = links.find(({ to }) => to > offset);
  const keyOf = ({ from, to }: Extent) => firstString(source.code.slice(from, to));
  return links.filter((link) => {
    if (link.name === own?.name) return link !== own && (keyOf(own) === undefined || keyOf(link) !== keyOf(own));
    return own !== undefined && HTTP_VERB.test(own.name) && HTTP_VERB.test(link.name);
  });
}

/** The rest of a table, but for the rows that could take this one's place: those with its key, and spreads. */
function otherRows(row: Node, table: Node, source: Source): Extent[] {
  const textOf = ({ startIndex, endIndex }: Node): string =>
    source.code.slice(startIndex, Math.min(endIndex, startIndex + 200));
  const keyOf = (node: Node) => /^\.?([\w$]+)\s*(?::(?!:)|=|$)/.exec(textOf(node))?.[1] ?? firstString(textOf(node));
  const own = keyOf(row);
  const isRival = (node: Node): boolean =>
    /^(?:\.\.|\*\*)/.test(textOf(node)) || (own !== undefined && keyOf(node) === own);
  const kept = childrenOf(table, source).filter((node) => node.id !== row.id && isRival(node)).map((node) =>
    itemOf(node, source)
  );
  const starts = [...kept, { from: itemOf(row, source).from, to: row.endIndex }].sort((a, b) => a.from - b.from);
  return [...starts, { from: table.endIndex }].map(({ from }, index) => ({
    from: starts[index - 1]?.to ?? table.startIndex,
    to: from,
  }));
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
    return isRow ? otherRows(node, holder, source) : [];
  });
  return [...neighbours, ...startsLink(inner.from, source) ? linksLike(path, inner.from, source) : []];
}

export const armsAround = (offset: number, source: Source): Node[] =>
  pathTo(offset, source).filter((node) => isArm(node, source));
