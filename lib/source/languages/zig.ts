import type { Node } from "web-tree-sitter";
import type { Language } from "../language.ts";
import { besideFile, named, type Naming, unnamed } from "../naming.ts";

const CONTAINERS = ["enum_declaration", "opaque_declaration", "struct_declaration", "union_declaration"];
const IMPORTS = /^(?:pub\s+)?const\s+\w+\s*=\s*@import\(/;

/** Its value follows from those before it. */
const isEnumTag = (node: Node): boolean => node.type === "container_field" && node.parent?.type === "enum_declaration";

const naming: Naming = {
  statements: ["using_namespace_declaration", "variable_declaration"],
  imports(code) {
    const [, name, file, members = ""] =
      /^(?:pub\s+)?(?:const\s+(\w+)\s*=|usingnamespace)\s*@import\(\s*"([^"]+)"\s*\)((?:\.\w+)*)/.exec(code) ?? [];
    if (file === undefined) return [];
    const path = [file, ...members.split(".").slice(1)];
    return [name === undefined ? unnamed("wildcard", path) : named(name, path)];
  },
  locate: ([file = "", member], from, files) =>
    member === undefined ? [besideFile(from, file)].filter((path) => files.has(path)) : [],
};

export const zig: Language = {
  grammar: "zig",
  package: "@tree-sitter-grammars/tree-sitter-zig",
  extensions: ["zig"],
  nodes: {
    comments: ["comment"],
    bodies: ["block", ...CONTAINERS],
    definitions: ["container_field", "function_declaration", "variable_declaration"],
    preamble: ["using_namespace_declaration"],
  },
  tests: {
    test: /^test\b/,
    skips: /^(?:if\s*\([^]*\)\s*)?return\s+error\.SkipZigTest\b/,
  },
  isScope: (node) => node.type === "variable_declaration" && CONTAINERS.includes(node.lastNamedChild?.type ?? ""),
  isItem: (node) =>
    isEnumTag(node) || (node.type === "variable_declaration" && IMPORTS.test(node.text)) ? false : undefined,
  namePart(node) {
    if (isEnumTag(node)) return null;
    return node.type === "variable_declaration" ? node.firstNamedChild : undefined;
  },
  naming,
};
