import type { Node } from "web-tree-sitter";
import type { Language } from "../language.ts";
import { type Import, named, type Naming, unnamed } from "../naming.ts";
import { sourceSets } from "./source_sets.ts";

function opensSentence({ parent, startIndex }: Node): boolean {
  if (parent?.startIndex !== startIndex) return false;
  return parent.type === "infix_expression" && /^(?:\w+|-|>>)$/.test(parent.childForFieldName("operator")?.text ?? "");
}

/** `a.b.C`, `a.b.C as D`, `a.b.*` or `a.b.{C => D, _}`. */
function importsIn(clause: string): Import[] {
  const [, prefix = "", selectors = ""] = /^((?:[^.{]+\.)*)\s*\{?([^}]*)/.exec(clause) ?? [];
  const module = prefix.split(".").map((part) => part.trim()).filter((part) => part !== "" && part !== "_root_");
  return selectors.split(",").flatMap((selector) => {
    const [name = "", alias = name] = selector.trim().split(/\s*=>\s*|\s+as\s+/);
    if (/^(?:[_*]$|given\b)/.test(name)) return [unnamed("wildcard", module)];
    return name === "" || alias === "_" ? [] : [named(alias, [...module, name])];
  });
}

const naming: Naming = {
  statements: ["import_declaration"],
  imports: (code) => (code.replace(/^import\s+|`/g, "").match(/[^,{]+(?:\{[^}]*\})?/g) ?? []).flatMap(importsIn),
  ...sourceSets("scala", "scala"),
  typesNameFiles: true,
  fullPaths: true,
  binders: { val_definition: "pattern", var_definition: "pattern" },
};

export const scala: Language = {
  grammar: "scala",
  package: "tree-sitter-scala",
  extensions: ["scala", "sc", "sbt"],
  nodes: {
    comments: ["block_comment", "comment"],
    bodies: ["block", "enum_body", "indented_block", "template_body", "with_template_body"],
    lists: ["case_block", "indented_cases"],
    nonItems: ["enum_case_definitions", "self_type"],
    scopes: ["class_definition", "enum_definition", "object_definition", "package_object", "trait_definition"],
    definitions: [
      "function_declaration",
      "function_definition",
      "given_definition",
      "type_definition",
      "val_declaration",
      "val_definition",
      "var_declaration",
      "var_definition",
    ],
    wrappers: ["extension_definition"],
    groups: ["package_clause"],
    preamble: ["import_declaration", "package_clause"],
  },
  tests: {
    test:
      /@[\w.]{0,80}Test\b|\b(?:class|object)\s+\w{0,80}(?:Test|Spec|Suite)|^(?:test\w{0,10}|it|they|property|ignore|describe|suite|[sS]cenario|[fF]eature)\s*[({]|^(?:""|it|they|ignore|test)\s(?:[^{]{0,300}\s)?(?:in|ignore|is|should|must|can|when|-|>>)\s*[{(:]/,
    group: /^[^{(]{0,300}\bobject\s|^(?:describe|suite|[fF]eature)\(|^""\s+(?:should|must|can|when)\s*\{/,
    skipped:
      /@(?:[\w.]{1,80}\.)?(?:Ignore|Disabled|DoNotDiscover)|^ignore\b|""\s*\.(?:ignore|fail|flaky|pending)\b|\signore\s*[{(:]|\s(?:is|in)\s*\(?pending\b|@@\s*(?:TestAspect\.)?ignore\b/,
    skips: /^(?:pending$|(?:cancel|assume)\(|cancel$)/,
    only: { head: /^test\(\s*""\s*\.only\b/, hint: /\.only\b/g },
  },
  indented: true,
  looseEnds: true,
  // A statement that opens with a string is taken to speak of what is around it. For `"a" should "b"` that is the test.
  isItem: (node) => node.type === "string" && opensSentence(node) ? true : undefined,
  namePart(node) {
    if (node.type !== "val_definition" && node.type !== "var_definition") return undefined;
    const pattern = node.childForFieldName("pattern");
    return pattern?.type === "identifier" ? pattern : null;
  },
  layout: { optionalSemicolons: true },
  naming,
};
