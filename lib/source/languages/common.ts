// Habits that several languages share. Every grammar is read with all of them, and stored reviews depend on that.

import type { Node } from "web-tree-sitter";

/** The start of a statement that, like an import, belongs to the file as a whole. */
export const PREAMBLE_TEXT =
  /^(?:["']|require|set\s|source\s|namespace\s[^{]*;|(?:const|var|let)\s[^=]*=\s*require\(|(?:private|protected|public)$)/;

/** A statement that leaves its block, at once or on a condition. */
export const LEAVES = /^(?:if\b[^{;]{0,200}\{?\s*)?(?:return|exit|Deno\.exit|process\.exit|sys\.exit)\b/;

/** The start of a comment about the item below it. */
export const OUTER_DOC = /^\/(?:\/\/|\*\*)/;

/** The start of a comment about the item around it. */
export const INNER_DOC = /^\/[/*]!/;

/** Whether a node is a comment that makes a test of the item below it. */
export const isTestTag = ({ type, text }: Node): boolean => type === "comment" && /@test\b/.test(text);

/** The head of a class. */
export const CLASS_HEAD = /^[^{(]{0,300}\bclass\s/;

/** The fields that lead from a definition to its name, in the order they are tried. */
export const NAME_FIELDS = ["name", "declarator", "left", "property"];
