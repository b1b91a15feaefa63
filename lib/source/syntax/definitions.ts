// The named functions, classes and constants of a file.

import type { Node } from "web-tree-sitter";
import { LIMITS } from "../../runtime/limits.ts";
import { NAME_FIELDS, OUTER_DOC } from "../languages/common.ts";
import { wholeLines } from "../markers.ts";
import type { Definition } from "../outline.ts";
import { childrenOf, isAmong, isUnclear, type Item, itemOf, lastReached, type Source } from "./items.ts";

/** One step towards a definition's name: declarators and generic types nest. */
function namePart(node: Node, { language }: Source): Node | null {
  const part = language.namePart?.(node);
  if (part !== undefined) return part;
  for (const field of NAME_FIELDS) {
    const child = node.childForFieldName(field);
    if (child) return child;
  }
  return null;
}

/** Empty when it has none. */
export function definedName(node: Node, source: Source): string {
  const named = lastReached(node, (at) => namePart(at, source));
  // Where one statement defines several names, each bare name is a definition.
  if (named.id === node.id && node.type !== "identifier") return "";
  const name = named.text.replaceAll("::", ".").replaceAll("`", "");
  if (name.length > 200) return "";
  const owner = source.language.ownerOf?.(node);
  return owner ? `${owner}.${name}` : name;
}

function docAbove({ previousNamedSibling: above }: Node): Node | null {
  return above && OUTER_DOC.test(above.text.slice(0, 3)) ? above : null;
}

const docStart = ({ first }: Item): number => lastReached(first, docAbove).startIndex;

export function definitionsOf(source: Source): Definition[] {
  const found: Definition[] = [];
  const visit = (node: Node, scope: string, wrapper: Node | null, depth: number): void => {
    const isScope = isAmong("scopes", node, source);
    const name = isScope || isAmong("definitions", node, source) ? definedName(node, source) : "";
    if (name !== "") {
      const item = itemOf(wrapper ?? node, source);
      const span = isUnclear(item, source) ? { from: 0, to: source.text.length } : wholeLines(source.text, item);
      found.push({ ...span, name: scope + name, exact: [item.from, docStart(item), item.to] });
    }
    const wraps = isAmong("wrappers", node, source);
    const holdsMore = wraps || isScope || isAmong("groups", node, source) || isAmong("bodies", node, source);
    if (!holdsMore || depth > LIMITS.nesting) return;
    for (const child of childrenOf(node, source)) {
      visit(child, name ? `${scope}${name}.` : scope, wraps ? wrapper ?? node : null, depth + 1);
    }
  };
  for (const child of childrenOf(source.root, source)) visit(child, "", null, 0);
  return found;
}
