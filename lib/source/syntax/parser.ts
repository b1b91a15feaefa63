// Tree-sitter, with each grammar loaded when a file first needs it.

import { Language, type Node, Parser, type Tree } from "web-tree-sitter";
import { embedded } from "../../runtime/embedded.ts";
import { memoized, once } from "../../runtime/memoized.ts";
import { RUNTIME_WASM, wasmOf } from "../languages.ts";

const runtime = once(async () => Parser.init({ wasmBinary: await embedded(RUNTIME_WASM), locateFile: String }));

const parserFor = memoized(async (grammar: string) => {
  const [wasm] = await Promise.all([embedded(wasmOf(grammar)), runtime()]);
  return new Parser().setLanguage(await Language.load(wasm));
});

/** The text is handed over in pieces of this size, so that a lexer that reads a long line again and again is seen. */
const PIECE = 512;
/** Each is a hundred moves of the parser. The tree of this many fits in 512 MB, with all that is made of it. */
const MOST_STEPS = 10_000;
/** A comment is a node, and takes hardly a move. */
const MOST_LINES = 100_000;

/**
 * Error recovery and lexing can each take quadratic time. Steps and reads are counted instead of time, so that the
 * parser is stopped at the same place on every machine.
 */
function boundedParse(parser: Parser, text: string): Tree | null {
  let steps = Math.min(1000 + text.length / 10, MOST_STEPS);
  let reads = 2000 + text.length / 8;
  let parsing = true;
  const piece = (index: number): string => {
    if (!parsing) return text.slice(index);
    // A piece never ends inside a surrogate pair.
    const end = index + PIECE + ((text.codePointAt(index + PIECE - 1) ?? 0) > 0xffff ? 1 : 0);
    reads--;
    return reads < 0 ? "" : text.slice(index, end);
  };
  const mustStop = (): boolean => {
    steps--;
    return steps < 0 || reads < 0;
  };
  const tree = parser.parse(piece, null, { progressCallback: mustStop });
  parsing = false;
  if (tree && reads >= 0) return tree;
  tree?.delete();
  parser.reset();
  return null;
}

/** A file's outline and its structure are asked for one after the other, so the latest trees are kept. */
const KEPT_CHARACTERS = 600_000;
const KEPT_TREES = 200;
const kept: { readonly grammar: string; readonly text: string; readonly tree: Tree | null }[] = [];

function makeRoom(): void {
  let size = kept.reduce((sum, { text }) => sum + text.length, 0);
  while (size > KEPT_CHARACTERS || kept.length > KEPT_TREES) {
    const oldest = kept.shift();
    size -= oldest?.text.length ?? 0;
    oldest?.tree?.delete();
  }
}

/** What `read` makes of the text's syntax tree; null when the parser had to be stopped. */
export async function withTree<T>(grammar: string, text: string, read: (root: Node) => T): Promise<T | null> {
  if (text.length > MOST_LINES && text.split("\n").length > MOST_LINES) return null;
  const parser = await parserFor(grammar);
  const known = kept.find((one) => one.grammar === grammar && one.text === text);
  const tree = known ? known.tree : boundedParse(parser, text);
  if (!known) kept.push({ grammar, text, tree });
  try {
    return tree && read(tree.rootNode);
  } finally {
    makeRoom();
  }
}
