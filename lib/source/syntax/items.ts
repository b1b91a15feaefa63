// Items: the statements and declarations that a marker can stand on. Node types are shared between grammars where
// they mean the same.

import type { Node } from "web-tree-sitter";
import type { Span } from "../outline.ts";

export const COMMENTS = ["comment", "line_comment", "block_comment", "html_comment"];

/** What a function, class, module or loop holds between its braces. */
export const BODIES = [
  "block",
  "statement_block",
  "statement_list",
  "compound_statement",
  "body_statement",
  "block_body",
  "class_body",
  "constructor_body",
  "interface_body",
  "declaration_list",
  "field_declaration_list",
  "do_group",
];

/** Nodes whose children are items. The cases of a `switch` are not: one may fall through to the next. */
const LISTS = new Set([...BODIES, "match_block", "object", "then", "preproc_if", "preproc_ifdef", "preproc_else"]);

/** Belongs to the sibling after it. */
const ATTRIBUTES = new Set(["attribute_item", "decorator"]);

/** A parsed file. `code` is its text with every comment blanked, so that offsets stay the same. */
export interface Source {
  readonly root: Node;
  readonly text: string;
  readonly code: string;
}

export interface Item extends Span {
  readonly node: Node;
  /** Its first attribute, or else `node`. */
  readonly first: Node;
  /** The last node that belongs to it. */
  readonly last: Node;
}

export const childrenOf = (node: Node): Node[] =>
  node.namedChildren.filter((child): child is Node => child !== null && !COMMENTS.includes(child.type));

function neighbour(node: Node, side: "previousNamedSibling" | "nextNamedSibling"): Node | null {
  let next = node[side];
  while (next && COMMENTS.includes(next.type)) next = next[side];
  return next;
}

/** Whether a node only announces the sibling after it: an attribute, an overload's signature, Sorbet's `sig`. */
function announces(node: Node, { code }: Source): boolean {
  if (ATTRIBUTES.has(node.type)) return true;
  const inner = node.type === "export_statement" ? node.childForFieldName("declaration") : node;
  if (inner?.type === "function_signature") return true;
  if (inner?.type === "method_signature") return node.parent?.type === "class_body";
  const start = code.slice(node.startIndex, Math.min(node.endIndex, node.startIndex + 40));
  return /^(?:@(?:typing\.)?overload\b|sig(?: do| ?\{))/.test(start);
}

/** An item's node with its attributes before it, and whatever it announces after it. */
export function itemOf(given: Node, source: Source): Item {
  let node = given;
  for (let next; announces(node, source) && (next = neighbour(node, "nextNamedSibling"));) node = next;
  let [first, last] = [given, node];
  for (let next; (next = neighbour(first, "previousNamedSibling")) && announces(next, source);) first = next;
  for (let next; (next = neighbour(last, "nextNamedSibling"))?.type === "heredoc_body" && next;) last = next;
  return { node, first, last, from: first.startIndex, to: last.endIndex };
}

/** A node and those around it, innermost first, without the root. */
export function lineage(node: Node | null, { root }: Source): Node[] {
  const nodes: Node[] = [];
  // Asking a node for its parent searches from the root each time.
  for (let at: Node | null = root; node && at && at.id !== node.id;) {
    at = at.childWithDescendant(node);
    if (at) nodes.push(at);
  }
  return nodes.reverse();
}

/** The items that hold the character at an offset, innermost first. */
export function itemsAt(offset: number, source: Source): Item[] {
  const nodes = lineage(source.root.descendantForIndex(offset, offset + 1), source);
  const broken = nodes.findIndex((node) => node.isError);
  if (broken >= 0 || source.root.isError) return [];
  return nodes.filter((node, index) => {
    const parent = nodes[index + 1];
    if (!node.isNamed || node.type === "case_statement" || node.type === "statement_list") return false;
    // The condition of an `#if` is no item of its own.
    if (parent?.type.startsWith("preproc_if") && parent.startPosition.row === node.startPosition.row) return false;
    return !parent || LISTS.has(parent.type);
  }).map((node) => itemOf(node, source));
}

/** Whether the parser stumbled in or beside an item, so that its extent cannot be trusted. */
export const isUnclear = ({ node, first, last }: Item): boolean =>
  [node, first, neighbour(first, "previousNamedSibling"), neighbour(last, "nextNamedSibling")].some((near) =>
    near?.hasError
  );

export const withoutStrings = (code: string): string =>
  code.replace(/"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.){0,400}'|`[^`]*`?/g, '""');

/** The outermost bodies inside a node, in order. */
export function bodiesOf(node: Node): Node[] {
  const bodies: Node[] = [];
  const pending = childrenOf(node).reverse();
  for (let next; (next = pending.pop());) {
    if (BODIES.includes(next.type)) bodies.push(next);
    else for (const child of childrenOf(next).reverse()) pending.push(child);
  }
  return bodies;
}

/** An item's code with its attributes, without its bodies, and with its strings emptied. */
export function headOf(item: Item, { code }: Source): string {
  let [head, at] = ["", item.from];
  for (const body of bodiesOf(item.node)) [head, at] = [`${head + code.slice(at, body.startIndex)}{}`, body.endIndex];
  return withoutStrings(head + code.slice(at, item.to));
}
