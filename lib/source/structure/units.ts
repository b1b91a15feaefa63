// The definitions that a name can lead to.

import type { Node } from "web-tree-sitter";
import { LIMITS } from "../../runtime/limits.ts";
import { HOOK_NAME } from "../naming.ts";
import type { Extent } from "../outline.ts";
import { digestOfParts, type Piece, textPiece, type Unit } from "../structure.ts";
import { definedName } from "../syntax/definitions.ts";
import { bodiesOf, childrenOf, isAmong, itemOf, type Source, withoutStrings } from "../syntax/items.ts";
import { type Cutter, extentOf } from "./pieces.ts";

/** Statements whose blocks may define names of the file, as `try: import …` and `if WINDOWS:` do. */
const CONDITIONAL = /^(?:if|try|with|unless|begin)(?:_statement)?$/;
const VARIABLE = /assignment|declarator|_spec$|field|property|variable|const_|static_|val_|var_/;

/** A type with more fields than this is not taken whole: only those that are named are. */
const MOST_FIELDS = 12;

/** Attributes that make a function run without being named. */
const RUNS_UNASKED =
  /autouse|hookimpl|\bctor\b|constructor|(?:\b|OneTime|Test|Class)(?:before|after|set_?up|tear_?down|initialize)/i;

interface Setting {
  readonly owner: string;
  readonly wrapper: Node | null;
  /** The heads of the conditional statements around. */
  readonly guards: readonly Piece[];
  readonly depth: number;
}

function kindOf(node: Node, source: Source): Unit["kind"] {
  if (isAmong("scopes", node, source)) {
    return /mod|namespace|impl_item|package/.test(node.type) ? "module" : "class";
  }
  if (VARIABLE.test(node.type)) {
    return /function/.test(node.childForFieldName("value")?.type ?? "") ? "function" : "value";
  }
  return /function|method|constructor|macro|^call$|test/.test(node.type) ? "function" : "value";
}

function namesOf(node: Node, source: Source): string[] {
  const start = source.code.slice(node.startIndex, Math.min(node.endIndex, node.startIndex + 200));
  if (node.type === "export_statement" && /^export\s+default\b/.test(start)) return ["default"];
  if (!isAmong("scopes", node, source) && !isAmong("definitions", node, source)) return [];
  // A macro that makes a function, as `TEST(Queue, Full)` does.
  const macro = node.type === "function_definition" && /^[A-Z_]+\s*\([^)]+\)/.exec(start)?.[0];
  if (macro) return [macro.replace(/\s+/g, "")];
  const several = node.childrenForFieldName("name").flatMap((name) => name?.isNamed ? [name.text] : []);
  if (several.length > 1 && source.language.namePart?.(node) === undefined) return several;
  const name = definedName(node, source);
  if (/^[[({]|,/.test(name)) return name.match(/[\p{L}\p{N}_$]+/gu) ?? [];
  return name === "" ? [] : [name];
}

/** One of a group of constants stands alone, unless it is counted from its place there. */
function extentOfUnit(node: Node, wrapper: Node | null, source: Source): Extent {
  const standsAlone = /_spec$/.test(node.type) && !wrapper?.text.includes("iota") && node.namedChildCount > 1;
  return itemOf(standsAlone ? node : wrapper ?? node, source);
}

function guarded(piece: Piece, guards: readonly Piece[]): Piece {
  if (guards.length === 0) return piece;
  const all = [piece, ...guards];
  return { ...piece, digest: digestOfParts(all.map(({ digest }) => digest)), uses: all.flatMap(({ uses }) => uses) };
}

/** An item without its blocks, and which of them holds `inner`. */
export function headPiece(node: Node, inner: Extent, owner: string, source: Source, cutter: Cutter): Piece {
  const bodies = bodiesOf(node, source).map(extentOf);
  const branch = bodies.findIndex(({ from, to }) => from <= inner.from && inner.from < to);
  const head = cutter.frame(itemOf(node, source), branch < 0 ? [inner] : bodies, owner);
  return { ...head, digest: digestOfParts([head.digest, String(branch)]) };
}

export function unitsOf(source: Source, cutter: Cutter): Unit[] {
  const units: Unit[] = [];

  function visitScope(node: Node, name: string, setting: Setting): void {
    const { owner, wrapper, guards, depth } = setting;
    const extent = extentOfUnit(node, wrapper, source);
    const first = units.length;
    const inside = { owner: name, wrapper: null, guards, depth: depth + 1 };
    for (const child of childrenOf(node, source)) visit(child, inside);
    const members = units.slice(first).filter((unit) => unit.owner === name);
    const isLarge = members.filter(({ kind }) => kind === "value").length > MOST_FIELDS;
    const apart = members.filter(({ kind }) => isLarge || kind !== "value");
    const head = { from: node.startIndex, to: bodiesOf(node, source)[0]?.startIndex ?? node.endIndex };
    units.push({
      ...guarded(cutter.frame(extent, apart, owner), guards),
      name,
      kind: kindOf(node, source),
      whole: cutter.piece(extent, name),
      bases: cutter.piece(head, owner).uses,
    });
  }

  function fieldsOf(node: Node, name: string): Unit[] {
    const [body] = /^(?:type_spec|struct_item|interface_declaration)$/.test(node.type) ? bodiesOf(node, source) : [];
    return (body ? childrenOf(body, source) : []).flatMap((field) => {
      const names = field.childrenForFieldName("name");
      const piece = names.length > 0 && cutter.piece(itemOf(field, source), name);
      return piece ? names.map((own): Unit => ({ ...piece, name: `${name}.${own?.text}`, kind: "value" })) : [];
    });
  }

  /** A large struct or interface, whose fields are no definitions to its language. */
  function visitRecord(node: Node, name: string, fields: readonly Unit[], { owner, wrapper, guards }: Setting): void {
    const extent = extentOfUnit(node, wrapper, source);
    // The separator after a field goes with it.
    const holes = fields.map(({ from, to }) => ({ from, to: /[,;]/.test(source.code.charAt(to)) ? to + 1 : to }));
    for (const field of fields) units.push(field);
    const frame = guarded(cutter.frame(extent, holes, owner), guards);
    units.push({ ...frame, name, kind: "value", whole: cutter.piece(extent, owner), bases: frame.uses });
  }

  function visit(node: Node, setting: Setting): void {
    const { owner, wrapper, guards, depth } = setting;
    if (depth > LIMITS.nesting) return;
    const names = namesOf(node, source).map((name) => owner === "" ? name : `${owner}.${name}`);
    const fields = names[0] === undefined ? [] : fieldsOf(node, names[0]);
    const isLarge = new Set(fields.map(({ from }) => from)).size > MOST_FIELDS;
    if (names[0] !== undefined && isLarge) return visitRecord(node, names[0], fields, setting);
    if (names[0] !== undefined && isAmong("scopes", node, source)) return visitScope(node, names[0], setting);
    for (const name of names) {
      // A method may stand outside its type.
      const piece = cutter.piece(
        extentOfUnit(node, wrapper, source),
        name.slice(0, Math.max(0, name.lastIndexOf("."))),
      );
      const start = source.code.slice(piece.from, Math.min(piece.to, piece.from + 500));
      const attributes = start.slice(
        0,
        Math.max(0, start.search(new RegExp(`\\b${name.split(".").at(-1)?.replace(/\W/g, ".")}\\s*\\(`))),
      );
      const isHook = HOOK_NAME.test(name) || RUNS_UNASKED.test(withoutStrings(attributes));
      const more = { ...isHook && { isHook }, ...fields.length > 0 && { fields } };
      units.push({ ...guarded(piece, guards), name, kind: kindOf(node, source), ...more });
    }
    const wraps = isAmong("wrappers", node, source);
    if (wraps || isAmong("groups", node, source) || isAmong("bodies", node, source)) {
      const inside = { ...setting, wrapper: wraps ? wrapper ?? node : null, depth: depth + 1 };
      for (const child of childrenOf(node, source)) visit(child, inside);
    } else if (CONDITIONAL.test(node.type)) {
      for (const body of bodiesOf(node, source)) {
        const guard = headPiece(node, extentOf(body), owner, source, cutter);
        visit(body, { owner, wrapper: null, guards: [...guards, guard], depth: depth + 1 });
      }
    }
  }

  const { fileConditions } = source.language;
  const conditions = (fileConditions && source.text.match(fileConditions)) ?? [];
  const guards = conditions.map((condition) => textPiece(condition, { from: 0, to: condition.length }));
  for (const child of childrenOf(source.root, source)) visit(child, { owner: "", wrapper: null, guards, depth: 0 });
  return units.sort((a, b) => a.from - b.from);
}
