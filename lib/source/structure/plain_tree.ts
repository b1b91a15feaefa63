// The parser's tree as plain data, without comments. Each question to the parser's own nodes is a call into Wasm.

import type { Syntax } from "../layout.ts";
import type { Extent } from "../outline.ts";
import type { Source } from "../syntax/items.ts";

/** Deeper trees would overflow the stack of the code that walks them. */
const DEEPEST = 1500;

interface Growing extends Syntax {
  readonly parent: Growing | null;
  readonly children: Syntax[];
}

/** Null for a tree that is too deep. */
export function plainTree({ root, language }: Source): Syntax | null {
  const cursor = root.walk();
  const here = (parent: Growing | null): Growing => ({
    type: cursor.nodeType,
    field: cursor.currentFieldName ?? "",
    named: cursor.nodeIsNamed,
    from: cursor.startIndex,
    to: cursor.endIndex,
    parent,
    children: [],
  });
  const top = here(null);
  let node = top;
  let depth = 0;
  try {
    for (let descends = true; depth < DEEPEST;) {
      let parent = node.parent;
      if (descends && cursor.gotoFirstChild()) {
        parent = node;
        depth++;
      } else if (!parent) {
        return top;
      } else if (!cursor.gotoNextSibling()) {
        cursor.gotoParent();
        node = parent;
        depth--;
        descends = false;
        continue;
      }
      node = here(parent);
      descends = !language.nodes.comments.includes(node.type) && node.type !== "line_continuation";
      if (descends) parent?.children.push(node);
    }
    return null;
  } finally {
    cursor.delete();
  }
}

export function eachNode(node: Syntax, visit: (node: Syntax) => void): void {
  visit(node);
  for (const child of node.children) eachNode(child, visit);
}

/** The node itself, or the nearest one around it, that fits. */
export function closest(node: Syntax | null, fits: (node: Syntax) => boolean): Syntax | null {
  let at = node;
  while (at && !fits(at)) at = at.parent;
  return at;
}

export const holds = (outer: Extent, inner: Extent): boolean => outer.from <= inner.from && inner.to <= outer.to;

function firstFrom(sorted: readonly Extent[], offset: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle]?.from ?? Infinity) < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Those of a list, in order of `from`, that start within an extent. */
export const startingIn = <T extends Extent>(sorted: readonly T[], { from, to }: Extent): T[] =>
  sorted.slice(firstFrom(sorted, from), firstFrom(sorted, to));

/** What is left of an extent around some holes, which are in order. */
export function around(extent: Extent, holes: readonly Extent[]): Extent[] {
  const parts: Extent[] = [];
  let from = extent.from;
  for (const hole of holes) {
    if (hole.from > from) parts.push({ from, to: hole.from });
    from = Math.max(from, hole.to);
  }
  return [...parts, { from, to: extent.to }];
}
