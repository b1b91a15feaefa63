// The names that a file's own code puts to use. Importing, exporting or testing a function is no use of it.

import type { Extent } from "../outline.ts";
import type { Unit } from "../structure.ts";
import type { Source } from "../syntax/items.ts";
import { type Cutter, extentOf } from "./pieces.ts";
import { around, startingIn } from "./plain_tree.ts";

const EXPORTS = /^(?:export\s*\{[^}]*\}|(?:module\.)?exports\b[\w.]*\s*=[\w\s,:{}]*(?:;|$)|export default \w+;?$)/gm;
const TESTS = /^(?:#\[(?:cfg\(test\)|[\w:]*test\b)|test\s+")/;

/** The tests that stand in the same file as the product. */
export const testsAmong = (units: readonly Unit[], code: string): Unit[] =>
  units.filter(({ from }) => TESTS.test(code.slice(from, from + 40)));

export function calledIn({ root, code, language }: Source, cutter: Cutter, units: readonly Unit[]): string[] {
  const { statements = [], imports = () => [] } = language.naming ?? {};
  const isImport = ({ from, to }: Extent): boolean => imports(code.slice(from, Math.min(to, from + 20_000))).length > 0;
  const apart = [
    ...root.descendantsOfType([...statements]).flatMap((node) => node ? extentOf(node) : []).filter(isImport),
    ...[...code.matchAll(EXPORTS)].map(({ 0: text, index }) => ({ from: index, to: index + text.length })),
    ...testsAmong(units, code),
  ].sort((a, b) => a.from - b.from);
  const recursive = new Set(
    units.filter(({ kind }) => kind === "function").flatMap((unit) =>
      startingIn(cutter.uses, unit).filter(({ use }) => use.parts.at(-1) === unit.name.split(".").at(-1))
    ),
  );
  const uses = around({ from: 0, to: code.length }, apart).flatMap((part) => startingIn(cutter.uses, part))
    .filter((one) => !recursive.has(one) && one.leaf.parent?.type !== "function_declarator");
  return [...new Set(uses.flatMap(({ use, locals }) => use.parts.slice(locals.length > 0 ? 1 : 0)))];
}
