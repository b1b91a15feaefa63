// A file's code as tokens, in the one form that all of its layouts have.

import type { Layout, Syntax } from "../layout.ts";
import type { Extent } from "../outline.ts";
import type { Source } from "../syntax/items.ts";

export interface Lexeme extends Extent {
  readonly text: string;
  /** Where nodes end and start before it. This is what makes indentation and line breaks count, where they are syntax. */
  readonly shape: string;
}

/** White space inside these is their value. */
const VERBATIM = /(?:^|_)(?:string|heredoc|nowdoc|regex|char|character|sigil|charlist|template_literal)(?:_|$)/;
const isVerbatim = ({ type }: Syntax): boolean => VERBATIM.test(type) && type !== "concatenated_string";

/** In these a comma after the only element makes a tuple. */
const TUPLE = /tuple|subscript$|expression_list|pattern_list|expression_statement/;

function isTrailingComma(parent: Syntax, index: number): boolean {
  const { children } = parent;
  const next = children[index + 1];
  if (next && !")]}>|".includes(next.type)) return false;
  if (/^[,([]$/.test(children[index - 1]?.type ?? ",")) return false;
  const inMacro = parent.type === "token_tree" && parent.parent?.type === "token_tree" && next?.type === ")";
  return !(TUPLE.test(parent.type) || inMacro) || children.filter(({ type }) => type === ",").length > 1;
}

/** The tree shows what they group. Around what is called, or an optional chain, they do more. */
function isNeedlessParentheses(node: Syntax, code: string): boolean {
  if (node.type !== "parenthesized_expression" || node.field === "function") return false;
  if (node.parent?.type === "decltype") return false;
  return node.field !== "object" || !code.slice(node.from, node.to).includes("?.");
}

function isLayout(parent: Syntax, index: number, layout: Layout): boolean {
  const node = parent.children[index];
  if (!node || node.named) return false;
  if (node.type === ",") return isTrailingComma(parent, index);
  if (node.type === ";") return layout.optionalSemicolons ?? false;
  return (node.type === "(" || node.type === ")") && layout.sameTypes?.[parent.type] !== undefined;
}

/** `docstrings` are left out, by where they start. */
export function tokensOf(tree: Syntax, { code, language }: Source, docstrings: ReadonlyMap<number, number>): Lexeme[] {
  const layout = language.layout ?? {};
  const tokens: Lexeme[] = [];
  let shape = "";

  function add(from: number, to: number, text: string): void {
    if (text === "") return;
    tokens.push({ from, to, text, shape });
    shape = "";
  }

  /** Some grammars give part of a node's text no node of its own. */
  function addText(from: number, to: number, verbatim: boolean): void {
    if (from >= to) return;
    const text = code.slice(from, to);
    if (!verbatim && layout.optionalSemicolons && text.trim() === ";") return;
    add(from, to, verbatim ? text : text.replaceAll("\\\n", "").trim());
  }

  function visit(node: Syntax, field: string, inString: boolean): void {
    if (node.parent && docstrings.get(node.from) === node.to && !language.nodes.bodies.includes(node.type)) return;
    const spelling = layout.spelling?.(node, code);
    if (spelling !== undefined) return add(node.from, node.to, spelling);
    if (isNeedlessParentheses(node, code) || layout.isWrapping?.(node)) {
      const [inner, another] = node.children.filter(({ named }) => named);
      if (inner && !another) return visit(inner, field, false);
    }
    const verbatim = isVerbatim(node) && node.named;
    if (node.children.length === 0) return addText(node.from, node.to, verbatim || inString);
    shape += `(${field}:${layout.sameTypes?.[node.type] ?? node.type}`;
    let at = node.from;
    for (const [index, child] of node.children.entries()) {
      addText(at, child.from, verbatim);
      if (verbatim || !isLayout(node, index, layout)) visit(child, child.field, verbatim);
      at = child.to;
    }
    addText(at, node.to, verbatim);
    shape += ")";
  }

  visit(tree, "", false);
  return tokens;
}

/** Whole lines may end in what closes the block around them, until a formatter gives that a line of its own. */
export function withoutStrayEnd(tokens: readonly Lexeme[]): readonly Lexeme[] {
  let open = 0;
  let end = 0;
  for (const [index, { text }] of tokens.entries()) {
    if (/^[$#@]?[([{]$/.test(text)) open++;
    const closes = /^[)\]}]$/.test(text);
    const isStray = open === 0 && (closes || text === ",");
    if (closes && open > 0) open--;
    if (!isStray) end = index + 1;
  }
  return tokens.slice(0, end);
}
