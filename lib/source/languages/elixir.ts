// To this grammar nearly everything is a call, so a definition is told by the name that it calls.

import type { Node } from "web-tree-sitter";
import { isUnder, parentOf } from "../../text/paths.ts";
import type { Language } from "../language.ts";
import type { Layout, Syntax } from "../layout.ts";
import { type Files, type Import, named, type Naming, unnamed } from "../naming.ts";

const MODULE = /^def(?:module|protocol|impl)$/;
const FUNCTION = /^def(?:p|macrop?|guardp?|delegate|np?)?$/;
/** The attributes that speak of the definition below them. */
const ANNOUNCING = /^(?:doc|typedoc|spec|impl|tag|deprecated)$/;
const NO_CONSTANT = /^(?:moduledoc|behaviour|moduletag|describetag|typep?|opaque|(?:macro)?callback)$/;

const argumentOf = (call: Node | null | undefined): Node | null =>
  call?.namedChildren.find((child) => child?.type === "arguments")?.firstNamedChild ?? null;

function calleeOf(node: Node | null): string {
  const target = node?.type === "call" ? node.childForFieldName("target") : null;
  return target?.type === "identifier" ? target.text : "";
}

/** The `name value` of `@name value`. */
const settingOf = (node: Node | null): Node | null =>
  node?.type === "unary_operator" && node.firstChild?.type === "@" ? node.childForFieldName("operand") : null;

const attributeOf = (node: Node | null): string => calleeOf(settingOf(node));

function functionName(node: Node | null): Node | null {
  if (!FUNCTION.test(calleeOf(node))) return null;
  let head = argumentOf(node);
  if (head?.childForFieldName("operator")?.type === "when") head = head.childForFieldName("left");
  const name = head?.childForFieldName("target") ?? head?.childForFieldName("operator") ?? head;
  return name ?? null;
}

/** Whether the nearest code on one side is another clause of the same function. */
function hasClause(node: Node, side: "previousNamedSibling" | "nextNamedSibling"): boolean {
  const name = functionName(node)?.text;
  if (name === undefined) return false;
  let other = node[side];
  while (other?.type === "comment") other = other[side];
  return functionName(other)?.text === name;
}

/** The text of a `@doc` or `@moduledoc`. One of several lines is taken with its quotes, as it may be in pieces. */
function docOf(attribute: Node | null): Node | null {
  if (!/^(?:module|type)?doc$/.test(attributeOf(attribute))) return null;
  const literal = argumentOf(settingOf(attribute));
  if (literal?.type !== "string" && literal?.type !== "sigil") return null;
  const pieces = literal.namedChildren.filter((child) => child?.type === "quoted_content");
  return pieces.length === 1 && !literal.text.includes("\n") ? pieces[0] ?? null : literal;
}

/** Whether it is a `@doc` or the like, and runs no code. */
function isProse({ type, from, to }: Syntax, text: string): boolean {
  if (type !== "unary_operator") return false;
  const written = text.slice(from, to);
  return /^@(?:module|type)?doc[\s(]+(?:~S|(?:~s|")(?![^]*#\{))/.test(written);
}

const layout: Layout = {
  optionalSemicolons: true,
  spelling(node, text) {
    const { type, parent, from, to } = node;
    if (type === "integer" || type === "float") return text.slice(from, to).replaceAll("_", "").toLowerCase();
    if (type === "(" || type === ")") {
      return parent?.type === "arguments" && parent.children.length > 2 ? "" : undefined;
    }
    return isProse(node, text) ? "" : undefined;
  },
  isWrapping: ({ type }) => type === "block",
};

/** A module's name is one part of a path, as it is in its definition. */
function imports(code: string): Import[] {
  const [, keyword, module, several] = /^(alias|import|use)[\s(]+([A-Z][\w.]*)(?:\{([^}]*)\})?/.exec(code) ?? [];
  if (module === undefined) return [];
  const modules = several?.match(/[\w.]+/g)?.map((name) => module + name) ?? [module];
  const alias = /\bas:\s*(\w+)/.exec(code)?.[1];
  return modules.map((name) =>
    keyword === "alias" ? named(alias ?? name.split(".").at(-1) ?? "", [name]) : unnamed("wildcard", [name])
  );
}

const snakeCase = (name: string): string =>
  name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, "_").toLowerCase();

/** A file is named after the last part of its module's name, or of the module around that. */
async function locate(module: readonly string[], _from: string, files: Files): Promise<string[]> {
  if (!module.every((part) => /^[A-Z]/.test(part))) return [];
  for (const parts = module.join(".").split("."); parts.length > 0; parts.pop()) {
    const found = [];
    for (const path of files.endingIn(`${snakeCase(parts.at(-1) ?? "")}.ex`)) {
      const defined = (await files.text(path)).match(/(?<=\bdef(?:module|protocol) )[\w.]+/g);
      if (defined?.includes(parts.join("."))) found.push(path);
    }
    if (found.length > 0) return found;
  }
  return [];
}

const naming: Naming = {
  statements: ["call"],
  imports,
  locate,
  definesFullNames: true,
  fullPaths: true,
  setUpFiles: (test, files) => files.endingIn("test_helper.exs").filter((path) => isUnder(test, parentOf(path))),
};

export const elixir: Language = {
  grammar: "elixir",
  package: "tree-sitter-elixir",
  extensions: ["ex", "exs"],
  nodes: {
    comments: ["comment"],
    bodies: ["after_block", "body", "catch_block", "do_block", "else_block", "rescue_block"],
    definitions: ["call", "unary_operator"],
    groups: ["call"],
  },
  tests: {
    test: /^\s*(?:test|property|describe|doctest)[ (](?!\s*=)|^defmodule\s+[\w.]{1,200}Test\b/m,
    group: /^(?:describe|defmodule)\b/,
    skipped: /@tag\b[^\n]{0,200}(?::skip\b|\bskip:(?!\s*false\b))|^\s*test ""\s*$(?![^])/m,
    skips: /^@(?:module|describe)tag\b[^]*(?::skip\b|\bskip:(?!\s*false\b))/,
  },
  docstrings: (root) => root.descendantsOfType("unary_operator").flatMap((node) => docOf(node) ?? []),
  // An earlier clause decides what reaches a later one, so the clauses of a function are one item.
  announces: (node) => ANNOUNCING.test(attributeOf(node)) || hasClause(node, "nextNamedSibling"),
  isScope: (node) => MODULE.test(calleeOf(node)),
  isItem(node) {
    // A docstring documents the item around it: the definition for `@doc`, and the module for `@moduledoc`.
    if (node.type === "string" || node.type === "sigil") {
      return docOf(node.parent?.parent?.parent ?? null) ? true : undefined;
    }
    return attributeOf(node) === "moduledoc" || /^(?:alias|import|require|use)$/.test(calleeOf(node))
      ? false
      : undefined;
  },
  namePart(node) {
    const attribute = attributeOf(node);
    if (attribute !== "") {
      if (ANNOUNCING.test(attribute) || NO_CONSTANT.test(attribute)) return null;
      return settingOf(node)?.childForFieldName("target");
    }
    if (MODULE.test(calleeOf(node))) return argumentOf(node);
    return hasClause(node, "previousNamedSibling") ? null : functionName(node);
  },
  layout,
  naming,
};
