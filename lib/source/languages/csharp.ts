import type { Language } from "../language.ts";
import { named, type Naming, nearestTo, unnamed } from "../naming.ts";
import { PREPROCESSOR } from "./preprocessor.ts";

const naming: Naming = {
  statements: ["using_directive"],
  imports(code) {
    const [, alias, written = ""] = /using\s+(?:static\s+)?(?:(\w+)\s*=\s*)?([\w.]+)/.exec(code) ?? [];
    return [alias ? named(alias, written.split(".")) : unnamed("open", written.split("."))];
  },
  locate: (module, from, files) => nearestTo(from, files.endingIn(`${module.at(-1)}.cs`)),
  typesNameFiles: true,
  // A partial class.
  otherFilesOf: (type, from, files) =>
    files.namedAfter(type.split(".").at(-1) ?? "").filter((other) => other !== from && other.endsWith(".cs")),
  binders: { variable_declarator: "name", foreach_statement: "left" },
};

export const csharp: Language = {
  grammar: "c-sharp",
  extensions: ["cs"],
  nodes: {
    comments: ["comment"],
    unparsed: ["preproc_arg"],
    bodies: ["block", "declaration_list"],
    lists: ["preproc_else", "preproc_if"],
    scopes: [
      "class_declaration",
      "enum_declaration",
      "interface_declaration",
      "namespace_declaration",
      "record_declaration",
      "struct_declaration",
    ],
    definitions: ["constructor_declaration", "method_declaration", "property_declaration", "variable_declarator"],
    wrappers: ["expression_statement", "field_declaration", "variable_declaration"],
    groups: ["preproc_elif", "preproc_else", "preproc_if"],
    preamble: ["file_scoped_namespace_declaration", "using_directive", "using_statement"],
  },
  tests: {
    test: /[[,]\s*[\w.]{0,80}(?:Test|Fact|Theory|Property)/,
    skipped: /[[,]\s*(?:[\w.]{1,80}\.)?(?:Ignore|Explicit)\b|\b(?:Skip|Ignore)\s*=/,
    skips: /^Assert\.(?:Ignore|Inconclusive|Skip)\(/,
  },
  ...PREPROCESSOR,
  naming,
};
