import type { Language } from "../language.ts";
import { type Layout, plainString } from "../layout.ts";
import { locateFile, type Naming, unnamed } from "../naming.ts";

const layout: Layout = {
  optionalSemicolons: true,
  spelling: ({ type, from, to }, text) =>
    /^(?:raw_)?string$/.test(type) ? plainString(text.slice(from, to)) : undefined,
};

const naming: Naming = {
  statements: ["command"],
  imports(code) {
    // What a variable or a command puts before the path is unknown.
    const file = /^(?:source|\.)\s/.test(code) && /([\w.-][\w./-]*)["']?\s*$/.exec(code.replace(/\$\w+/g, ""))?.[1];
    return file ? [unnamed("wildcard", [file.replace(/^(?:\.{1,2}\/)+/, "")])] : [];
  },
  locate: locateFile,
  script: true,
};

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
  layout,
  naming,
};
