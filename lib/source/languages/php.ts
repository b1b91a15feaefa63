import type { Language } from "../language.ts";
import { plainString } from "../layout.ts";
import { besideFile, type Import, named, type Naming, nearestTo, unnamed } from "../naming.ts";

function imports(code: string): Import[] {
  const file = /^(?:require|include)[^"']*["']\/?([^"']+)/.exec(code)?.[1];
  if (file !== undefined) return [unnamed("open", [file])];
  const [, prefix = "", list = ""] = /^use\s+(?:function\s+|const\s+)?(?:([\w\\]+)\{)?([^};]*)/.exec(code) ?? [];
  return list.split(",").map((entry) => entry.trim().split(/\s+as\s+/)).flatMap(([name, alias]) => {
    const path = `${prefix}${name}`.split("\\").filter((part) => part !== "");
    return name ? [named(alias ?? path.at(-1) ?? "", path)] : [];
  });
}

const naming: Naming = {
  statements: ["namespace_use_declaration", "require_expression", "require_once_expression", "include_once_expression"],
  imports,
  locate(module, from, files) {
    const [file = ""] = module;
    if (file.endsWith(".php")) return module.length === 1 ? [besideFile(from, file)].filter(files.has) : [];
    // The first part of a namespace stands for a directory of any name.
    return module.length > 1 ? nearestTo(from, files.endingIn(`${module.slice(1).join("/")}.php`)) : [];
  },
  typesNameFiles: true,
  explicitSelf: true,
  script: true,
};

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
  layout: {
    spelling: ({ type, from, to }, text) =>
      /^(?:encapsed_)?string$/.test(type) ? plainString(text.slice(from, to)) : undefined,
  },
  naming,
};
