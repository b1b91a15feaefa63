import type { Node } from "web-tree-sitter";
import type { Language } from "../language.ts";
import { named, type Naming, unnamed } from "../naming.ts";
import { sourceSets } from "./source_sets.ts";

/** At the top level, the grammar may read `@A(b)` as an annotation on the expression `(b)`. */
function isLooseAnnotation(node: Node): boolean {
  let inner: Node | null = node;
  while (inner?.type === "annotated_expression") inner = inner.lastNamedChild;
  return node.type === "annotated_expression" && inner?.type === "parenthesized_expression";
}

const opensCall = ({ parent, startIndex }: Node): boolean =>
  (parent?.type === "call_expression" || parent?.type === "navigation_expression") && parent.startIndex === startIndex;

const naming: Naming = {
  inStrings: /\$(\w+)/g,
  statements: ["import"],
  imports(code) {
    const [, dotted, alias] = /^import\s+([^\s;]+)(?:\s+as\s+(\w+))?/.exec(code.replaceAll("`", "")) ?? [];
    if (dotted === undefined) return [];
    const path = dotted.split(".");
    const name = path.at(-1) ?? "";
    return [name === "*" ? unnamed("wildcard", path.slice(0, -1)) : named(alias ?? name, path)];
  },
  ...sourceSets("kotlin", "kt"),
  typesNameFiles: true,
  fullPaths: true,
};

export const kotlin: Language = {
  grammar: "kotlin",
  package: "@tree-sitter-grammars/tree-sitter-kotlin",
  extensions: ["kt", "kts"],
  nodes: {
    comments: ["block_comment", "line_comment"],
    bodies: ["block", "class_body", "enum_class_body", "lambda_literal"],
    nonItems: ["enum_entry", "lambda_parameters"],
    scopes: ["class_declaration", "object_declaration"],
    definitions: ["function_declaration", "property_declaration", "secondary_constructor", "type_alias"],
    groups: ["companion_object"],
    preamble: ["file_annotation", "import", "package_header"],
  },
  tests: {
    test:
      /@[\w.]{0,80}(?:Test|Property|Nested|Theory)|\bfun\s+test|\bclass\s+\w{0,80}(?:Test|Spec)|^(?:[xf]?(?:test|it|should|expect|scenario|describe|context|feature|[gG]iven|When|[tT]hen)|"")\s*(?:\(\s*""|\{|\.config\b|(?:-|should)\s*\{)/,
    group: /^[xf]?(?:describe|context|feature|[gG]iven|When)\b/,
    skipped:
      /@(?:[\w.]{1,80}\.)?(?:Disabled|Ignore|Enabled(?:If|On|For|In))|\benabled(?:\s*=(?!\s*true\b)|(?:OrReason)?If\s*=)|^x(?:test|it|should|expect|scenario|describe|context|feature|[gG]iven|When|[tT]hen)\b/,
    skips: /^(?:Assum\w{1,10}\.)?assume(?:True|False|That)\(/,
  },
  announces: isLooseAnnotation,
  // A statement that opens with a string is taken to speak of what is around it. For Kotest's titles that is the test.
  isItem: (node) => node.type === "string_literal" && opensCall(node) ? true : undefined,
  namePart(node) {
    const child = (type: string): Node | null => node.children.find((found) => found?.type === type) ?? null;
    if (node.type === "property_declaration") return child("variable_declaration")?.firstNamedChild ?? null;
    if (node.type === "secondary_constructor") return child("constructor");
    return node.type === "type_alias" ? node.childForFieldName("type") : undefined;
  },
  layout: { optionalSemicolons: true },
  naming,
};
