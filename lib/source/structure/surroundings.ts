// What a site or a test stands among. Around a test, everything counts but what is known to be harmless.

import type { Node } from "web-tree-sitter";
import { memoized } from "../../runtime/memoized.ts";
import type { Extent, MarkedCode } from "../outline.ts";
import type { Piece, Spot, Spots, Unit } from "../structure.ts";
import { bodiesOf, childrenOf, headOf, isAmong, type Item, itemOf, itemsAt, lineage } from "../syntax/items.ts";
import type { Reading } from "../syntax/outline.ts";
import { titlesOf } from "../syntax/titles.ts";
import { testsAmong } from "./called.ts";
import { narrowHead, rivalLabels } from "./heads.ts";
import { type Cutter, extentOf } from "./pieces.ts";
import { holds, startingIn } from "./plain_tree.ts";
import { headPiece } from "./units.ts";

/** The start of a test or group that is a call with a title. */
const TITLED =
  /^(?:await\s+)?(?:[\w$]+\.)*[xX]?(?:it|test|describe|suite|context|specify|example|scenario|feature|should|run|step|group)\b/i;
/** In the head of such a call, these make it act on other tests. */
const ACTS_ON_OTHERS = /\b(?:only|focus|configure|use)\b|\.(?:before|after)/i;

/** Though its name may be that of a hook, or a macro may write it. */
const PLAINLY_A_TEST = /^\s*(?:#\[[\w:]*test\b|@Test\b|(?:test[A-Z]|TEST)\w*\(""|\w*test\w*!|test "")/m;

/** Vitest runs these first, from whatever group they stand in. */
const HOISTED = /(?<=^[ \t]{1,40})vi\.(?:mock|unmock)\(/gm;
const HELPER =
  /^(?:async )?function\*? *([\w$]+)|^const ([\w$]+) = (?:async )?(?:function\b|\([^()]*\)[^=;]{0,80}=>|[\w$]+ =>)/;

export function surroundingsOf(
  marks: readonly MarkedCode[],
  reading: Reading,
  units: readonly Unit[],
  cutter: Cutter,
): Spots {
  const { source } = reading;
  const { code, language, root } = source;
  const setUps: Piece[][] = [];
  const scopes = units.filter(({ whole }) => whole);
  const ownerAt = (extent: Extent): string =>
    scopes.findLast((scope) => holds(scope, extent) && scope.from < extent.from)?.name ?? "";
  const unitIn = (extent: Extent): Unit | undefined => startingIn(units, extent).find((unit) => holds(extent, unit));
  const isContainer = (node: Node): boolean => isAmong("bodies", node, source) || isAmong("lists", node, source);
  const itemsIn = memoized((container: Node): Item[] => {
    const nodes = childrenOf(container, source).filter((node) => !isAmong("sequences", node, source));
    const sequences = childrenOf(container, source).filter((node) => isAmong("sequences", node, source));
    const items = [...nodes.map((node) => itemOf(node, source)), ...sequences.flatMap((node) => itemsIn(node))];
    return items.filter(({ from }, index) => from !== items[index - 1]?.from);
  }, ({ id }) => id);
  const titleOf = memoized((item: Item) => titlesOf([item], source, reading.definitions)[0]);
  const docstrings = new Set(language.docstrings?.(root).map(({ startIndex }) => startIndex));

  /** A test, a group of tests, or a loop or condition around nothing else. */
  function isOtherTest(item: Item, depth = 0): boolean {
    const head = headOf(item, source);
    const isUntitledGroup = bodiesOf(item.node, source).length > 0 && !/skip|fixme|fail/.test(head);
    if (TITLED.test(head) && (titleOf(item) !== undefined || isUntitledGroup)) return !ACTS_ON_OTHERS.test(head);
    if (head.startsWith('""') && reading.tests.testAmong([item])) return true;
    if (depth > 8 || !/^(?:for|if|#\s*if)|\.(?:forEach|each)\b/.test(head)) return false;
    const inner = bodiesOf(item.node, source).flatMap((body) => itemsIn(body));
    return inner.length > 0 && inner.every((one) => isOtherTest(one, depth + 1));
  }

  /** `isOpen`: what the block defines is used only by name, which reach follows. A class may have its members called. */
  function isHarmless(item: Item, isOpen: boolean): boolean {
    if (docstrings.has(item.from) || item.node.type === "pass_statement") return true;
    if (language.naming?.statements.includes(item.node.type)) {
      const imports = language.naming.imports(code.slice(item.node.startIndex, item.to));
      if (imports.length > 0) return true;
    }
    if (/^(?:package|php_tag|hash_bang|shebang|file_scoped_namespace)/.test(item.node.type)) return true;
    if (/^if __name__ == ["']__main__/.test(code.slice(item.from, item.from + 30))) return true;
    const unit = unitIn(item);
    const isDefinition = unit !== undefined && (unit.from === item.from || /declaration/.test(item.node.type));
    if (!isDefinition) return isOtherTest(item);
    if (unit.whole) return true;
    const head = headOf(item, source);
    if (unit.isHook) return false;
    const isPrivate = /^(?:private\b|(?:async )?def _[^_])/.test(head);
    if (unit.kind === "function") {
      return isOpen || (isPrivate && !head.includes("@")) || reading.tests.testAmong([item]) !== null;
    }
    if (/^(?:export\s+)?(?:type|interface)\b/.test(head)) return true;
    return isOpen && !language.naming?.script && (!/^var _\b/.test(head) || reading.tests.testAmong([item]) !== null);
  }

  /** The functions that a group of tests declares for itself, which only their names can run. */
  const helpersIn = memoized((container: Node): Map<Item, string> => {
    const named = (container.id === root.id ? [] : itemsIn(container)).flatMap((item) => {
      const [, declared, assigned] = HELPER.exec(code.slice(item.from, item.from + 200)) ?? [];
      const name = unitIn(item) ? undefined : declared ?? assigned;
      return name === undefined ? [] : [[item, name] as const];
    });
    return new Map(named);
  }, ({ id }) => id);

  function helpersUsed(users: readonly Extent[], containers: readonly Node[]): Item[] {
    const helpers = containers.flatMap((container) => [...helpersIn(container)]);
    const found = new Set(helpers.length > 0 ? users : []);
    for (const { from, to } of found) {
      const words = new Set(code.slice(from, to).match(/[\w$]+/g));
      for (const [item, name] of helpers) if (words.has(name)) found.add(item);
    }
    return helpers.map(([item]) => item).filter((item) => found.has(item));
  }

  const setUpOf = memoized((container: Node): number => {
    const extent = extentOf(container);
    const scope = scopes.findLast((unit) => holds(unit, extent));
    const isOfProduct = scope !== undefined && marks.some((mark) => mark.role === "site" && holds(scope, mark));
    const isOpen = container.id === root.id || ((scope?.kind === "module" || isOfProduct) && scope.to <= extent.to + 4);
    const counted = itemsIn(container).filter((item) => !isHarmless(item, isOpen) && !helpersIn(container).has(item));
    const hoisted = container.id === root.id
      ? [...code.matchAll(HOISTED)].flatMap(({ index }) => itemsAt(index, source).slice(0, 1))
      : [];
    const pieces = [...counted, ...hoisted].map((item): Piece => {
      const head = headOf(item, source);
      const isTest = PLAINLY_A_TEST.test(head) && !ACTS_ON_OTHERS.test(head);
      return { ...cutter.piece(item, ownerAt(item)), ...isTest && { isTest } };
    });
    return setUps.push(pieces) - 1;
  }, ({ id }) => id);

  /** The declarations outside it of the local variables that it uses, and of theirs. */
  function localsUsed(extent: Extent, owner: string): Piece[] {
    const found = new Set<Extent>([extent]);
    for (const user of found) {
      for (const { declaration } of startingIn(cutter.uses, user).flatMap(({ locals }) => locals)) {
        if (declaration && !holds(extent, declaration)) found.add(declaration);
      }
    }
    return [...found].slice(1).map((declaration) => cutter.piece(declaration, owner));
  }

  const cut = memoized((mark: MarkedCode) => cutter.piece(mark, ""), ({ from, to }) => `${from} ${to}`);

  function spotOf(mark: MarkedCode, isNarrow: boolean): Spot {
    const start = mark.from + Math.max(0, code.slice(mark.from, mark.to).search(/\S/));
    const inner = { from: start, to: Math.max(start, mark.from + code.slice(mark.from, mark.to).trimEnd().length) };
    const first = unitIn({ from: start, to: mark.to });
    const unit = !mark.region && first?.from === start ? first : undefined;
    const owner = unit?.whole?.owner ?? unit?.owner ?? ownerAt(inner);
    const piece = { ...cut(mark), owner, name: unit?.name ?? "" };
    if (mark.status !== "ordinary" || (mark.from === 0 && mark.to === code.length)) {
      const tests = isNarrow && mark.role === "site" ? testsAmong(units, code).filter((one) => holds(mark, one)) : [];
      return { ...piece, ...tests.length > 0 && cutter.frame(mark, tests, owner), beside: [], setUps: [] };
    }

    const path = [root, ...lineage(root.descendantForIndex(start, start + 1), source).reverse()];
    const containers = path.filter((node, index) => index === 0 || (isContainer(node) && node.startIndex <= start));
    const isAround = (node: Node): boolean => itemOf(node, source).from < start && !isContainer(node);
    const enclosing = path.filter((node, index) => containers.includes(path[index - 1] ?? node) && index > 0)
      .filter(isAround);
    const isScope = (node: Node): boolean => scopes.some(({ from }) => from === itemOf(node, source).from);
    const isSite = mark.role === "site";
    const headOfNode = isSite && isNarrow ? narrowHead : headPiece;
    const heads = enclosing.filter((node) => !isSite || !isScope(node))
      .map((node) => headOfNode(node, inner, ownerAt(extentOf(node)), source, cutter));
    if (isSite) {
      const rivals = isNarrow ? rivalLabels(inner, owner, source, cutter) : [];
      return { ...piece, beside: [...heads, ...rivals, ...localsUsed(inner, owner)], setUps: [] };
    }

    const siblings = unit ? [] : itemsIn(containers.at(-1) ?? root);
    const own = siblings.find(({ from }) => from === start);
    const title = own && titleOf(own);
    const twins = siblings.filter((item) => item !== own && title !== undefined && titleOf(item) === title);
    const levels = containers.filter((node) => !isAmong("sequences", node, source)).map(setUpOf);
    const helpers = helpersUsed([inner, ...levels.flatMap((level) => setUps[level] ?? [])], containers);
    const beside = [...heads, ...[...twins, ...helpers].map((item) => cutter.piece(item, owner))];
    return { ...piece, beside, setUps: levels };
  }

  function bothSpotsOf(mark: MarkedCode): Spot {
    const [narrow, wide] = [spotOf(mark, true), spotOf({ ...mark, ...mark.wide }, false)];
    return JSON.stringify(narrow) === JSON.stringify(wide) ? narrow : { ...narrow, wide };
  }

  // The file's own comes first: other files' tests may run after it.
  setUpOf(root);
  return { spots: marks.map(bothSpotsOf), setUps };
}
