// What a formatter may change in a language, beyond white space, comments, trailing commas and needless parentheses.

import type { Node } from "web-tree-sitter";

/** A node of the syntax tree, as plain data. */
export interface Syntax {
  readonly type: string;
  /** What its parent calls it; empty for nothing. */
  readonly field: string;
  /** False for a keyword or punctuation. */
  readonly named: boolean;
  readonly from: number;
  readonly to: number;
  readonly parent: Syntax | null;
  readonly children: readonly Syntax[];
}

export interface Layout {
  /** Whether the tree says all that a `;` does. */
  readonly optionalSemicolons?: boolean;
  /** Whether a fence in a doc comment holds code that is run. */
  readonly doctestFences?: boolean;
  /** Whether a docstring may be shown by the program. */
  isHelpText?(docstring: Node): boolean;
  /** One spelling for all the ways to write this node, given the file's text; empty to leave it out, undefined to take it as it is. */
  spelling?(node: Syntax, text: string): string | undefined;
  /** Whether a node means no more than the one named child that it wraps. */
  isWrapping?(node: Syntax): boolean;
  /** One name for the node types that differ only by their parentheses. */
  readonly sameTypes?: Readonly<Record<string, string>>;
}

/** A string whose quotes make no difference in any language, since it has nothing to escape or expand. */
export function plainString(literal: string): string | undefined {
  const body = /^(["'])([^"'\\$#`!{]*)\1$/.exec(literal)?.[2];
  return body === undefined ? undefined : `"${body}`;
}

/** The inside of a string, with no backslash before a quote. */
export const withBareQuotes = (body: string): string =>
  body.replace(/\\([^])/g, (escape, character) => `"'`.includes(character) ? character : escape);

/** A short decimal by its value, and any other number in lower case. */
export const plainNumber = (literal: string): string =>
  /^(?=.{1,15}$)(?!0\d)\d*\.?\d*(?:e[+-]?\d\d?)?$/i.test(literal) ? String(Number(literal)) : literal.toLowerCase();
