// Tree-sitter, with each grammar loaded when a file first needs it.

import { Language, type Node, Parser } from "web-tree-sitter";
import { embedded } from "../../core/embedded.ts";
import { memoized, once } from "../../core/memoized.ts";

const runtime = once(async () =>
  Parser.init({ wasmBinary: await embedded("web-tree-sitter.wasm"), locateFile: String })
);

const parserFor = memoized(async (grammar: string) => {
  const [wasm] = await Promise.all([embedded(`tree-sitter-${grammar}.wasm`), runtime()]);
  return new Parser().setLanguage(await Language.load(wasm));
});

/** Error recovery can take quadratic time. The parser reports its steps, so it is stopped at the same one everywhere. */
const stepsAllowed = (text: string): number => 1000 + text.length / 10;

/** What `read` makes of the text's syntax tree; null when the parser had to be stopped. */
export async function withTree<T>(grammar: string, text: string, read: (root: Node) => T): Promise<T | null> {
  const parser = await parserFor(grammar);
  let steps = 0;
  const tree = parser.parse(text, null, { progressCallback: () => ++steps > stepsAllowed(text) });
  if (!tree) parser.reset();
  try {
    return tree && read(tree.rootNode);
  } finally {
    tree?.delete();
  }
}
