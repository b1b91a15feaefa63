import type { Language } from "../language.ts";

export const python: Language = {
  grammar: "python",
  extensions: ["py", "pyi"],
  nodes: {
    comments: ["comment"],
    bodies: ["block"],
    attributes: ["decorator"],
    scopes: ["class_definition", "module"],
    definitions: ["assignment", "function_definition"],
    wrappers: ["decorated_definition", "expression_statement"],
    preamble: ["future_import_statement", "import_from_statement", "import_prefix", "import_statement"],
  },
  tests: {
    test: /\bdef\s+test|\bclass\s+(?:Test|[^:]{0,200}Test)|^assert\b|@(?:given|scenario|pytest\.mark)\b/,
    skipped: /@(?:[\w.]{1,80}\.)?(?:skip\w*|xfail|expectedFailure)\b/,
    skips:
      /^(?:(?:pytest\.(?:skip|xfail)|self\.skipTest)\(|raise\s+[\w.]{0,80}SkipTest|pytestmark\b[^]*\.(?:skip|xfail)|__test__\s*=\s*False)/,
  },
  indented: true,
  docstrings(root) {
    const owners = root.descendantsOfType(["class_definition", "function_definition"]);
    return [root, ...owners.map((owner) => owner?.childForFieldName("body"))].flatMap((body) => {
      const first = body?.namedChildren.find((child) => child?.type !== "comment");
      return first?.type === "expression_statement" && first.firstChild?.type === "string" ? [first] : [];
    });
  },
  announces: (_node, start) => /^@(?:typing\.)?overload\b/.test(start),
  namePart: (node) => node.type === "generic_type" ? node.namedChild(0) : undefined,
};
