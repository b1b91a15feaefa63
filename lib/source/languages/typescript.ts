import type { Language } from "../language.ts";
import { ECMASCRIPT_LAYOUT, ECMASCRIPT_NAMING } from "./ecmascript.ts";
import { javascript } from "./javascript.ts";

export const typescript: Language = {
  grammar: "typescript",
  extensions: ["ts", "mts", "cts"],
  nodes: {
    comments: ["comment", "html_comment"],
    bodies: ["class_body", "interface_body", "statement_block"],
    lists: ["object"],
    attributes: ["decorator"],
    scopes: [
      "abstract_class_declaration",
      "class",
      "class_declaration",
      "enum_declaration",
      "interface_declaration",
      "internal_module",
      "module",
    ],
    definitions: [
      "abstract_method_signature",
      "function_declaration",
      "function_signature",
      "generator_function_declaration",
      "method_definition",
      "method_signature",
      "public_field_definition",
      "type_alias_declaration",
      "variable_declarator",
    ],
    wrappers: [
      "ambient_declaration",
      "export_statement",
      "expression_statement",
      "lexical_declaration",
      "variable_declaration",
    ],
    groups: ["enum_body"],
    preamble: [
      "import_alias",
      "import_attribute",
      "import_clause",
      "import_require_clause",
      "import_specifier",
      "import_statement",
    ],
  },
  tests: javascript.tests,
  parsable: (text) =>
    text.replace(/(?<=<\s{0,80}typeof )import\(["'][^"'\n]*["']\)/g, (type) => "_".repeat(type.length)),
  // The signature of an overload.
  announces(node) {
    const inner = node.type === "export_statement" ? node.childForFieldName("declaration") : node;
    if (inner?.type === "method_signature") return node.parent?.type === "class_body";
    return inner?.type === "function_signature";
  },
  namePart: (node) => node.type === "generic_type" ? node.namedChild(0) : undefined,
  layout: ECMASCRIPT_LAYOUT,
  naming: ECMASCRIPT_NAMING,
};
