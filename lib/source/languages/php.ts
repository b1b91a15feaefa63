import type { Language } from "../language.ts";

export const php: Language = {
  grammar: "php",
  extensions: ["php"],
  nodes: {
    comments: ["comment"],
    bodies: ["compound_statement", "declaration_list"],
    lists: ["match_block"],
    nonItems: ["case_statement"],
    tails: ["heredoc_body"],
    scopes: [
      "class_declaration",
      "enum_declaration",
      "interface_declaration",
      "namespace_definition",
      "trait_declaration",
    ],
    definitions: ["const_element", "function_definition", "method_declaration", "property_declaration"],
    wrappers: ["const_declaration", "expression_statement"],
    preamble: [
      "declare_statement",
      "namespace_use_clause",
      "namespace_use_declaration",
      "namespace_use_group",
      "php_tag",
      "use_as_clause",
      "use_declaration",
      "use_instead_of_clause",
      "use_list",
    ],
  },
  tests: {
    test: /\bfunction\s+(?:test|it_)|#\[[\w\\]{0,80}Test\b|^(?:it|test|describe)\(|\bclass\s+\w{0,80}Test/,
    skipped: /->(?:skip\w*|todo)\(/,
    skips: /^(?:\$this->|self::|static::)markTest(?:Skipped|Incomplete)\(/,
  },
  namePart: (node) => node.type === "const_element" ? node.namedChild(0) : undefined,
};
