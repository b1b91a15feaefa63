import type { Language } from "../language.ts";
import { named, type Naming, nearestTo, unnamed } from "../naming.ts";

const naming: Naming = {
  statements: ["import_declaration"],
  imports(code) {
    const path = code.replace(/^import\s+(?:static\s+)?|[\s;]/g, "").split(".");
    const name = path.at(-1) ?? "";
    return [name === "*" ? unnamed("wildcard", path.slice(0, -1)) : named(name, path)];
  },
  locate: (module, from, files) => nearestTo(from, files.endingIn(`${module.join("/")}.java`)),
  typesNameFiles: true,
  packageOf: (text) => /^[ \t]*package\s+([\w.]+)\s*;/m.exec(text)?.[1] ?? "",
  binders: { variable_declarator: "name", enhanced_for_statement: "name" },
};

export const java: Language = {
  grammar: "java",
  extensions: ["java"],
  nodes: {
    comments: ["block_comment", "line_comment"],
    bodies: ["block", "class_body", "constructor_body", "interface_body"],
    scopes: ["class_declaration", "enum_declaration", "interface_declaration", "record_declaration"],
    definitions: [
      "compact_constructor_declaration",
      "constructor_declaration",
      "method_declaration",
      "variable_declarator",
    ],
    wrappers: ["expression_statement", "field_declaration"],
    groups: ["enum_body", "enum_body_declarations"],
    preamble: ["import_declaration", "package_declaration"],
  },
  tests: {
    test: /@[\w.]{0,80}(?:Test|Property|Nested|Theory)|\bvoid\s+test|\bclass\s+\w{0,80}(?:Test|IT\b)/,
    skipsIf:
      /^(?:Assum\w{1,10}\.)?assume(?:True|False|That|NotNull)\(|^Assumptions\.abort\(|^throw new SkipException\b/,
    skipped: /@(?:[\w.]{1,80}\.)?(?:Disabled|Ignore|Enabled(?:If|On|For|In))|\benabled\s*=\s*false/,
  },
  namePart: (node) => node.type === "generic_type" ? node.namedChild(0) : undefined,
  naming,
};
