import { posix } from "node:path";
import { nameOf, parentOf } from "../../text/paths.ts";
import type { Language } from "../language.ts";
import type { Layout } from "../layout.ts";
import { besideFile, type Files, type Import, named, type Naming, unnamed } from "../naming.ts";

const layout: Layout = {
  doctestFences: true,
  spelling: ({ type, from }, text) =>
    type === "attribute_item" && text.startsWith("#[sage::test", from) ? "" : undefined,
  // Braces around the one expression of a closure or a match arm.
  isWrapping: ({ type, parent, children }) =>
    type === "block" && /^(?:match_arm|closure_expression)$/.test(parent?.type ?? "") &&
    !/statement|declaration|item/.test(children[1]?.type ?? ""),
};

function imports(code: string): Import[] {
  const found: Import[] = [];
  const prefixes: string[][] = [[]];
  const list = code.replace(/^[^]*?\buse\b/, "");
  for (const [, written = "", alias, end] of list.matchAll(/\s*([\w:*#]*)(?:\s+as\s+(\w+))?\s*([{},;])/g)) {
    const path = [...prefixes.at(-1) ?? [], ...written.split("::").filter((part) => part !== "")];
    if (end === "{") prefixes.push(path);
    else if (path.at(-1) === "*") found.push(unnamed("wildcard", path.slice(0, -1)));
    else if (written === "self") found.push(named(alias ?? path.at(-2) ?? "", path.slice(0, -1)));
    else if (written !== "") found.push(named(alias ?? path.at(-1) ?? "", path));
    if (end === "}") prefixes.pop();
  }
  return found;
}

const ROOT_FILES = ["lib.rs", "main.rs", "mod.rs"];

/** The directory that a file's own modules lie in. */
const homeOf = (path: string): string => ROOT_FILES.includes(nameOf(path)) ? parentOf(path) : path.slice(0, -3);

async function cratesNamed(name: string, files: Files): Promise<string[]> {
  const found = [];
  for (const path of files.endingIn("Cargo.toml")) {
    const declared = /^name\s*=\s*"([^"]+)"/m.exec(await files.text(path))?.[1];
    if (declared?.replaceAll("-", "_") === name) found.push(besideFile(path, "src"));
  }
  return found;
}

async function startsOf(first: string, from: string, files: Files): Promise<string[]> {
  if (first === "self") return [homeOf(from)];
  // Inside `mod tests`, `super` is the file itself.
  if (first === "super") return [parentOf(homeOf(from)), homeOf(from)];
  if (first !== "crate") {
    return [posix.join(homeOf(from), first), besideFile(from, first), ...await cratesNamed(first, files)];
  }
  let root = parentOf(from);
  while (root !== "" && !files.has(`${root}/lib.rs`) && !files.has(`${root}/main.rs`)) root = parentOf(root);
  return [root];
}

async function locate([first = "", ...rest]: readonly string[], from: string, files: Files): Promise<string[]> {
  const steps = rest.map((part) => part === "super" ? ".." : part);
  const homes = (await startsOf(first, from, files)).map((start) => posix.join(start, ...steps));
  const paths = homes.flatMap((home) => [`${home}.rs`, ...ROOT_FILES.map((name) => posix.join(home, name))]);
  return [...new Set(paths)].filter((path) => files.has(path));
}

/** The `cfg` attributes on each `mod` line between a file and its crate's root. */
async function builtIf(path: string, files: Files): Promise<string> {
  const home = homeOf(path);
  const above = parentOf(home);
  const parents = [`${above}.rs`, ...ROOT_FILES.map((name) => posix.join(above, name))].filter((one) => files.has(one));
  if (/(?:^|\/)(?:lib|main)\.rs$/.test(path) || parents.length === 0) return "";
  const line = new RegExp(
    String.raw`((?:#\[[^\]]*\]\s*){0,9})(?:pub\S*\s+)?mod\s+(?:r#)?${nameOf(home).replace(/\W/g, ".")}\s*;`,
  );
  for (const parent of parents) {
    const attributes = line.exec((await files.text(parent)).replace(/\/\/.*|\/\*[^]*?(?:\*\/|$)/g, ""))?.[1];
    if (attributes === undefined) continue;
    return (attributes.match(/#\[(?:cfg|path)[^\]]*\]/g) ?? []).join("").replace(/\s/g, "") +
      await builtIf(parent, files);
  }
  return "no `mod` line";
}

const naming: Naming = {
  statements: ["use_declaration"],
  imports,
  locate,
  builtIf,
  inStrings: /\{(\w+)[:}]/g,
  fullPaths: true,
  explicitSelf: true,
  binders: { let_declaration: "pattern", for_expression: "pattern" },
};

export const rust: Language = {
  grammar: "rust",
  extensions: ["rs"],
  nodes: {
    comments: ["block_comment", "line_comment"],
    bodies: ["block", "declaration_list", "field_declaration_list"],
    lists: ["match_block"],
    attributes: ["attribute_item"],
    scopes: ["impl_item", "mod_item", "trait_item"],
    definitions: [
      "const_item",
      "enum_item",
      "function_item",
      "macro_definition",
      "static_item",
      "struct_item",
      "type_item",
      "union_item",
    ],
    wrappers: ["expression_statement", "field_declaration"],
    preamble: [
      "extern_crate_declaration",
      "inner_attribute_item",
      "use_as_clause",
      "use_bounds",
      "use_declaration",
      "use_list",
      "use_wildcard",
    ],
  },
  tests: {
    test:
      /#\[\s*(?!sage::|cfg)[\w:]{0,80}(?:test|quickcheck)|#\[\s*cfg\(test\)\]\s*(?:pub\s+)?mod\b|^\w{0,40}(?:test|quickcheck)\w{0,40}!/,
    skipped: /#\[\s*(?:ignore\b|cfg_attr\([^\]]{0,400},\s*ignore\b|cfg\(\s*(?:any\(\s*\)|false|FALSE)\s*\))/,
    group: /^#\[cfg\(test\)\]/,
  },
  fileConditions: /^#!\[cfg\((?!test\)).*/gm,
  attributeConditions: /#\[cfg\((?!test\))[^\]]*\]/g,
  namePart(node) {
    if (node.type === "impl_item") return node.childForFieldName("type");
    return node.type === "generic_type" ? node.namedChild(0) : undefined;
  },
  testAttributes(root, code) {
    if (!code.includes("sage::test")) return [];
    return root.descendantsOfType("attribute_item").flatMap((node) => {
      const written = /^#\[\s*sage::test\b\s*\(?([^)\]]*)/.exec(node?.text ?? "")?.[1];
      return node && written !== undefined ? [{ id: written.replace(/\s/g, ""), offset: node.startIndex }] : [];
    });
  },
  statusWithin(around) {
    const modules = around.filter(({ type }) => type === "mod_item").map((node) =>
      node.childForFieldName("name")?.text
    );
    if (modules.includes("todo")) return "todo";
    return modules.includes("not_applicable") ? "not_applicable" : "ordinary";
  },
  explanationIn: (text) => (text.match(/(?<=\/\/ ).*/g) ?? []).join(" "),
  layout,
  naming,
};
