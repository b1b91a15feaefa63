import type { Node } from "web-tree-sitter";
import type { Language } from "../language.ts";
import { type Layout, plainString } from "../layout.ts";
import { besideFile, type Files, type Import, named, type Naming, unnamed } from "../naming.ts";

/** The grammar has no node for a function or a top-level variable: their parts are siblings, and these come first. */
const LEADING = /_(?:signature|builtin|type)$|^type_(?:identifier|arguments)$/;
const CONSTRUCTORS = [
  "constant_constructor_signature",
  "constructor_signature",
  "factory_constructor_signature",
  "redirecting_factory_constructor_signature",
];

function constructorName({ children }: Node): Node | null {
  const parameters = children.findIndex((child) => child?.type === "formal_parameter_list");
  return children[parameters - 1] ?? null;
}

const layout: Layout = {
  spelling: ({ type, from, to }, text) => type === "string_literal" ? plainString(text.slice(from, to)) : undefined,
};

/** A conditional import names a library for each platform. */
function imports(code: string): Import[] {
  const libraries = [...code.replace(/\([^)]*\)/g, "").matchAll(/["']([^"']+)["']/g)].map(([, uri = ""]) => uri);
  const clauses = code.replace(/["'][^"']*["']/g, "");
  const prefix = /\bas\s+([\w$]+)/.exec(clauses)?.[1];
  const shown = /\bshow\s+([\w$]+(?:\s*,\s*[\w$]+)*)/.exec(clauses)?.[1]?.split(/\s*,\s*/);
  return libraries.flatMap((library) => {
    if (prefix !== undefined) return [named(prefix, [library])];
    return shown?.map((name) => named(name, [library, name])) ?? [unnamed("open", [library])];
  });
}

async function locate([uri = "", member]: readonly string[], from: string, files: Files): Promise<string[]> {
  if (member !== undefined) return [];
  const [, name, inside] = /^package:(\w+)\/(.+)/.exec(uri) ?? [];
  if (name === undefined) return [besideFile(from, uri)].filter((path) => files.has(path));
  for (const manifest of files.endingIn("pubspec.yaml")) {
    const path = besideFile(manifest, `lib/${inside}`);
    if (files.has(path) && /^name:\s*["']?(\w+)/m.exec(await files.text(manifest))?.[1] === name) return [path];
  }
  return [];
}

const naming: Naming = {
  statements: ["import_or_export", "part_directive", "part_of_directive"],
  imports,
  locate,
  binders: { initialized_variable_definition: "name" },
};

export const dart: Language = {
  grammar: "dart",
  package: "@lumis-sh/wasm-dart",
  extensions: ["dart"],
  nodes: {
    comments: ["comment", "documentation_comment"],
    bodies: ["block", "class_body", "enum_body", "extension_body"],
    nonItems: ["enum_constant"],
    attributes: ["annotation"],
    scopes: [
      "class_definition",
      "enum_declaration",
      "extension_declaration",
      "extension_type_declaration",
      "mixin_declaration",
    ],
    definitions: [
      ...CONSTRUCTORS,
      "function_signature",
      "getter_signature",
      "initialized_identifier",
      "operator_signature",
      "setter_signature",
      "static_final_declaration",
      "type_alias",
    ],
    wrappers: ["declaration", "initialized_identifier_list", "method_signature", "static_final_declaration_list"],
    preamble: ["import_or_export", "library_name", "part_directive", "part_of_directive"],
  },
  tests: {
    test: /^(?:\w+\.)?(?:test\w{0,40}|\w{1,40}Test|group)\s*[(<]/,
    group: /^(?:\w+\.)?group\(/,
    skipped: /,\s*skip\s*:(?!\s*false\b)/,
    skips: /^(?:@Skip\b|markTestSkipped\()/,
    only: { head: /,\s*solo\s*:\s*true\b/, hint: /\bsolo\s*:\s*true\b/g },
  },
  fileConditions: /^@(?:TestOn|OnPlatform|Tags)\(.*/gm,
  announces: (node) => LEADING.test(node.type) && node.nextSibling?.type !== ";",
  namePart(node) {
    const child = (type: string): Node | null => node.children.find((found) => found?.type === type) ?? null;
    if (CONSTRUCTORS.includes(node.type)) return constructorName(node);
    switch (node.type) {
      case "initialized_identifier":
      case "mixin_declaration":
      case "static_final_declaration":
        return child("identifier");
      case "operator_signature":
        return child("operator");
      case "type_alias":
        return child("=") ? child("type_identifier") : child("formal_parameter_list")?.previousNamedSibling ?? null;
      default:
        return undefined;
    }
  },
  layout,
  naming,
};
