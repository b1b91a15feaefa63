// Items: the statements and declarations that a marker can stand on.

import type { Node } from "web-tree-sitter";
import type { Language, NodeTypes } from "../language.ts";
import type { Extent } from "../outline.ts";

/** A parsed file. `code` is its text with every comment blanked, so that offsets stay the same. */
export interface Source {
  readonly language: Language;
  readonly root: Node;
  readonly text: string;
  readonly code: string;
}

export interface Item extends Extent {
  readonly node: Node;
  /** Its first attribute, or else `node`. */
  readonly first: Node;
  /** The last node that belongs to it. */
  readonly last: Node;
}

/** Whether a node's type is among these of its language. */
export function isAmong(kind: keyof NodeTypes, node: Node, { language }: Source): boolean {
  if (kind === "scopes" && language.isScope?.(node)) return true;
  return language.nodes[kind]?.includes(node.type) ?? false;
}

export const childrenOf = (node: Node, source: Source): Node[] =>
  node.namedChildren.filter((child): child is Node => child !== null && !isAmong("comments", child, source));

/** For the children of each node that has comments among them: those that are none, and where each stands among them. */
type Rows = Map<number, { readonly row: readonly Node[]; readonly before: number; readonly after: number }>;

const ROWS = new WeakMap<Source, Rows>();

/** Each step to a sibling can cost as much as listing them all, so a run of comments is not stepped through. */
function neighbour(node: Node, side: "before" | "after", source: Source): Node | null {
  const rows: Rows = ROWS.get(source) ?? new Map();
  ROWS.set(source, rows);
  if (!rows.has(node.id)) {
    const next = side === "before" ? node.previousNamedSibling : node.nextNamedSibling;
    if (!next || !isAmong("comments", next, source)) return next;
    const row: Node[] = [];
    for (const child of node.parent?.children.filter((one) => one !== null) ?? []) {
      const before = row.length - 1;
      if (child.isNamed && !isAmong("comments", child, source)) row.push(child);
      rows.set(child.id, { row, before, after: row.length });
    }
  }
  const place = rows.get(node.id);
  return place?.row[place[side]] ?? null;
}

const before = (node: Node, source: Source): Node | null => neighbour(node, "before", source);
const after = (node: Node, source: Source): Node | null => neighbour(node, "after", source);

/** Whether a node only announces the sibling after it, as an attribute or an overload's signature does. */
function announces(node: Node, source: Source): boolean {
  if (isAmong("attributes", node, source)) return true;
  const start = source.code.slice(node.startIndex, Math.min(node.endIndex, node.startIndex + 40));
  return source.language.announces?.(node, start) ?? false;
}

/** The node that taking one step after another ends at. */
export function lastReached(start: Node, step: (node: Node) => Node | null): Node {
  let node = start;
  for (let next = step(node); next; next = step(node)) node = next;
  return node;
}

function endOf({ startIndex, endIndex }: Node, { code, language }: Source): number {
  return language.looseEnds ? startIndex + code.slice(startIndex, endIndex).trimEnd().length : endIndex;
}

/** An item's node with its attributes before it, and whatever it announces after it. */
export function itemOf(given: Node, source: Source): Item {
  const node = lastReached(given, (at) => announces(at, source) ? after(at, source) : null);
  const first = lastReached(given, (at) => {
    const previous = before(at, source);
    return previous && announces(previous, source) ? previous : null;
  });
  const last = lastReached(node, (at) => {
    const next = after(at, source);
    return next && isAmong("tails", next, source) ? next : null;
  });
  return { node, first, last, from: first.startIndex, to: endOf(last, source) };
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

function isItem(node: Node, parent: Node | undefined, source: Source): boolean {
  if (!node.isNamed || isAmong("nonItems", node, source) || isAmong("sequences", node, source)) return false;
  const decided = source.language.isItem?.(node);
  if (decided !== undefined) return decided;
  if (!parent) return true;
  if (source.language.isHeading?.(node, parent)) return false;
  return isAmong("bodies", parent, source) || isAmong("lists", parent, source);
}

/** The items that hold the character at an offset, innermost first. */
export function itemsAt(offset: number, source: Source): Item[] {
  const nodes = lineage(source.root.descendantForIndex(offset, offset + 1), source);
  if (source.root.isError || nodes.some((node) => node.isError)) return [];
  return nodes.filter((node, index) => isItem(node, nodes[index + 1], source)).map((node) => itemOf(node, source));
}

/** Whether the parser stumbled in or beside an item, so that its extent cannot be trusted. */
export const isUnclear = ({ node, first, last }: Item, source: Source): boolean =>
  [node, first, before(first, source), after(last, source)].some((near) => near?.hasError);

export const withoutStrings = (code: string): string =>
  code.replace(/"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.){0,400}'|`[^`]*`?/g, '""');

/** The outermost bodies inside a node, in order. */
export function bodiesOf(node: Node, source: Source): Node[] {
  const bodies: Node[] = [];
  const pending = childrenOf(node, source).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (isAmong("bodies", next, source)) bodies.push(next);
    else for (const child of childrenOf(next, source).reverse()) pending.push(child);
  }
  return bodies;
}

/** An item's code with its attributes, without its bodies, and with its strings emptied. */
export function headOf(item: Item, source: Source): string {
  let head = "";
  let at = item.from;
  for (const body of bodiesOf(item.node, source)) {
    head += `${source.code.slice(at, body.startIndex)}{}`;
    at = body.endIndex;
  }
  return withoutStrings(head + source.code.slice(at, item.to));
}
