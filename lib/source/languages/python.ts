import { posix } from "node:path";
import { isUnder, parentOf } from "../../text/paths.ts";
import type { Language } from "../language.ts";
import { type Layout, plainNumber, type Syntax, withBareQuotes } from "../layout.ts";
import { besideFile, type Files, type Import, named, type Naming, nearestTo, unnamed } from "../naming.ts";
import { isTestCode } from "../test_paths.ts";

const PLAIN_DECORATOR = /^@(?:\w+\.)?(?:property|cached_property|\w*method|overload|override|final|setter)\s*$/;

/** The grammar reads one in parentheses as an expression, so its tree cannot be compared. */
function annotation(written: string): string {
  const words = written.match(/"[^"]*"|'[^']*'|\w+|\S/g)?.map((word) => word.replace(/^'|'$/g, '"')) ?? [];
  const bare = words[0] === "(" && words.at(-1) === ")" ? words.slice(1, -1) : words;
  return bare.filter((word, index) => word !== "," || bare[index + 1] !== "]").join(" ");
}

function prefixOf({ from }: Syntax, text: string): string {
  const prefix = /^\w*/.exec(text.slice(from, from + 3))?.[0] ?? "";
  return [...prefix.toLowerCase().replace("u", "")].sort().join("");
}

/** Null for an f-string. */
function valueOf(string: Syntax, text: string): { kind: string; body: string } | null {
  const kind = prefixOf(string, text);
  const body = text.slice(string.children[0]?.to, string.children.at(-1)?.from);
  return /[ft]/.test(kind) ? null : { kind, body: kind.includes("r") ? body : withBareQuotes(body) };
}

function spelling(node: Syntax, text: string): string | undefined {
  const { type, from, to, parent, children } = node;
  if (type === "integer" || type === "float") return `${type} ${plainNumber(text.slice(from, to))}`;
  if (type === "type") return annotation(text.slice(from, to));
  if (type === "string" || type === "concatenated_string") {
    const values = (type === "string" ? [node] : children).map((part) => valueOf(part, text));
    const [first] = values;
    const isOneValue = first && values.every((value) => value?.kind === first.kind);
    return isOneValue ? `${first.kind}"${values.map((value) => value?.body).join("")}` : undefined;
  }
  if (type === "(" || type === ")") {
    const isBare = parent?.type === "import_from_statement" || parent?.type === "with_clause";
    return isBare ? "" : undefined;
  }
  if (type === "argument_list" && parent?.type === "class_definition" && to - from === 2) return "";
  // `{x = }` prints its own text.
  if (type === "format_specifier" || (type === "interpolation" && children.some((child) => child.type === "="))) {
    return text.slice(from, to);
  }
  if (type === "string_end") return '"';
  if (type !== "string_start" && type !== "string_content") return undefined;
  const kind = prefixOf(parent ?? node, text);
  if (type === "string_start") return `${kind}"`;
  return kind.includes("r") ? text.slice(from, to) : withBareQuotes(text.slice(from, to));
}

const layout: Layout = {
  optionalSemicolons: true,
  sameTypes: { tuple: "tuple", expression_list: "tuple", pattern_list: "targets", tuple_pattern: "targets" },
  spelling,
  isHelpText(docstring) {
    const decorated = docstring.parent?.parent?.parent;
    if (decorated?.type !== "decorated_definition") return false;
    return decorated.namedChildren.some((child) => child?.type === "decorator" && !PLAIN_DECORATOR.test(child.text));
  },
};

/** The dots of a relative import are its first part. */
function partsOf(module: string): string[] {
  const [, dots = "", rest = ""] = /^(\.*)(.*)/.exec(module) ?? [];
  return [dots, ...rest.split(".")].filter((part) => part !== "");
}

function imports(code: string): Import[] {
  if (code.startsWith("pytest_plugins")) {
    return [...code.matchAll(/["']([\w.]+)["']/g)].map(([, module = ""]) => unnamed("bare", partsOf(module)));
  }
  const [, from, list = ""] = /^(?:from\s*([\w.]+)\s+)?import\b([^]*)/.exec(code.replaceAll("\\\n", " ")) ?? [];
  return list.replace(/[()]/g, "").split(",").map((entry) => entry.trim().split(/\s+as\s+/)).flatMap(
    ([name, alias]) => {
      if (!name) return [];
      if (from === undefined) {
        const [first = name] = name.split(".");
        return [alias ? named(alias, partsOf(name)) : named(first, [first])];
      }
      return [name === "*" ? unnamed("wildcard", partsOf(from)) : named(alias ?? name, [...partsOf(from), name])];
    },
  );
}

function locate([first = "", ...rest]: readonly string[], from: string, files: Files): string[] {
  if (first.startsWith(".")) {
    const stem = besideFile(from, ["./", "../".repeat(first.length - 1), ...rest].join("/")).replace(/\/$/, "");
    const paths = [...rest.length > 0 ? [`${stem}.py`] : [], posix.join(stem, "__init__.py")];
    return paths.filter((path) => files.has(path));
  }
  const stem = [first, ...rest].join("/");
  // A module inside a package is not found by its own name alone.
  const isImportable = (tail: string) => (path: string): boolean =>
    !files.has(`${path.slice(0, -tail.length)}__init__.py`);
  const tails = [`${stem}.py`, `${stem}/__init__.py`];
  return nearestTo(from, tails.flatMap((tail) => files.endingIn(tail).filter(isImportable(tail))));
}

const naming: Naming = {
  statements: ["import_statement", "import_from_statement", "assignment"],
  imports,
  locate,
  explicitSelf: true,
  script: true,
  injectsParameters: true,
  binders: { assignment: "left", for_statement: "left" },
  setUpFiles: (test, files) =>
    [...files.endingIn("conftest.py"), ...files.endingIn("__init__.py").filter(isTestCode)].filter((path) =>
      path !== test && isUnder(test, parentOf(path))
    ),
};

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
    skipsIf: /^(?:\w+ = )?(?:pytest\.)?importorskip\(|^(?:skip|xfail)\((?:\)|f?""|reason=)/,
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
  layout,
  naming,
};
