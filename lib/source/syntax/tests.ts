// Which item is the test a marker means, and whether it would run.

import type { Node } from "web-tree-sitter";
import { memoized, once } from "../../runtime/memoized.ts";
import type { Language } from "../languages.ts";
import { bodiesOf, childrenOf, headOf, type Item, itemsAt, type Source, withoutStrings } from "./items.ts";

export interface TestReader {
  /** The innermost test among an item and those around it, or null. */
  testAmong(items: readonly Item[]): Item | null;
  /** Why the first of these nested items would not run, or null. */
  whyIdle(items: readonly Item[]): string | null;
}

export function testReader(source: Source, language: Language): TestReader {
  const { code, root } = source;
  const head = memoized((item: Item) => headOf(item, source), ({ node }) => node.id);

  const skipsItself = memoized((list: Node): boolean => {
    const statements = childrenOf(list).flatMap((node) => node.type === "statement_list" ? childrenOf(node) : [node]);
    return statements.some((node) =>
      language.skips?.test(
        withoutStrings(code.slice(node.startIndex, Math.min(node.endIndex, node.startIndex + 500))),
      ) &&
      bodiesOf(node).length === 0
    );
  }, ({ id }) => id);
  const hasSkip = (list: Node): boolean => Boolean(language.skips) && skipsItself(list);

  const focused = once(() =>
    [...language.only ? code.matchAll(/\.only\b|\bf(?:it|describe)\s*\(/g) : []]
      .flatMap((match) => itemsAt(match.index, source).slice(0, 1)).filter((item) => language.only?.test(head(item)))
  );

  const isTest = (item: Item): boolean =>
    language.test.test(head(item)) ||
    /@test\b/.test(item.first.previousNamedSibling?.type === "comment" ? item.first.previousNamedSibling.text : "");

  return {
    testAmong(items) {
      // A bare assertion is a test only in a script; inside a test it stands for the whole test.
      const tests = items.filter(isTest);
      const found = tests.find(({ node }) => bodiesOf(node).length > 0) ?? tests[0];
      // A helper inside a group of tests is not the group.
      const isHelper = found !== items[0] &&
        /^(?:#\[cfg\(test\)\]|[^{(]{0,300}\bclass\s)/.test(found ? head(found) : "");
      return isHelper ? null : found ?? null;
    },
    whyIdle(items) {
      const [test] = items;
      const off = items.some((item) =>
        language.skipped?.test(head(item)) || bodiesOf(item.node).slice(-1).some(hasSkip)
      );
      if (off || hasSkip(root)) return "it is skipped";
      const overlaps = ({ from, to }: Item): boolean => test !== undefined && from < test.to && test.from < to;
      return focused().length > 0 && !focused().some(overlaps) ? "another test in its file is marked `only`" : null;
    },
  };
}
