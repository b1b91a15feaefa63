// The parameters and local variables of a file. One that is missed only makes its name reach too far.

import { grouped } from "../../runtime/grouped.ts";
import type { Syntax } from "../layout.ts";
import type { Extent } from "../outline.ts";
import type { Source } from "../syntax/items.ts";
import { closest, eachNode } from "./plain_tree.ts";

export interface Local {
  readonly leaf: Syntax;
  /** Where the name means this. */
  readonly scope: Extent;
  /** What declares it; null for a parameter. */
  readonly declaration: Syntax | null;
}

export interface Locals {
  /** What a leaf declares, if anything. */
  declaredBy(leaf: Syntax): Local | undefined;
  /** The declarations that a name may mean at an offset. Offsets must be asked for in order. */
  meaning(name: string, offset: number): readonly Local[];
}

const PARAMETERS = /^(?!type_|template_)\w*(?:parameters|parameter_list)$/;
const FUNCTION = /function|method|lambda|closure|constructor|func_literal|do_block/;
const HOLDS_NAMES = /pattern|param|declarator|expression_list|variable_(?:list|declaration)/;
const NAME = /^(?:identifier|simple_identifier|shorthand_property_identifier_pattern)$/;
const NAME_FIELDS = ["", "name", "pattern", "left", "declarator", "bound_identifier"];
/** More declarations of one name than this, all in sight at once, are not told apart. */
const MOST_MEANINGS = 16;

function namesIn(node: Syntax): Syntax[] {
  if (NAME.test(node.type)) return [node];
  if (!HOLDS_NAMES.test(node.type)) return [];
  const isValueOrType = (index: number): boolean => ["=", ":"].includes(node.children[index - 1]?.type ?? "");
  return node.children.filter(({ field }, index) => NAME_FIELDS.includes(field) && !isValueOrType(index))
    .flatMap(namesIn);
}

function parametersOf(list: Syntax): Local[] {
  const owner = closest(list.parent, ({ type }) => !type.includes("declarator")) ?? list;
  return namesIn(list).map((leaf) => ({ leaf, scope: { from: list.to, to: owner.to }, declaration: null }));
}

function variablesOf(node: Syntax, field: string, { language, code }: Source): Local[] {
  const inFunction = closest(node, ({ type }) => FUNCTION.test(type) || /class/.test(type));
  if (!inFunction || !FUNCTION.test(inFunction.type)) return [];
  // What is imported inside a function is still imported.
  if (/=\s*(?:require|await import)\(/.test(code.slice(node.from, Math.min(node.to, node.from + 500)))) return [];
  const names = node.children.filter((child) => child.field === field).flatMap(namesIn);
  const body = node.children.find((child) => child.field === "body");
  if (body) return names.map((leaf) => ({ leaf, scope: body, declaration: null }));
  const isBlock = ({ type }: Syntax): boolean =>
    language.nodes.bodies.includes(type) || /^(?:if|for)_statement/.test(type);
  const block = language.indented ? inFunction : closest(node.parent, isBlock) ?? inFunction;
  return names.map((leaf) => ({ leaf, scope: { from: node.to, to: block.to }, declaration: node }));
}

export function localsOf(tree: Syntax, source: Source): Locals {
  const textOf = ({ from, to }: Extent): string => source.code.slice(from, to);
  const binders = source.language.naming?.binders ?? {};
  const found: Local[] = [];
  const globals = new Set<string>();
  eachNode(tree, (node) => {
    if (!node.named) return;
    const field = Object.hasOwn(binders, node.type) ? binders[node.type] : undefined;
    const declared = field === undefined ? [] : variablesOf(node, field, source);
    for (const local of PARAMETERS.test(node.type) ? parametersOf(node) : declared) found.push(local);
    if (node.type === "global_statement") node.children.forEach((child) => globals.add(textOf(child)));
  });
  const locals = found.filter(({ leaf, declaration }) => !declaration || !globals.has(textOf(leaf)));
  const byLeaf = new Map(locals.map((local) => [local.leaf, local]));
  const ahead = grouped(locals.sort((a, b) => b.scope.from - a.scope.from), ({ leaf }) => [textOf(leaf)]);
  const inSight = new Map<string, Local[]>();
  return {
    declaredBy: (leaf) => byLeaf.get(leaf),
    meaning(name, offset) {
      const waiting = ahead.get(name);
      if (!waiting) return [];
      const reached = waiting.splice(waiting.findLastIndex(({ scope }) => scope.from > offset) + 1).reverse();
      const meanings = [...inSight.get(name) ?? [], ...reached].filter(({ scope }) => offset < scope.to);
      const kept = meanings.slice(-MOST_MEANINGS);
      inSight.set(name, kept);
      return kept;
    },
  };
}
