// Which item is the test a marker means, and whether it would run.

import type { Node } from "web-tree-sitter";
import { memoized, once } from "../../runtime/memoized.ts";
import { CLASS_HEAD, isTestTag } from "../languages/common.ts";
import { bodiesOf, childrenOf, headOf, isAmong, type Item, itemsAt, type Source, withoutStrings } from "./items.ts";

export interface TestReader {
  /** The innermost test among an item and those around it, or null. */
  testAmong(items: readonly Item[]): Item | null;
  /** Why the first of these nested items would not run, or null. */
  whyIdle(items: readonly Item[]): string | null;
}

const HOLDERS = ["bodies", "lists", "sequences"] as const;

export function testReader(source: Source): TestReader {
  const { code, root, language: { tests: patterns } } = source;
  const head = memoized((item: Item) => headOf(item, source), ({ node }) => node.id);

  function isSkip(statement: Node, skips: RegExp): boolean {
    const start = code.slice(statement.startIndex, Math.min(statement.endIndex, statement.startIndex + 500));
    return skips.test(withoutStrings(start)) && bodiesOf(statement, source).length === 0;
  }

  const hasSkip = memoized((body: Node): boolean => {
    const { skips } = patterns;
    if (!skips) return false;
    return childrenOf(body, source)
      .flatMap((node) => isAmong("sequences", node, source) ? childrenOf(node, source) : [node])
      .some((statement) => isSkip(statement, skips));
  }, ({ id }) => id);

  /** At any depth, so also under an `if`. */
  function skipsInside(test: Item): boolean {
    const patternsOfSkips = [patterns.skips, patterns.skipsIf].filter((pattern) => pattern !== undefined);
    const pending = patternsOfSkips.length > 0 ? bodiesOf(test.node, source).slice(-1) : [];
    for (let node = pending.pop(); node; node = pending.pop()) {
      const holdsStatements = HOLDERS.some((kind) => node && isAmong(kind, node, source)) ||
        /^(?:if|else)/.test(node.type);
      const condition = holdsStatements ? node.childForFieldName("condition")?.id : undefined;
      for (const child of childrenOf(node, source)) {
        const isStatement = holdsStatements && child.id !== condition;
        if (isStatement && patternsOfSkips.some((pattern) => isSkip(child, pattern))) return true;
        pending.push(child);
      }
    }
    return false;
  }

  const focused = once((): Item[] => {
    const { only } = patterns;
    if (!only) return [];
    return [...code.matchAll(only.hint)]
      .flatMap((match) => itemsAt(match.index, source).filter(({ node }) => node.type !== "pair").slice(0, 1))
      .filter((item) => only.head.test(head(item)));
  });

  function isTest(item: Item): boolean {
    if (patterns.test.test(head(item))) return true;
    const above = item.first.previousNamedSibling;
    return above !== null && isTestTag(above);
  }

  const isGroup = (item: Item): boolean => CLASS_HEAD.test(head(item)) || Boolean(patterns.group?.test(head(item)));

  const isOff = (item: Item): boolean =>
    patterns.skipped?.test(head(item)) || bodiesOf(item.node, source).slice(-1).some(hasSkip);

  return {
    testAmong(items) {
      // A bare assertion is a test only in a script; inside a test it stands for the whole test.
      const tests = items.filter(isTest);
      const found = tests.find(({ node }) => bodiesOf(node, source).length > 0) ?? tests[0];
      if (!found) return null;
      // A helper inside a group of tests is not the group.
      return found !== items[0] && isGroup(found) ? null : found;
    },
    whyIdle(items) {
      const [test] = items;
      if (items.some(isOff) || hasSkip(root) || (test && !isGroup(test) && skipsInside(test))) return "it is skipped";
      const overlaps = ({ from, to }: Item): boolean => test !== undefined && from < test.to && test.from < to;
      return focused().length > 0 && !focused().some(overlaps) ? "another test in its file is marked `only`" : null;
    },
  };
}
