import type { Language } from "../language.ts";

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
    skips: /^(?:skip|pending|omit)\b(?![^]*\s(?:if|unless)\s)/,
  },
  // Sorbet's signature of the method below.
  announces: (_node, start) => /^sig(?: do| ?\{)/.test(start),
};
