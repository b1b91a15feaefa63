import { isUnder, nameOf, parentOf } from "../../text/paths.ts";
import type { Language } from "../language.ts";
import { besideFile, type Files, type Import, named, type Naming, unnamed } from "../naming.ts";

const PLATFORM =
  /(?:_(?:aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows|386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm|test))+\.go$|(?<=^|\/)[_.](?=[^/]*$)/g;

function imports(code: string): Import[] {
  return [...code.matchAll(/(?:([\w.]+)[ \t]+)?["`]([^"`]+)["`]/g)].map(([, written, path = ""]) => {
    if (written === "_" || written === ".") return unnamed(written === "_" ? "bare" : "wildcard", [path]);
    const last = nameOf(path.replace(/[/.]v\d+$/, "")).replace(/^go-/, "");
    return named(written && written !== "import" ? written : last, [path]);
  });
}

const isSource = (path: string): boolean => path.endsWith(".go") && !path.endsWith("_test.go");

async function locate([module = "", member]: readonly string[], _from: string, files: Files): Promise<string[]> {
  const found = [];
  for (const path of member === undefined ? files.endingIn("go.mod") : []) {
    const root = /^module\s+"?([^\s"]+)/m.exec(await files.text(path))?.[1];
    if (root && isUnder(module, root)) found.push(...files.in(besideFile(path, `.${module.slice(root.length)}`)));
  }
  return found.filter(isSource);
}

const naming: Naming = {
  statements: ["import_declaration"],
  imports,
  locate,
  neighbours: (from, files) =>
    files.in(parentOf(from)).filter((path) =>
      path !== from && (isSource(from) ? isSource(path) : path.endsWith(".go"))
    ),
  explicitSelf: true,
  binders: { short_var_declaration: "left", var_spec: "name", const_spec: "name", range_clause: "left" },
  setUpFiles: (test, files) => files.in(parentOf(test)).filter((path) => path !== test && path.endsWith("_test.go")),
  builtFor: (path) => path.match(PLATFORM)?.join("") ?? "",
};

export const go: Language = {
  grammar: "go",
  extensions: ["go"],
  nodes: {
    comments: ["comment"],
    bodies: ["block", "field_declaration_list", "statement_list"],
    sequences: ["statement_list"],
    definitions: ["const_spec", "function_declaration", "method_declaration", "type_alias", "type_spec", "var_spec"],
    wrappers: [
      "const_declaration",
      "expression_statement",
      "field_declaration",
      "type_declaration",
      "var_declaration",
      "var_spec_list",
    ],
    preamble: ["import_declaration", "import_spec", "import_spec_list", "package_clause", "package_identifier"],
  },
  tests: {
    test:
      /^func\s+(?:\([^)]*\)\s*)?(?:Test|Fuzz|Example|Benchmark)|^(?:\w+\.Run|[XPF]?(?:It|Specify|Describe|Context))\(|^var _ = \w*Describe\(/,
    skipped: /^(?:var _ = )?[XP](?:It|Specify|Describe|Context)\(/,
    skips: /^(?:(?:[tbfc]\d?|t[bt]|test\w*|[\w.]{1,40}\.(?:T\(\)|[tT])|ginkgo)\.)?Skip(?:f|Now)?\(/,
  },
  fileConditions: /^\/\/go:build .*/gm,
  namePart: (node) => node.type === "generic_type" ? node.namedChild(0) : undefined,
  ownerOf: (definition) => definition.childForFieldName("receiver")?.descendantsOfType("type_identifier")[0]?.text,
  layout: { optionalSemicolons: true },
  naming,
};
