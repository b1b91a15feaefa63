// The outline of a file that has a grammar. Where its syntax is unclear a mark captures more, never less.

import type { Node } from "web-tree-sitter";
import { clipped } from "../../text/wording.ts";
import { isAnchorId, notAnId } from "../anchor_id.ts";
import type { Language } from "../language.ts";
import { INNER_DOC, PREAMBLE_TEXT } from "../languages/common.ts";
import { bareMark, type Marker, markersIn, type Notation, wholeLines } from "../markers.ts";
import type { Definition, Extent, Flaw, MarkedCode, Outline } from "../outline.ts";
import { commentStart, plainOutline } from "../plain_outline.ts";
import { definitionsOf } from "./definitions.ts";
import { guardReader } from "./guards.ts";
import { isAmong, isUnclear, type Item, itemsAt, type Source } from "./items.ts";
import { withTree } from "./parser.ts";
import { rowAt } from "./rows.ts";
import { type TestReader, testReader } from "./tests.ts";
import { runnerNameOf, titlesOf } from "./titles.ts";

function commentsOf(root: Node, text: string, { nodes }: Language): Extent[] {
  const { comments, unparsed = [] } = nodes;
  return root.descendantsOfType([...comments, ...unparsed]).flatMap((node) => {
    if (!node) return [];
    const start = unparsed.includes(node.type) ? commentStart(node.text) : 0;
    const to = text[node.endIndex - 1] === "\n" ? node.endIndex - 1 : node.endIndex;
    return start === null ? [] : [{ from: node.startIndex + start, to }];
  });
}

function blanked(text: string, comments: readonly Extent[]): string {
  let code = "";
  let at = 0;
  for (const { from, to } of comments) {
    if (from < at) continue;
    code += text.slice(at, from) + text.slice(from, to).replace(/[^\n]/g, " ");
    at = to;
  }
  return code + text.slice(at);
}

/** The items a marker stands on or in, innermost first; none when that is the whole file, or unclear. */
function itemsUnder({ comment }: Marker, source: Source): Item[] {
  const { code, text } = source;
  if (comment.from === comment.to) return itemsAt(comment.from, source);
  const isDocstring = /["'rRuU]/.test(code.charAt(comment.from)) && comment.from < comment.to;
  if (isDocstring) return itemsAt(comment.from, source).slice(1);
  const line = wholeLines(code, { from: comment.from, to: comment.from + 1 }).from;
  const before = code.slice(line, comment.from);
  if (before.trim() !== "") {
    // After code: the smallest item that holds both ends of that code.
    const last = line + before.trimEnd().length - 1;
    const around = itemsAt(line + before.search(/\S/), source);
    const reach = itemsAt(last, source)[0]?.to ?? last;
    return around.filter(({ to }) => wholeLines(code, { from: to - 1, to }).to >= reach);
  }
  const nextCode = /\S/g;
  nextCode.lastIndex = comment.to;
  const next = nextCode.exec(code)?.index;
  if (next === undefined) return [];
  const items = itemsAt(next, source);
  const [item] = items;
  if (!item || item.from < comment.from) return items;
  const inner = INNER_DOC.test(text.slice(comment.from, comment.from + 3));
  const preamble = isAmong("preamble", item.node, source) ||
    PREAMBLE_TEXT.test(code.slice(item.from, Math.min(item.to, item.from + 200)));
  // Where indentation ends a block, a marker deeper than the next line is the last thing in the block above.
  const dedents = source.language.indented &&
    next - wholeLines(code, { from: next, to: next + 1 }).from < before.length;
  return inner || preamble || dedents ? items.slice(1) : items;
}

/** The row that starts on the marker's own line, or on the next line of code. */
function rowUnder({ comment }: Marker, source: Source): Extent | null {
  const nextCode = /\S/g;
  nextCode.lastIndex = wholeLines(source.code, { from: comment.from, to: 0 }).from;
  const start = nextCode.exec(source.code)?.index;
  return start === undefined ? null : rowAt(start, source);
}

/** A marker that is an attribute stands in no comment: its `comment` is empty. */
function attributeMarker(id: string, offset: number): Marker {
  const comment = { from: offset, to: offset };
  return { id, role: "test", offset, comment, status: "ordinary", note: "", noteEnd: offset, closer: null };
}

function attributeMarkers({ root, code, language }: Source, flaws: Flaw[]): Marker[] {
  const markers: Marker[] = [];
  for (const { id, offset } of language.testAttributes?.(root, code) ?? []) {
    if (isAnchorId(id)) markers.push(attributeMarker(id, offset));
    else flaws.push({ code: "anchor_malformed", subject: clipped(id) || null, message: notAnId(id), offset });
  }
  return markers;
}

export interface Reading {
  readonly source: Source;
  readonly comments: readonly Extent[];
  readonly tests: TestReader;
  guardsOf(test: Item): string[];
  readonly definitions: ReadonlyMap<number, Definition>;
  readonly fileConditions: readonly string[];
}

function conditionsOn({ from, node }: Item, { code, language }: Source): string[] {
  if (language.isDirective?.(node)) return [code.slice(from, wholeLines(code, { from, to: from + 1 }).to).trim()];
  if (!language.attributeConditions) return [];
  return code.slice(from, node.startIndex).match(language.attributeConditions) ?? [];
}

function conditionsOf(around: readonly Item[], { source, fileConditions }: Reading): string[] {
  return [...fileConditions, ...around.toReversed().flatMap((item) => conditionsOn(item, source))];
}

function labelOf(item: Item, { source, definitions }: Reading): string {
  const firstLine = source.code.slice(
    item.node.startIndex,
    wholeLines(source.code, { from: item.node.startIndex, to: 0 }).to,
  );
  return definitions.get(item.from)?.name ??
    clipped(/^[\w.$]+[( ]\s*["'`]([^"'`]+)/.exec(firstLine)?.[1] ?? firstLine.trim(), 60);
}

/** A site's marker that stands on a row inside its item, which starts at `start`, captures that row. */
function narrowed(mark: MarkedCode, marker: Marker, start: number, source: Source): MarkedCode {
  const row = marker.role === "site" ? rowUnder(marker, source) : null;
  if (!row || row.from <= start) return mark;
  const { text, code } = source;
  const firstLine = code.slice(row.from, wholeLines(text, { from: row.from, to: 0 }).to);
  return {
    ...mark,
    ...wholeLines(text, { from: Math.min(marker.comment.from, row.from), to: Math.max(marker.comment.to, row.to) }),
    name: clipped(firstLine.trim(), 60),
    wide: { from: mark.from, to: mark.to, name: mark.name },
  };
}

function markOf(marker: Marker, reading: Reading): MarkedCode {
  const { source, tests } = reading;
  const { text, language } = source;
  const holding = itemsAt(marker.offset, source).filter(({ node }) => !isAmong("comments", node, source));
  const inherited = language.statusWithin?.(holding.map(({ node }) => node)) ?? "ordinary";
  const status = marker.status === "ordinary" ? inherited : marker.status;
  const isAttribute = marker.comment.from === marker.comment.to;
  if (status !== "ordinary" && !isAttribute) return bareMark(text, { ...marker, status });

  const bare = bareMark(text, marker);
  const items = itemsUnder(marker, source);
  const test = marker.role === "test" ? tests.testAmong(items) : null;
  const item = test ?? items[0];
  const nested = item ? items.slice(items.indexOf(item)) : [];
  const clear = item !== undefined && !isUnclear(item, source);
  const excused = marker.role === "site" || bare.region || (item ? !clear : source.root.hasError);
  const misplaced = excused ? null : "it does not stand on a test";
  const idle = test ? tests.whyIdle(nested) : misplaced;
  const conditions = [
    ...bare.conditions,
    ...conditionsOf(bare.region ? holding : nested.slice(1), reading),
    ...test ? reading.guardsOf(test) : [],
  ];
  if (!item && !bare.region && !source.root.hasError) {
    return narrowed({ ...bare, status, conditions, idle }, marker, -1, source);
  }
  if (!clear || bare.region) return { ...bare, status, conditions, idle };
  const span = wholeLines(text, {
    from: Math.min(marker.comment.from, item.from),
    to: Math.max(marker.comment.to, item.to),
  });
  const explanation = status === "ordinary" ? null : language.explanationIn?.(text.slice(span.from, span.to)) ?? "";
  const titles = test ? titlesOf(nested, source, reading.definitions) : [];
  const name = labelOf(item, reading);
  const runnerName = test ? runnerNameOf(nested, source, reading.definitions) : undefined;
  const mark = { ...bare, ...span, name, status, explanation, conditions, idle, titles };
  return runnerName ? { ...mark, runnerName } : narrowed(mark, marker, item.from, source);
}

/** The test that starts at an offset, as if it were marked. */
export function markOn(offset: number, reading: Reading): MarkedCode {
  return markOf(attributeMarker("", offset), reading);
}

export function readingOf(root: Node, text: string, language: Language): Reading & { named: Definition[] } {
  const comments = commentsOf(root, text, language);
  const source = { language, root, text, code: blanked(text, comments) };
  const named = definitionsOf(source);
  return {
    source,
    comments,
    named,
    tests: testReader(source),
    guardsOf: guardReader(source),
    definitions: new Map(named.map((definition) => [definition.exact[0], definition])),
    fileConditions: (language.fileConditions && text.match(language.fileConditions)) ?? [],
  };
}

export async function syntaxOutline(
  text: string,
  language: Language,
  notations: readonly Notation[] = [],
): Promise<Outline> {
  const outline = await withTree(language.grammar, language.parsable?.(text) ?? text, (root): Outline => {
    const reading = readingOf(root, text, language);
    const { comments, source, named } = reading;
    const docstrings = (language.docstrings?.(root) ?? [])
      .filter((node) => notations.length > 0 || /\{(?:anchor|test)\}`/.test(node.text));
    const prose = [...comments, ...docstrings.map(({ startIndex, endIndex }) => ({ from: startIndex, to: endIndex }))];
    const { markers, mentions, flaws } = markersIn(text, prose.sort((a, b) => a.from - b.from), notations);
    const marks = [...markers, ...attributeMarkers(source, flaws)].map((marker) => markOf(marker, reading));
    return { marks: marks.sort((a, b) => a.offset - b.offset), definitions: named, mentions, flaws };
  });
  return outline ?? plainOutline(text, notations);
}
