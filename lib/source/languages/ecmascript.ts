// What JavaScript and TypeScript share: their layout, and their modules.

import { posix } from "node:path";
import { parseJson } from "../../text/json.ts";
import { parentOf } from "../../text/paths.ts";
import { type Layout, plainNumber, type Syntax, withBareQuotes } from "../layout.ts";
import { besideFile, type Files, type Import, named, type Naming, nearestTo, unnamed } from "../naming.ts";

/** The one name of `(x) =>`, which may be written without parentheses. */
function loneParameter({ type, parent, from, to }: Syntax, text: string): string | undefined {
  if (type !== "formal_parameters" || parent?.type !== "arrow_function") return undefined;
  return /^\(\s*([\w$]+)[\s,]*\)$/.exec(text.slice(from, to))?.[1];
}

function spelling(node: Syntax, text: string): string | undefined {
  const { type, from, to, parent } = node;
  switch (type) {
    case "string": {
      const body = withBareQuotes(text.slice(from + 1, to - 1));
      return node.field === "key" && /^[a-z_$][\w$]*$/i.test(body) ? body : `"${body}`;
    }
    case "number":
      return plainNumber(text.slice(from, to));
    case "jsx_text":
      return text.slice(from, to).replace(/^\s*\n\s*|\s*\n\s*$/g, "").replace(/\s*\n\s*/g, " ");
    case "empty_statement":
      return parent?.type === "program" || parent?.type === "statement_block" ? "" : undefined;
    case ",":
      return parent?.type === "object_type" || parent?.type === "interface_body" ? "" : undefined;
    case "arguments":
      return parent?.type === "new_expression" && to - from === 2 ? "" : undefined;
    default:
      return loneParameter(node, text);
  }
}

export const ECMASCRIPT_LAYOUT: Layout = {
  optionalSemicolons: true,
  spelling,
  isWrapping: ({ type }) => type === "union_type" || type === "parenthesized_type",
};

/** `{ a, b as c }`, or with `require`, `{ a, b: c }`. */
function listedNames(list: string, module: readonly string[]): Import[] {
  return list.split(",").flatMap((entry) => {
    const [name, alias] = entry.trim().replace(/^type\s+/, "").split(/\s+as\s+|\s*:\s*/);
    if (!name || (module.length === 0 && !alias)) return [];
    return [named(alias ?? name, module.length === 0 ? [".self", name] : [...module, name])];
  });
}

const STATIC =
  /^(?:import|export)\b\s*(?:type\s+(?!from))?([\w$\s,*]*)(?:\{([^}]*)\}\s*)?(?:from\s*)?(?:["']([^"']+)["']|;?$)/;
const REQUIRED =
  /^(?:const|let|var|import)\s+(?:([\w$]+)|\{([^}]*)\})\s*=\s*(?:require|await\s+import)\(\s*["']([^"']+)["']\s*\)((?:\.\w+)*);?$/;

function imports(code: string): Import[] {
  const [, whole, members, required, tail = ""] = REQUIRED.exec(code) ?? [];
  if (required !== undefined) {
    const path = [required, ...tail.split(".").slice(1)];
    return whole ? [named(whole, path)] : listedNames(members ?? "", path);
  }
  const [, written = "", list, module] = STATIC.exec(code) ?? [];
  if (module === undefined) return list !== undefined && written.trim() === "" ? listedNames(list, []) : [];
  const clause = written.replace(/\bfrom\s*$/, "").trim();
  if (clause === "" && list === undefined) return [unnamed("bare", [module])];
  // It passes names on, and binds none here.
  if (clause === "*") return [unnamed("open", [module])];
  const namespace = /\*\s*as\s+([\w$]+)/.exec(clause)?.[1];
  const main = /^[\w$]+/.exec(clause)?.[0];
  return [
    ...namespace ? [named(namespace, [module])] : [],
    ...main ? [named(main, [module, "default"])] : [],
    ...listedNames(list ?? "", [module]),
  ];
}

const ENDINGS = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".d.ts"];

/** TypeScript names a file by what it compiles to. */
function spellingsOf(path: string): string[] {
  const stem = path.replace(/\.[cm]?jsx?$/, "");
  return [
    path,
    ...ENDINGS.map((ending) => stem + ending),
    ...ENDINGS.map((ending) => posix.join(path, `index${ending}`)),
  ];
}

async function packageRoot(name: string, files: Files): Promise<string | null> {
  const declares = new RegExp(`"name"\\s*:\\s*"${name.replace(/[^\w@/-]/g, ".")}"`);
  for (const path of files.endingIn("package.json")) if (declares.test(await files.text(path))) return parentOf(path);
  return null;
}

const fieldsOf = (value: unknown): Map<string, unknown> =>
  new Map(typeof value === "object" && value !== null ? Object.entries(value) : []);

/** An export is a path, or a table of conditions that each lead to one. */
const pathsIn = (value: unknown): string[] =>
  typeof value === "string" ? [value] : [...fieldsOf(value).values()].flatMap(pathsIn);

/** The files that a package.json names for the package itself, or for a path inside it. */
function entryPoints(text: string, inner: string): string[] {
  const parsed = parseJson(text);
  const manifest = fieldsOf("value" in parsed ? parsed.value : null);
  const exported = fieldsOf(manifest.get("exports"));
  if (inner !== "") return pathsIn(exported.get(`./${inner}`));
  const own = exported.get(".") ?? manifest.get("exports");
  return [own, manifest.get("source"), manifest.get("module"), manifest.get("main")].flatMap(pathsIn);
}

async function locate([module = "", member]: readonly string[], from: string, files: Files): Promise<string[]> {
  if (member !== undefined) return [];
  if (module === ".self") return [from];
  const first = (paths: readonly string[]): string[] => paths.filter((path) => files.has(path)).slice(0, 1);
  if (module.startsWith(".")) return first(spellingsOf(besideFile(from, module)));
  const aliased = /^(?:[@~#$]|src)\/(.+)/.exec(module)?.[1];
  if (aliased) return nearestTo(from, spellingsOf(aliased).flatMap((tail) => files.endingIn(tail)));
  const [, name = "", inner = ""] = /^((?:@[^/]+\/)?[^/]+)\/?(.*)/.exec(module) ?? [];
  const root = await packageRoot(name, files);
  if (root === null) return [];
  // The usual places come first, since a manifest often names what the source compiles to.
  const usual = first(["src", "lib", "."].flatMap((dir) => spellingsOf(posix.join(root, dir, inner))));
  if (usual.length > 0) return usual;
  const entries = entryPoints(await files.text(posix.join(root, "package.json")), inner);
  const sources = entries.flatMap((entry) => [entry.replace(/^(?:\.\/)?(?:dist|build|out|lib)\//, "src/"), entry]);
  return first(sources.flatMap((entry) => spellingsOf(posix.join(root, entry))));
}

export const ECMASCRIPT_NAMING: Naming = {
  builtIn: /^(?:Array|Boolean|Date|Error|JSON|Map|Math|Number|Object|Promise|Set|String|console)\b/,
  statements: ["import_statement", "export_statement", "lexical_declaration", "variable_declaration"],
  imports,
  locate,
  explicitSelf: true,
  script: true,
  binders: { variable_declarator: "name", for_in_statement: "left", arrow_function: "parameter" },
  builtFor: (path) => /\.(ios|android|native|web|d)\.\w+$/.exec(path)?.[1] ?? "",
};
