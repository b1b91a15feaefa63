import type { Language } from "../language.ts";

export const rust: Language = {
  grammar: "rust",
  extensions: ["rs"],
  nodes: {
    comments: ["block_comment", "line_comment"],
    bodies: ["block", "declaration_list", "field_declaration_list"],
    lists: ["match_block"],
    attributes: ["attribute_item"],
    scopes: ["impl_item", "mod_item", "trait_item"],
    definitions: [
      "const_item",
      "enum_item",
      "function_item",
      "macro_definition",
      "static_item",
      "struct_item",
      "type_item",
      "union_item",
    ],
    wrappers: ["expression_statement", "field_declaration"],
    preamble: [
      "extern_crate_declaration",
      "inner_attribute_item",
      "use_as_clause",
      "use_bounds",
      "use_declaration",
      "use_list",
      "use_wildcard",
    ],
  },
  tests: {
    test:
      /#\[\s*(?!sage::|cfg)[\w:]{0,80}(?:test|quickcheck)|#\[\s*cfg\(test\)\]\s*(?:pub\s+)?mod\b|^\w{0,40}(?:test|quickcheck)\w{0,40}!/,
    skipped: /#\[\s*(?:ignore\b|cfg_attr\([^\]]{0,400},\s*ignore\b|cfg\(\s*(?:any\(\s*\)|false|FALSE)\s*\))/,
    group: /^#\[cfg\(test\)\]/,
  },
  fileConditions: /^#!\[cfg\((?!test\)).*/gm,
  attributeConditions: /#\[cfg\((?!test\))[^\]]*\]/g,
  namePart(node) {
    if (node.type === "impl_item") return node.childForFieldName("type");
    return node.type === "generic_type" ? node.namedChild(0) : undefined;
  },
  testAttributes(root, code) {
    if (!code.includes("sage::test")) return [];
    return root.descendantsOfType("attribute_item").flatMap((node) => {
      const written = /^#\[\s*sage::test\b\s*\(?([^)\]]*)/.exec(node?.text ?? "")?.[1];
      return node && written !== undefined ? [{ id: written.replace(/\s/g, ""), offset: node.startIndex }] : [];
    });
  },
  statusWithin(around) {
    const modules = around.filter(({ type }) => type === "mod_item").map((node) =>
      node.childForFieldName("name")?.text
    );
    if (modules.includes("todo")) return "todo";
    return modules.includes("not_applicable") ? "not_applicable" : "ordinary";
  },
  explanationIn: (text) => (text.match(/(?<=\/\/ ).*/g) ?? []).join(" "),
};
