// The named functions, classes and constants of a file.

import type { Node } from "web-tree-sitter";
import { LIMITS } from "../../runtime/limits.ts";
import { wholeLines } from "../markers.ts";
import type { Definition } from "../outline.ts";
import { BODIES, childrenOf, isUnclear, type Item, itemOf, type Source } from "./items.ts";

/** Named things whose members are named after them. */
const SCOPES =
  /^(?:(?:abstract_)?class|module|internal_module|(?:mod|impl|trait)_item|(?:class|namespace)_definition|(?:class|struct)_specifier|(?:(?:abstract_)?class|interface|struct|record|enum|trait|namespace)_declaration)$/;

const NAMED =
  /^(?:\w*(?:function|method|constructor)_(?:item|declaration|definition|signature)|(?:singleton_)?method|(?:struct|enum|union|const|static|type)_item|macro_definition|(?:const|var|type)_spec|type_alias(?:_declaration)?|variable_declarator|(?:public_)?field_definition|property_declaration|const_element|(?:variable_)?assignment|init_declarator|enum_specifier|type_definition|preproc_(?:function_)?def)$/;

/** Nodes that only wrap a definition. It is captured with them. */
const WRAPPERS =
  /^(?:export_statement|decorated_definition|expression_statement|declaration(?:_command)?|var_spec_list|(?:lexical|variable|const|var|type|field|template|ambient)_declaration)$/;

const GROUPS = /^(?:preproc_(?:if|ifdef|else|elif)|linkage_specification|singleton_class|enum_body(?:_declarations)?)$/;

/** One step towards a definition's name: declarators and generic types nest. */
function namePart(node: Node): Node | null {
  if (node.type === "qualified_identifier") return null;
  if (/^(?:const_element|reference_declarator|generic_type)$/.test(node.type)) return node.namedChild(0);
  if (node.type === "impl_item") return node.childForFieldName("type");
  return node.childForFieldName("name") ?? node.childForFieldName("declarator") ?? node.childForFieldName("left") ??
    node.childForFieldName("property");
}

function nameOf(node: Node): string {
  let named = node;
  for (let next; (next = namePart(named));) named = next;
  const name = named.text.replaceAll("::", ".");
  const receiver = node.childForFieldName("receiver")?.descendantsOfType("type_identifier")[0]?.text;
  return named.id === node.id || name.length > 200 ? "" : receiver ? `${receiver}.${name}` : name;
}

function docStart({ first }: Item): number {
  let start = first;
  for (let above; (above = start.previousNamedSibling) && /^\/(?:\/\/|\*\*)/.test(above.text.slice(0, 3));) {
    start = above;
  }
  return start.startIndex;
}

export function definitionsOf(source: Source): Definition[] {
  const found: Definition[] = [];
  const visit = (node: Node, scope: string, wrapper: Node | null, depth: number): void => {
    const { type } = node;
    const isScope = SCOPES.test(type);
    const name = isScope || NAMED.test(type) ? nameOf(node) : "";
    if (name !== "") {
      const item = itemOf(wrapper ?? node, source);
      const span = isUnclear(item) ? { from: 0, to: source.text.length } : wholeLines(source.text, item);
      found.push({ ...span, name: scope + name, exact: [item.from, docStart(item), item.to] });
    }
    const wraps = WRAPPERS.test(type);
    if (depth > LIMITS.nesting || !(wraps || isScope || GROUPS.test(type) || BODIES.includes(type))) return;
    for (const child of childrenOf(node)) {
      visit(child, name ? `${scope}${name}.` : scope, wraps ? wrapper ?? node : null, depth + 1);
    }
  };
  for (const child of childrenOf(source.root)) visit(child, "", null, 0);
  return found;
}
