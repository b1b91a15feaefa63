// The outline of a file that has a grammar. Where its syntax is unclear a mark captures more, never less.

import type { Node } from "web-tree-sitter";
import { clipped } from "../../text/wording.ts";
import { isAnchorId, notAnId } from "../anchor_id.ts";
import type { Language } from "../languages.ts";
import { bareMark, type Marker, markersIn, wholeLines } from "../markers.ts";
import type { Definition, Flaw, Mark, Outline, Span, Status } from "../outline.ts";
import { commentStart, plainOutline } from "../plain_outline.ts";
import { definitionsOf } from "./definitions.ts";
import { guardReader } from "./guards.ts";
import { COMMENTS, isUnclear, type Item, itemsAt, type Source } from "./items.ts";
import { withTree } from "./parser.ts";
import { type TestReader, testReader } from "./tests.ts";

/** A marker above one of these speaks of the file, not of that line. */
const PREAMBLE =
  /^(?:(?:import|import_from|future_import|use|using|package|namespace_use|extern_crate|file_scoped_namespace)_\w+|preproc_(?:include|call)|inner_attribute_item|php_tag|declare_statement)$/;
const PREAMBLE_TEXT =
  /^(?:["']|require|set\s|source\s|namespace\s[^{]*;|(?:const|var|let)\s[^=]*=\s*require\(|(?:private|protected|public)$)/;

function commentsOf(root: Node, text: string): Span[] {
  return root.descendantsOfType([...COMMENTS, "preproc_arg"]).flatMap((node) => {
    if (!node) return [];
    // The C grammar takes a comment after `#define` for part of the value.
    const start = node.type === "preproc_arg" ? commentStart(node.text) : 0;
    const to = text[node.endIndex - 1] === "\n" ? node.endIndex - 1 : node.endIndex;
    return start === null ? [] : [{ from: node.startIndex + start, to }];
  });
}

function blanked(text: string, comments: readonly Span[]): string {
  let [code, at] = ["", 0];
  for (const { from, to } of comments) {
    if (from >= at) [code, at] = [code + text.slice(at, from) + text.slice(from, to).replace(/[^\n]/g, " "), to];
  }
  return code + text.slice(at);
}

/** The items a marker stands on or in, innermost first; none when that is the whole file, or unclear. */
function itemsUnder({ comment }: Marker, source: Source): Item[] {
  const { code, text } = source;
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
  const inner = /^\/[/*]!/.test(text.slice(comment.from, comment.from + 3));
  const preamble = PREAMBLE.test(item.node.type) ||
    PREAMBLE_TEXT.test(code.slice(item.from, Math.min(item.to, item.from + 200)));
  // Where indentation ends a block, a marker deeper than the next line is the last thing in the block above.
  const dedents = source.root.type === "module" &&
    next - wholeLines(code, { from: next, to: next + 1 }).from < before.length;
  return inner || preamble || dedents ? items.slice(1) : items;
}

/** Rust's `#[sage::test(id)]`. */
function attributeMarkers({ root, code }: Source, flaws: Flaw[]): Marker[] {
  return (code.includes("sage::test") ? root.descendantsOfType("attribute_item") : []).flatMap((node): Marker[] => {
    const written = /^#\[\s*sage::test\b\s*\(?([^)\]]*)/.exec(node?.text ?? "")?.[1];
    if (!node || written === undefined) return [];
    const [id, offset] = [written.replace(/\s/g, ""), node.startIndex];
    const comment = { from: offset, to: offset };
    if (isAnchorId(id)) {
      return [{ id, role: "test", offset, comment, status: "ordinary", note: "", noteEnd: offset, closer: null }];
    }
    flaws.push({ code: "anchor_malformed", subject: clipped(id) || null, message: notAnId(id), offset });
    return [];
  });
}

function moduleStatus(items: readonly Item[]): Status {
  const names = items.map(({ node }) => node.type === "mod_item" ? node.childForFieldName("name")?.text : "");
  return names.includes("todo") ? "todo" : names.includes("not_applicable") ? "not_applicable" : "ordinary";
}

interface Reading {
  readonly source: Source;
  readonly tests: TestReader;
  guardsOf(test: Item): string[];
  readonly definitions: ReadonlyMap<number, Definition>;
  readonly fileConditions: readonly string[];
}

function conditionsOf(around: readonly Item[], { source: { code }, fileConditions }: Reading): string[] {
  return [
    ...fileConditions,
    ...around.toReversed().flatMap(({ from, node }) =>
      node.type.startsWith("preproc_")
        ? [code.slice(from, wholeLines(code, { from, to: from + 1 }).to).trim()]
        : code.slice(from, node.startIndex).match(/#\[cfg\((?!test\))[^\]]*\]/g) ?? []
    ),
  ];
}

function labelOf(item: Item, { source, definitions }: Reading): string {
  const firstLine = source.code.slice(
    item.node.startIndex,
    wholeLines(source.code, { from: item.node.startIndex, to: 0 }).to,
  );
  return definitions.get(item.from)?.name ??
    clipped(/^[\w.$]+[( ]\s*["'`]([^"'`]+)/.exec(firstLine)?.[1] ?? firstLine.trim(), 60);
}

function markOf(marker: Marker, reading: Reading): Mark {
  const { source, tests } = reading;
  const { text } = source;
  const holding = itemsAt(marker.offset, source).filter(({ node }) => !COMMENTS.includes(node.type));
  const status = marker.status === "ordinary" ? moduleStatus(holding) : marker.status;
  const isAttribute = marker.comment.from === marker.comment.to;
  if (status !== "ordinary" && !isAttribute) return bareMark(text, { ...marker, status });

  const bare = bareMark(text, marker);
  const items = itemsUnder(marker, source);
  const test = marker.role === "test" ? tests.testAmong(items) : null;
  const item = test ?? items[0];
  const nested = item ? items.slice(items.indexOf(item)) : [];
  const clear = item !== undefined && !isUnclear(item);
  const excused = marker.role === "site" || bare.region || (item ? !clear : source.root.hasError);
  const idle = test ? tests.whyIdle(nested) : excused ? null : "it does not stand on a test";
  const conditions = [
    ...conditionsOf(bare.region ? holding : nested.slice(1), reading),
    ...test ? reading.guardsOf(test) : [],
  ];
  if (!clear || bare.region) return { ...bare, status, conditions, idle };
  const span = wholeLines(text, {
    from: Math.min(marker.comment.from, item.from),
    to: Math.max(marker.comment.to, item.to),
  });
  const explanation = status === "ordinary"
    ? null
    : (text.slice(span.from, span.to).match(/(?<=\/\/ ).*/g) ?? []).join(" ");
  return { ...bare, ...span, name: labelOf(item, reading), status, explanation, conditions, idle };
}

export async function syntaxOutline(text: string, language: Language & { grammar: string }): Promise<Outline> {
  const outline = await withTree(language.grammar, text, (root): Outline => {
    const comments = commentsOf(root, text);
    const source = { root, text, code: blanked(text, comments) };
    const { markers, flaws } = markersIn(text, comments);
    const definitions = definitionsOf(source);
    const reading = {
      source,
      tests: testReader(source, language),
      guardsOf: guardReader(source),
      definitions: new Map(definitions.map((definition) => [definition.exact[0], definition])),
      fileConditions: text.match(/^(?:\/\/go:build .*|#!\[cfg\((?!test\)).*)/gm) ?? [],
    };
    const marks = [...markers, ...attributeMarkers(source, flaws)].map((marker) => markOf(marker, reading));
    return { marks: marks.sort((a, b) => a.offset - b.offset), definitions, flaws };
  });
  return outline ?? plainOutline(text);
}
