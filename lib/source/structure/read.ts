// The structure of a file that has a grammar.

import type { Language } from "../language.ts";
import type { Syntax } from "../layout.ts";
import type { Import } from "../naming.ts";
import type { MarkedCode } from "../outline.ts";
import { type Comparison, plainStructure, type Structure, type Tests } from "../structure.ts";
import { bodiesOf, childrenOf, isAmong, itemOf, type Source } from "../syntax/items.ts";
import { markOn, type Reading, readingOf } from "../syntax/outline.ts";
import { withTree } from "../syntax/parser.ts";
import { titlesOf } from "../syntax/titles.ts";
import { calledIn } from "./called.ts";
import { type Cutter, cutterOf } from "./pieces.ts";
import { plainTree } from "./plain_tree.ts";
import { surroundingsOf } from "./surroundings.ts";
import { unitsOf } from "./units.ts";
import { writesOf } from "./writes.ts";

function importsOf({ root, code, language: { naming } }: Source): Import[] {
  if (!naming) return [];
  return root.descendantsOfType([...naming.statements]).flatMap((node) => {
    const imports = node
      ? naming.imports(code.slice(node.startIndex, Math.min(node.endIndex, node.startIndex + 20_000)))
      : [];
    // One inside a block says nothing about the rest of the file.
    return imports.map((one): Import =>
      one.kind === "wildcard" && node?.parent?.id !== root.id ? { ...one, kind: "open" } : one
    );
  });
}

function withCutter<T>(
  text: string,
  language: Language,
  compare: Comparison,
  read: (reading: Reading, cutter: Cutter, tree: Syntax) => T,
): Promise<T | null> {
  return withTree(language.grammar, language.parsable?.(text) ?? text, (root) => {
    const reading = readingOf(root, text, language);
    const tree = plainTree(reading.source);
    return tree && read(reading, cutterOf(tree, reading.source, reading.comments, compare), tree);
  });
}

export async function syntaxStructure(
  text: string,
  language: Language,
  compare: Comparison,
  marks: readonly MarkedCode[],
): Promise<Structure> {
  const structure = await withCutter(text, language, compare, (reading, cutter, tree): Structure => {
    const units = unitsOf(reading.source, cutter);
    return {
      ...surroundingsOf(marks, reading, units, cutter),
      whole: cutter.piece({ from: 0, to: text.length }, ""),
      units,
      writes: writesOf(tree, reading.source, cutter, units),
      imports: importsOf(reading.source),
      called: calledIn(reading.source, cutter, units),
      directives: cutter.fileDirectives,
      parsed: true,
    };
  });
  return structure ?? plainStructure(text, marks);
}

function testMarks(reading: Reading): MarkedCode[] {
  const { source } = reading;
  const marks = new Map<number, MarkedCode>();
  const pending = [source.root];
  for (let container = pending.pop(); container; container = pending.pop()) {
    for (const node of childrenOf(container, source)) {
      if (isAmong("bodies", node, source) || isAmong("lists", node, source)) {
        pending.push(node);
        continue;
      }
      for (const body of bodiesOf(node, source)) pending.push(body);
      const item = itemOf(node, source);
      const isTitled = titlesOf([item], source, reading.definitions).length > 0;
      if (isTitled && reading.tests.testAmong([item])) marks.set(item.from, markOn(item.from, reading));
    }
  }
  return [...marks.values()].sort((a, b) => a.offset - b.offset);
}

export async function syntaxTests(text: string, language: Language, compare: Comparison): Promise<Tests> {
  const tests = await withCutter(text, language, compare, (reading, cutter): Tests => {
    const marks = testMarks(reading);
    return { marks, ...surroundingsOf(marks, reading, unitsOf(reading.source, cutter), cutter) };
  });
  return tests ?? { marks: [], spots: [], setUps: [] };
}
