// The names that a file's code uses, and which of them it writes to.

import type { Syntax } from "../layout.ts";
import { SELF } from "../naming.ts";
import type { Extent } from "../outline.ts";
import type { Source } from "../syntax/items.ts";
import { dottedName, type Use } from "../use.ts";
import { type Local, localsOf } from "./locals.ts";
import { closest, eachNode } from "./plain_tree.ts";

export interface Occurrence extends Extent {
  readonly use: Use;
  readonly leaf: Syntax;
  /** The local declarations that its first name may mean. */
  readonly locals: readonly Local[];
}

const NAME_TYPE =
  /identifier|^(?:name|word|constant|alias|this|self|super|crate|base)$|variable|(?:this|self|super)_expr/;
const NAME = /^[@$]{0,2}[\p{L}_$][\p{L}\p{N}_$]{0,200}[?!]?$/u;
const DOTS = new Set([".", "?.", "&.", "::", "->", "?->", "\\"]);
/** After no dot, these are keys and labels. */
const LABEL = /^(?:property|field|statement)_identifier$/;
const DECLARES = /definition|declaration|declarator|_item$|_spec$|keyword_argument|parameter|^method$|^class$/;

function leavesOf(tree: Syntax, { code, language }: Source): Syntax[] {
  const leaves: Syntax[] = [];
  const quoted: Syntax[] = [];
  const inStrings = language.naming?.inStrings;
  eachNode(tree, (node) => {
    for (
      const { 1: word = "", index } of inStrings && /string_literal$/.test(node.type)
        ? code.slice(node.from, node.to).matchAll(inStrings)
        : []
    ) {
      const from = node.from + index + 1;
      quoted.push({ ...node, type: "identifier", field: "", from, to: from + word.length, children: [] });
    }
    if (node.children.length > 0 || node.from === node.to || node.type === "$") return;
    if (!language.nodes.unparsed?.includes(node.type)) return void leaves.push(node);
    // The text of a macro.
    for (const { 0: word, index } of code.slice(node.from, node.to).matchAll(/\w+/g)) {
      leaves.push({
        ...node,
        type: "identifier",
        field: "",
        from: node.from + index,
        to: node.from + index + word.length,
      });
    }
  });
  return quoted.length === 0 ? leaves : [...leaves, ...quoted].sort((a, b) => a.from - b.from);
}

/** In Python a field is an assignment directly in its class. */
const isFieldName = ({ field, parent }: Syntax): boolean =>
  field === "left" && parent?.parent?.parent?.parent?.type === "class_definition";

function isAnnotation(leaf: Syntax): boolean {
  const around = closest(leaf, ({ type }) => /^(?:type|type_annotation)$|statement|call|new_|creation/.test(type));
  return around?.type.startsWith("type") ||
    (leaf.type === "type_identifier" && /parameter/.test(leaf.parent?.type ?? ""));
}

/** In order. */
export function usesOf(tree: Syntax, source: Source): Occurrence[] {
  const leaves = leavesOf(tree, source);
  const locals = localsOf(tree, source);
  const textAt = (index: number): string => {
    const leaf = leaves[index];
    return leaf ? source.code.slice(leaf.from, leaf.to) : "";
  };
  const isName = (index: number): boolean => {
    const type = leaves[index]?.type ?? "";
    // The name of an Elixir module is one token, dots and all.
    return NAME_TYPE.test(type) && NAME.test(type === "alias" ? textAt(index).replaceAll(".", "") : textAt(index));
  };
  const isDot = (index: number): boolean => {
    const parent = leaves[index]?.parent?.type ?? "";
    if (textAt(index) === ":") return parent === "method_index_expression";
    // An arrow may also come before a result or its type, and PHP joins strings with a dot.
    return DOTS.has(textAt(index)) && !/function|lambda|binary|clause|entry|rule|trailing/.test(parent);
  };

  const uses: Occurrence[] = [];
  for (let index = 0; index < leaves.length; index++) {
    const leaf = leaves[index];
    if (!leaf || !isName(index)) continue;
    const head = textAt(index);
    const declared = locals.declaredBy(leaf);
    if (declared) {
      const isInjected = source.language.naming?.injectsParameters && !declared.declaration && !SELF.has(head);
      const use: Use = { kind: "parameter", parts: head.split("."), as: "value" };
      if (isInjected) uses.push({ from: leaf.from, to: leaf.to, use, leaf, locals: [] });
      continue;
    }
    const isMember = isDot(index - 1) && !["::", "\\"].includes(textAt(index - 1));
    const isOwnName = (leaf.field === "name" && DECLARES.test(leaf.parent?.type ?? "")) || isFieldName(leaf);
    if (!isMember && (isOwnName || LABEL.test(leaf.type))) continue;
    const parts = [head];
    if (head === "super" && textAt(index + 1) === "(" && textAt(index + 2) === ")") index += 2;
    for (; isDot(index + 1) && isName(index + 2); index += 2) parts.push(textAt(index + 2));
    uses.push({
      from: leaf.from,
      to: leaves[index]?.to ?? leaf.to,
      use: {
        kind: isMember ? "member" : "name",
        parts: parts.flatMap((part) => part.split(".")),
        as: textAt(index + 1) === "(" ? "call" : isAnnotation(leaf) ? "type" : "value",
        ...leaf.parent?.type === "self_parameter" && { isReceiver: true },
      },
      leaf,
      locals: isMember || SELF.has(head) ? [] : locals.meaning(head, leaf.from),
    });
  }
  return uses;
}

const ASSIGNMENT = /assignment(?!_pattern)|update_expression|(?:inc|dec|delete)_statement/;
const MUTATORS =
  "append|push|add|put|set|update|clear|pop|insert|extend|remove|delete|discard|splice|unshift|shift|store";
const MUTATION = new RegExp(
  String.raw`^((?:[\w$]+(?:\.|->|::))*[\w$]+)(?:\[[^\]]*\])*(?:\.|->)(?:(?:${MUTATORS})\w*\(|register\b)`,
  "i",
);

function isAssigned(leaf: Syntax): boolean {
  for (let node = leaf; node.parent; node = node.parent) {
    const { type, children } = node.parent;
    const isFirst = children.find(({ named }) => named) === node;
    if (ASSIGNMENT.test(type)) return isFirst;
    if (/call|argument|statement|block/.test(type) || !(isFirst || /pattern|_list$/.test(type))) return false;
  }
  return false;
}

/** The name that a use writes to, and the statement that does it. */
export function writeBy({ use, leaf, locals, from }: Occurrence, source: Source) {
  if (locals.length > 0 || use.kind !== "name") return null;
  const assigns = use.as !== "call" && isAssigned(leaf);
  const name = assigns
    ? dottedName(use)
    : MUTATION.exec(source.code.slice(from, from + 200))?.[1]?.replace(/->|::/g, ".");
  if (name === undefined) return null;
  return { name, assigns, statement: statementAround(leaf, source) };
}

/** What a file runs as it loads is taken with the short loop or condition around it. */
export function statementAround(node: Syntax, { language }: Source): Syntax {
  const outermost = closest(node, ({ parent }) => !parent?.parent) ?? node;
  if (!isInDefinition(node) && outermost.to - outermost.from < 2000) return outermost;
  return closest(node, ({ parent }) => !parent?.parent || language.nodes.bodies.includes(parent.type)) ?? node;
}

export const isInDefinition = (node: Syntax): boolean =>
  closest(
    node.parent,
    ({ type, parent }) =>
      parent !== null && /function|method|lambda|class|closure|func_literal|^mod|namespace/.test(type),
  ) !== null;
