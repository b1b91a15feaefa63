import { nameOf } from "../../text/paths.ts";
import type { Language } from "../language.ts";
import { locateFile, type Naming, nearestTo, unnamed } from "../naming.ts";
import { go } from "./go.ts";
import { PREPROCESSOR } from "./preprocessor.ts";

const naming: Naming = {
  statements: ["preproc_include"],
  imports(code) {
    const file = /["<]([^">]+)/.exec(code)?.[1];
    return file === undefined ? [] : [unnamed("open", [file])];
  },
  // A header, and the file of the same name that defines what it declares.
  locate(module, from, files) {
    const headers = locateFile(module, from, files);
    const stems = headers.map((header) => nameOf(header).replace(/\.\w+$/, ""));
    const sources = stems.flatMap((stem) =>
      ["c", "cc", "cpp", "cxx"].flatMap((end) => files.endingIn(`${stem}.${end}`))
    );
    return [...headers, ...nearestTo(from, sources)];
  },
  binders: { init_declarator: "declarator" },
  builtFor: (path) => /_(?:linux|windows|win|darwin|mac|posix|unix|android|ios)\.\w+$/.exec(path)?.[0] ?? "",
};

export const cpp: Language = {
  grammar: "cpp",
  extensions: ["c", "h", "cc", "cpp", "cxx", "hh", "hpp", "hxx"],
  nodes: {
    comments: ["comment"],
    unparsed: ["preproc_arg"],
    bodies: ["compound_statement", "declaration_list", "field_declaration_list"],
    lists: ["preproc_else", "preproc_if", "preproc_ifdef"],
    nonItems: ["case_statement"],
    scopes: ["class_specifier", "namespace_definition", "struct_specifier"],
    definitions: [
      "enum_specifier",
      "function_definition",
      "init_declarator",
      "preproc_def",
      "preproc_function_def",
      "type_definition",
    ],
    wrappers: ["declaration", "expression_statement", "field_declaration", "template_declaration"],
    groups: ["linkage_specification", "preproc_elif", "preproc_else", "preproc_if", "preproc_ifdef"],
    preamble: ["import_declaration", "preproc_call", "preproc_include", "using_declaration"],
  },
  tests: {
    test:
      /(?<![a-z])(?:tests?|check|assert|scenario)(?![a-z])|Test(?![a-z])|(?<![A-Z])(?:TEST|CHECK|ASSERT|SCENARIO)(?![A-Z])|\bmain\b/,
    skipped: /\bDISABLED_|^#\s*if\s+0\b/,
    skips: /^(?:GTEST_SKIP|SKIP|TEST_IGNORE\w*)\(/,
  },
  ...PREPROCESSOR,
  // The C files of a Go package carry its build tags.
  fileConditions: go.fileConditions,
  namePart(node) {
    if (node.type === "qualified_identifier") return null;
    return node.type === "reference_declarator" ? node.namedChild(0) : undefined;
  },
  naming,
};
