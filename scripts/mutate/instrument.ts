// Rewrites source so that any one of its conditions can be switched off from the environment.

import type { Node } from "web-tree-sitter";
import { withTree } from "../../lib/source/syntax/parser.ts";

export interface Mutant {
  readonly id: string;
  readonly condition: string;
}

/** Goes before each rewritten file. With MUTANT_LOG set, it notes which test makes each condition hold. */
const PRELUDE = `const __held = new Set();
function __holds(id, value) {
  if (!value || Deno.env.get("MUTANT") === id) return false;
  const [log, line] = [Deno.env.get("MUTANT_LOG"), Deno.env.get("MUTANT_TEST") + "\\t" + id + "\\n"];
  if (log && !__held.has(line) && __held.add(line)) Deno.writeTextFileSync(log, line, { append: true });
  return true;
}\n`;

/** Loaded before a test file. It names and times the running test, or leaves out all but those in the file MUTANT_TESTS. */
export const PRELOAD = `const [declare, chosen] = [Deno.test, Deno.env.get("MUTANT_TESTS")];
const wanted = chosen && Deno.readTextFileSync(chosen).split("\\n");
Deno.test = (first, second) => {
  const test = second ? { name: first, fn: second } : first;
  if (wanted && !wanted.includes(test.name)) return;
  async function fn(context) {
    const [log, start] = [Deno.env.get("MUTANT_LOG"), Date.now()];
    Deno.env.set("MUTANT_TEST", test.name);
    await test.fn(context);
    if (log) Deno.writeTextFileSync(log, test.name + "\\t" + (Date.now() - start) + "\\n", { append: true });
  }
  declare({ ...test, fn });
};\n`;

const sidesOf = (node: Node | null | undefined): Node[] =>
  node?.childForFieldName("operator")?.type === "||"
    ? ["left", "right"].flatMap((side) => sidesOf(node.childForFieldName(side)))
    : node
    ? [node]
    : [];

/** Each `if`, and each side of an `||` in one, is a mutant that never holds. */
export async function instrumented(path: string, text: string): Promise<{ text: string; mutants: Mutant[] }> {
  const spans = await withTree(
    "typescript",
    text,
    (root) =>
      root.descendantsOfType("if_statement").flatMap((node) =>
        sidesOf(node?.childForFieldName("condition")?.namedChild(0))
      )
        .map((node) => ({ from: node.startIndex, to: node.endIndex, ...node.startPosition })),
  ) ?? [];
  const mutants = spans.map((span) => ({
    ...span,
    id: `${path}:${span.row + 1}:${span.column + 1}`,
    condition: text.slice(span.from, span.to).replace(/\s+/g, " "),
  })).sort((a, b) => a.from - b.from);
  const edits = mutants.flatMap(({ id, from, to }) => [[from, `__holds("${id}", `], [to, ")"]] as const);
  for (const [at, added] of edits.sort(([a], [b]) => b - a)) text = text.slice(0, at) + added + text.slice(at);
  return { text: PRELUDE + text, mutants };
}
