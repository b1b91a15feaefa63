import type { Language } from "../language.ts";
import { ECMASCRIPT_LAYOUT, ECMASCRIPT_NAMING } from "./ecmascript.ts";

export const javascript: Language = {
  grammar: "javascript",
  extensions: ["js", "mjs", "cjs", "jsx"],
  nodes: {
    comments: ["comment", "html_comment"],
    bodies: ["class_body", "statement_block"],
    lists: ["object"],
    attributes: ["decorator"],
    scopes: ["class", "class_declaration"],
    definitions: [
      "field_definition",
      "function_declaration",
      "generator_function_declaration",
      "method_definition",
      "variable_declarator",
    ],
    wrappers: ["export_statement", "expression_statement", "lexical_declaration", "variable_declaration"],
    preamble: ["import_attribute", "import_clause", "import_specifier", "import_statement", "using_declaration"],
  },
  tests: {
    test:
      /^(?:await\s+)?(?:[\w$]+\.)*[fx]?(?:it|(?:\w*(?:_t|T)|t)est(?![a-z])\w*|describe|suite|context|specify|step|scenario|check|assert\w*|expect)\s*[.(`]|^(?:export\s+)?(?:async\s+)?function\s+test|^@test/i,
    skipped:
      /^(?:await\s+)?(?:x(?:it|test|describe|context|specify)\b|[\w$.]{1,80}\.(?:skip|skipIf|runIf|todo|ignore|fixme|fails|failing)\b)|[{,]\s*(?:skip|ignore|todo)\s*(?::(?!\s*false\b)|[,}])(?![^(){}]{0,400}\}?\s*\)\s*(?:=>|\{\}))(?=[^\]]{0,2000}$)/,
    skipsIf: /^(?:return\s+)?(?:(?:t|ctx|context|test)\.(?:skip|fixme)\(|skip\((?:\)|""))/,
    skips: /^(?:return\s+)?(?:t|this|ctx|context|test)\.(?:skip|fixme)\(\s*(?:""\s*)?\)/,
    only: {
      head:
        /^(?:f(?:it|describe)\s*\(|(?:Deno\.)?(?:it|test|describe|suite|context)(?:\.\w+){0,3}(?:\.only\b|\([^]{0,2000}[{,]\s*only\s*:(?!\s*false\b)))/,
      hint: /\.only\b|\bonly\s*:|\bf(?:it|describe)\s*\(/g,
    },
  },
  layout: ECMASCRIPT_LAYOUT,
  naming: ECMASCRIPT_NAMING,
};
