import type { Node } from "web-tree-sitter";
import type { Language } from "../language.ts";
import { type Layout, plainString } from "../layout.ts";
import { type Import, named, type Naming, nearestTo, unnamed } from "../naming.ts";

const REQUIRES = /^local\s[^=]{1,200}=\s*require\b/;

const nameIn = (definition: Node): Node | null =>
  definition.type === "function_declaration" ? definition.childForFieldName("name") : definition;

const layout: Layout = {
  optionalSemicolons: true,
  spelling({ type, parent, from, to }, text) {
    if (type === "string") return plainString(text.slice(from, to));
    if (type === "empty_statement") return "";
    // Those around one string or table may be left out.
    return (type === "(" || type === ")") && parent?.type === "arguments" && parent.children.length === 3
      ? ""
      : undefined;
  },
};

function imports(code: string): Import[] {
  const [, name, module, members = ""] =
    /^(?:(\w+)\s*=\s*)?require[\s(]*["']([^"']+)["'][\s)]*((?:\.\w+)*)/.exec(code) ?? [];
  if (module === undefined) return [];
  const path = [module, ...members.split(".").slice(1)];
  return [name === undefined ? unnamed("open", [module]) : named(name, path)];
}

const naming: Naming = {
  statements: ["assignment_statement", "function_call"],
  imports,
  locate([module = "", member], from, files) {
    if (member !== undefined) return [];
    const stem = module.replaceAll(".", "/");
    return nearestTo(from, [...files.endingIn(`${stem}.lua`), ...files.endingIn(`${stem}/init.lua`)]);
  },
  exported: (text) => /^return\s+(?:setmetatable\(\s*)?(\w+)/m.exec(text)?.[1],
  explicitSelf: true,
  script: true,
};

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
  layout,
  naming,
};
