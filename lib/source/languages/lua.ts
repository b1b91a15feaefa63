import type { Node } from "web-tree-sitter";
import type { Language } from "../language.ts";

const REQUIRES = /^local\s[^=]{1,200}=\s*require\b/;

const nameIn = (definition: Node): Node | null =>
  definition.type === "function_declaration" ? definition.childForFieldName("name") : definition;

export const lua: Language = {
  grammar: "lua",
  package: "@tree-sitter-grammars/tree-sitter-lua",
  extensions: ["lua"],
  nodes: {
    comments: ["comment"],
    bodies: ["block"],
    definitions: ["dot_index_expression", "function_declaration", "identifier"],
    wrappers: ["assignment_statement", "variable_declaration", "variable_list"],
  },
  tests: {
    test:
      /^(?:it|test|spec|pending|describe|context|insulate|expose)\s*\(|^(?:local\s+)?function\s+(?:[\w.]{1,80}[.:])?[tT]est|^[\w.]{0,80}\b[tT]est\w*\s*=\s*function\b|^assert\b/,
    group: /^(?:describe|context|insulate|expose)\b/,
    skipped: /^pending\b|^it\s*\(\s*""\s*\)/,
    skips: /^(?:pending\s*\(\s*(?:""\s*)?\)|(?:lu|luaunit)\.(?:skip|skipIf|runOnlyIf)\()/,
  },
  isItem(node) {
    if (node.type === "field") return node.childForFieldName("name") !== null;
    return node.type === "variable_declaration" && REQUIRES.test(node.text) ? false : undefined;
  },
  namePart: (node) => node.childForFieldName("field") ?? node.childForFieldName("method") ?? undefined,
  ownerOf: (definition) => nameIn(definition)?.childForFieldName("table")?.text,
};
