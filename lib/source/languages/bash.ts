import type { Language } from "../language.ts";

export const bash: Language = {
  grammar: "bash",
  extensions: ["sh", "bash"],
  nodes: {
    comments: ["comment"],
    bodies: ["compound_statement", "do_group"],
    nonItems: ["case_statement"],
    tails: ["heredoc_body"],
    definitions: ["function_definition", "variable_assignment"],
    wrappers: ["declaration_command"],
  },
  tests: { test: /^/, skips: /^(?:skip|startSkipping)\b/ },
};
