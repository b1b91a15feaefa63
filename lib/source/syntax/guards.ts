// The run-time conditions that a test stands under. Whether they hold is unknown, so a change to them stales a review.

import type { Node } from "web-tree-sitter";
import { memoized } from "../../runtime/memoized.ts";
import { LEAVES } from "../languages/common.ts";
import { childrenOf, type Item, lineage, type Source } from "./items.ts";

/** Each `if` around a test, and each statement before it that leaves a block it stands in. */
export function guardReader(source: Source): (test: Item) => string[] {
  const wordsOf = ({ startIndex, endIndex }: Node): string =>
    source.code.slice(startIndex, Math.min(endIndex, startIndex + 500)).replace(/\s+/g, " ");
  const exitsOf = memoized(
    (block: Node) => childrenOf(block, source).filter((node) => LEAVES.test(wordsOf(node))),
    ({ id }) => id,
  );
  return ({ node, from }) =>
    [source.root, ...lineage(node, source).slice(1).reverse()].flatMap((around) => {
      const condition = source.language.isDirective?.(around) ? null : around.childForFieldName("condition");
      const isElse = (around.childForFieldName("alternative")?.startIndex ?? Infinity) <= from;
      return [
        ...condition ? [`${isElse ? "else of " : ""}if ${wordsOf(condition)}`] : [],
        ...exitsOf(around).filter(({ endIndex }) => endIndex <= from).slice(0, 8).map(wordsOf),
      ];
    });
}
