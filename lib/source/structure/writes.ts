// The statements that decide what a name of the file holds, besides its definition.

import { grouped } from "../../runtime/grouped.ts";
import { memoized } from "../../runtime/memoized.ts";
import type { Syntax } from "../layout.ts";
import type { Unit, Write } from "../structure.ts";
import type { Source } from "../syntax/items.ts";
import { dottedName } from "../use.ts";
import type { Cutter } from "./pieces.ts";
import { eachNode, holds } from "./plain_tree.ts";
import { isInDefinition, statementAround, writeBy } from "./uses.ts";

/** An import under a condition gives its name one value or another. */
function conditionalImports(tree: Syntax, source: Source): { name: string; statement: Syntax }[] {
  const { code, language: { naming } } = source;
  const found: { name: string; statement: Syntax }[] = [];
  for (const statement of tree.children.filter(({ type }) => type === "if_statement" || type === "try_statement")) {
    if (statement.to - statement.from > 2000 || /^if \S*TYPE_CHECKING/.test(code.slice(statement.from, statement.to))) {
      continue;
    }
    eachNode(statement, (node) => {
      const imports = naming?.statements.includes(node.type) && !isInDefinition(node)
        ? naming.imports(code.slice(node.from, node.to))
        : [];
      for (const { name } of imports.filter(({ kind }) => kind === "named")) found.push({ name, statement });
    });
  }
  return found;
}

export function writesOf(tree: Syntax, source: Source, cutter: Cutter, units: readonly Unit[]): Write[] {
  const defined = new Set(units.map(({ from, name }) => `${from} ${name.split(".").at(-1)}`));
  const functions = units.filter(({ kind }) => kind === "function");
  const functionAt = memoized((statement: Syntax) => functions.find((unit) => holds(unit, statement)));
  const piece = memoized((statement: Syntax) => cutter.piece(statement, functionAt(statement)?.owner ?? ""));
  const direct = cutter.uses.flatMap((use) => writeBy(use, source) ?? [])
    .filter(({ statement, name }) => !defined.has(`${statement.from} ${name}`));
  // A function that fills a registry writes to it wherever the file calls it, or decorates with it, as it loads.
  const byFunction = grouped(direct, ({ statement }) => [functionAt(statement)?.name ?? ""]);
  const indirect = cutter.uses.flatMap(({ use, leaf }) => {
    const writes = byFunction.get(dottedName(use)) ?? [];
    if (writes.length === 0 || isInDefinition(leaf) || !(use.as === "call" || leaf.parent?.type === "decorator")) {
      return [];
    }
    return writes.map(({ name }) => ({ name, assigns: false, statement: statementAround(leaf, source) }));
  });
  const imported = conditionalImports(tree, source).map((one) => ({ ...one, assigns: true }));
  return [...direct, ...indirect, ...imported].map(({ name, assigns, statement }) => ({
    ...piece(statement),
    name,
    assigns,
  }));
}
