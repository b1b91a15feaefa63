import { posix } from "node:path";
import { extensionOf, parentOf } from "../../text/paths.ts";
import type { Language } from "../language.ts";
import type { Layout } from "../layout.ts";
import { type Files, named, type Naming, unnamed } from "../naming.ts";

const layout: Layout = {
  optionalSemicolons: true,
  // To this grammar, `(a)` is a tuple. One with a label has two named children.
  isWrapping: ({ type }) => type === "tuple_expression",
};

/** The directory of a package's target. All of its files see one another. */
const TARGET = /^(?:.*?\/)??(?:Sources|Tests)\/[^/]+/;

const sourcesIn = (directory: string, files: Files): string[] =>
  (TARGET.test(directory) ? files.under(directory) : files.in(directory)).filter((path) =>
    extensionOf(path) === "swift"
  );

const naming: Naming = {
  statements: ["import_declaration"],
  imports(code) {
    const [, kind, dotted] = /\bimport\s+(?:(\w+)\s+)?([\w.]+)/.exec(code) ?? [];
    if (dotted === undefined) return [];
    const path = dotted.split(".");
    return [kind ? named(path.at(-1) ?? "", path) : unnamed("open", path)];
  },
  locate([target = "", member], from, files) {
    if (member !== undefined) return [];
    const manifests = files.endingIn("Package.swift");
    const ofTarget = manifests.flatMap((path) => sourcesIn(posix.join(parentOf(path), "Sources", target), files));
    return ofTarget.filter((path) => path !== from);
  },
  neighbours: (from, files) =>
    sourcesIn(TARGET.exec(parentOf(from))?.[0] ?? parentOf(from), files).filter((path) => path !== from),
  typesNameFiles: true,
  binders: { property_declaration: "name" },
};

export const swift: Language = {
  grammar: "swift",
  package: "@cursorless/tree-sitter-wasms/out",
  extensions: ["swift"],
  nodes: {
    comments: ["comment", "multiline_comment"],
    bodies: ["class_body", "enum_class_body", "function_body", "protocol_body", "statements"],
    // The raw value of a case may follow from those before it.
    nonItems: ["enum_entry"],
    sequences: ["statements"],
    scopes: ["class_declaration", "protocol_declaration"],
    definitions: [
      "deinit_declaration",
      "function_declaration",
      "init_declaration",
      "pattern",
      "protocol_function_declaration",
      "subscript_declaration",
      "typealias_declaration",
    ],
    wrappers: ["property_declaration", "protocol_property_declaration"],
    preamble: ["directive", "import_declaration"],
  },
  tests: {
    test:
      /@(?:Testing\.)?(?:Test|Suite)\b|\bfunc\s+test|\b(?:class|struct|extension)\s[^{]{0,200}(?:Test|Spec)|^[xf]?(?:it|describe|context)\(/,
    group: /@(?:Testing\.)?Suite\b|^[^{(]{0,300}\b(?:struct|extension)\s|^[xf]?(?:describe|context)\(/,
    skipped: /[(,]\s*\.(?:disabled|enabled)\b|^(?:x(?:it|describe|context)|pending)\(|^(?:file)?private\s+func\s+test/,
    skips: /^(?:throw\s+XCTSkip|try\s+XCTSkip(?:If|Unless)|XCTExpectFailure)\(/,
    only: { head: /^f(?:it|describe|context)\(/, hint: /\bf(?:it|describe|context)\(/g },
  },
  // The grammar does not nest what an `#if` holds, so each one is a condition on the whole file.
  fileConditions: /(?<=^[ \t]{0,200})#(?:if|elseif|else)\b.*/gm,
  namePart(node) {
    switch (node.type) {
      // The grammar calls the type that they give a name too.
      case "function_declaration":
      case "protocol_function_declaration":
      case "typealias_declaration":
        return node.childForFieldName("name");
      case "pattern":
        return node.childForFieldName("bound_identifier");
      case "deinit_declaration":
      case "subscript_declaration":
        return node.children.find((child) => child?.type === "deinit" || child?.type === "subscript") ?? null;
      case "user_type":
        return node.namedChild(1)?.type === "type_arguments" ? node.firstNamedChild : null;
      default:
        return undefined;
    }
  },
  layout,
  naming,
};
