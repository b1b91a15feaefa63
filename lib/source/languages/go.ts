import type { Language } from "../language.ts";

export const go: Language = {
  grammar: "go",
  extensions: ["go"],
  nodes: {
    comments: ["comment"],
    bodies: ["block", "field_declaration_list", "statement_list"],
    sequences: ["statement_list"],
    definitions: ["const_spec", "function_declaration", "method_declaration", "type_alias", "type_spec", "var_spec"],
    wrappers: [
      "const_declaration",
      "expression_statement",
      "field_declaration",
      "type_declaration",
      "var_declaration",
      "var_spec_list",
    ],
    preamble: ["import_declaration", "import_spec", "import_spec_list", "package_clause", "package_identifier"],
  },
  tests: {
    test:
      /^func\s+(?:\([^)]*\)\s*)?(?:Test|Fuzz|Example|Benchmark)|^(?:\w+\.Run|[XPF]?(?:It|Specify|Describe|Context))\(|^var _ = \w*Describe\(/,
    skipped: /^(?:var _ = )?[XP](?:It|Specify|Describe|Context)\(/,
    skips: /^(?:[\w.()]{1,40}\.)?Skip(?:f|Now)?\(/,
  },
  fileConditions: /^\/\/go:build .*/gm,
  namePart: (node) => node.type === "generic_type" ? node.namedChild(0) : undefined,
  ownerOf: (definition) => definition.childForFieldName("receiver")?.descendantsOfType("type_identifier")[0]?.text,
};
