import type { Language } from "../language.ts";
import { type Layout, plainString } from "../layout.ts";
import { locateFile, type Naming, unnamed } from "../naming.ts";

const layout: Layout = {
  optionalSemicolons: true,
  spelling: ({ type, from, to }, text) => type === "string" ? plainString(text.slice(from, to)) : undefined,
};

const naming: Naming = {
  statements: ["call"],
  imports(code) {
    const [, relative, file] = /^require(_relative)?[\s(]+["']([^"']+?)(?:\.rb)?["']/.exec(code) ?? [];
    return file === undefined ? [] : [unnamed("open", [`${relative ? "./" : ""}${file}.rb`])];
  },
  locate: locateFile,
  typesNameFiles: true,
  script: true,
};

export const ruby: Language = {
  grammar: "ruby",
  extensions: ["rb", "rake"],
  nodes: {
    comments: ["comment"],
    bodies: ["block", "block_body", "body_statement"],
    lists: ["then"],
    tails: ["heredoc_body"],
    scopes: ["class", "module"],
    definitions: ["assignment", "method", "singleton_method"],
    groups: ["singleton_class"],
  },
  tests: {
    test:
      /^(?:def\s+test|(?:RSpec\.)?[xf]?(?:it|test|specify|example|scenario|should|describe|context|feature)\b|class\s[^\n]{0,200}Test)/,
    skipped:
      /^(?:RSpec\.)?x(?:it|specify|example|scenario|describe|context)\b|,\s*(?::(?:skip|pending)\b|(?:skip|pending):(?!\s*false))|^(?:it|specify)\s*""\s*$/,
    skipsIf: /^(?:skip|pending|omit)(?:_if|_unless)?\b(?! *[=.<+[])/,
    skips: /^(?:skip|pending|omit)\b(?![^]*\s(?:if|unless)\s)/,
    only: {
      head: /^(?:RSpec\.)?(?:f(?:it|describe|context|specify|example)\b|[^\n]{0,300},\s*(?::focus\b|focus:\s*true))/,
      hint: /\bf(?:it|describe|context|specify|example|ocus)\b/g,
    },
  },
  // Sorbet's signature of the method below.
  announces: (_node, start) => /^sig(?: do| ?\{)/.test(start),
  layout,
  naming,
};
