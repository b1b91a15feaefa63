// The one module that reads and writes YAML. Scalars stay text, and every value can be traced to its place.

import {
  DEFAULT_SCALAR_STYLE_RULES,
  dump,
  type DumpOptions,
  type Event,
  EVENT_ID,
  getScalarValue,
  load,
  parseEvents,
  SCALAR_STYLE,
  YAMLException,
} from "js-yaml";
import { LIMITS, tooLarge } from "../runtime/limits.ts";
import { once } from "../runtime/memoized.ts";
import { type Fault, fenceFault } from "./encoding.ts";
import { isMap } from "./is_map.ts";

export type YamlValue = string | null | YamlValue[] | YamlMap;
export interface YamlMap {
  [key: string]: YamlValue;
}
export type KeyPath = readonly PropertyKey[];

/** Where each key or item of a collection starts. */
type Offsets = Map<YamlValue, Map<PropertyKey, number>>;

const NULLS = new Set(["", "~", "null", "Null", "NULL"]);

/** A fault of well-formed YAML that we do not take. */
class Unwanted extends Error {
  constructor(reason: string, readonly offset: number) {
    super(reason);
  }
}

function build(text: string, offsets?: Offsets): YamlValue {
  const events = parseEvents(text, { maxDepth: LIMITS.nesting });
  const anchors = new Map<string, { value: YamlValue; size: number; height: number }>();
  let next = 0;
  let size = 0;
  let aliased = 0;
  let deepest = 0;

  const refuse = (offset: number, reason: string): never => {
    throw new Unwanted(reason, Math.max(offset, 0));
  };
  const startOf = (event: Event | undefined): number => {
    if (event?.type === EVENT_ID.SCALAR) return event.valueStart - (event.style === SCALAR_STYLE.PLAIN ? 0 : 1);
    if (event?.type === EVENT_ID.ALIAS) return event.anchorStart - 1;
    return event && "start" in event ? event.start : -1;
  };
  const atEnd = (): boolean => events[next]?.type === EVENT_ID.POP;

  function placesIn(collection: YamlValue): Map<PropertyKey, number> | undefined {
    if (!offsets) return undefined;
    const places = new Map<PropertyKey, number>();
    offsets.set(collection, places);
    return places;
  }

  function list(depth: number): YamlValue[] {
    const items: YamlValue[] = [];
    const places = placesIn(items);
    while (!atEnd()) {
      places?.set(items.length, startOf(events[next]));
      items.push(node(depth));
    }
    return items;
  }

  function map(depth: number): YamlMap {
    const entries: YamlMap = {};
    const places = placesIn(entries);
    const merged: YamlValue[] = [];
    while (!atEnd()) {
      const at = startOf(events[next]);
      const key = node(depth) ?? "";
      if (typeof key !== "string" || key === "__proto__") return refuse(at, "a key must be a plain name");
      if (Object.hasOwn(entries, key)) refuse(at, `duplicate key '${key}'; keep one of the two`);
      places?.set(key, at);
      if (key === "<<") merged.push(node(depth));
      else entries[key] = node(depth);
    }
    for (const source of merged.flat()) {
      for (const [key, value] of isMap(source) ? Object.entries(source) : []) {
        if (!Object.hasOwn(entries, key)) entries[key] = value;
      }
    }
    return entries;
  }

  function node(depth: number): YamlValue {
    const event = events[next++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return null;
    if (event.type === EVENT_ID.ALIAS) {
      const name = text.slice(event.anchorStart, event.anchorEnd);
      const target = anchors.get(name) ?? refuse(startOf(event), `*${name} is an alias of nothing; quote the value`);
      size += target.size;
      aliased += target.size;
      deepest = Math.max(deepest, depth + target.height);
      if (aliased > LIMITS.aliasedValues || deepest > LIMITS.nesting) {
        refuse(startOf(event), "its aliases expand past the limit; write the values out");
      }
      return target.value;
    }
    const before = size++;
    deepest = Math.max(deepest, depth);
    let value: YamlValue;
    if (event.type === EVENT_ID.SCALAR) {
      value = getScalarValue(text, event);
      if (event.style === SCALAR_STYLE.PLAIN && value.length < 5 && NULLS.has(value)) value = null;
    } else {
      value = event.type === EVENT_ID.SEQUENCE ? list(depth + 1) : map(depth + 1);
      // Past the event that ends it.
      next++;
    }
    if (event.anchorStart >= 0) {
      const name = text.slice(event.anchorStart, event.anchorEnd);
      anchors.set(name, { value, size: size - before, height: deepest - depth });
    }
    return value;
  }

  let document: YamlValue = null;
  while (next < events.length) {
    // One event opens a document, and one closes it.
    next++;
    const at = startOf(events[next]);
    const value = node(0);
    next++;
    if (value !== null && document !== null) refuse(at, "a second YAML document starts here; keep one per file");
    document ??= value;
  }
  return document;
}

export interface YamlFault extends Fault {
  /** Set when the text is not well formed, and the fault does not say how to mend that. */
  readonly unexplained?: boolean;
}

/** The single document of a YAML text. */
export function parseYaml(text: string): { readonly value: YamlValue } | YamlFault {
  if (text.length > LIMITS.yamlBytes) return { fault: tooLarge(LIMITS.yamlBytes) };
  try {
    return { value: build(text) };
  } catch (error) {
    if (error instanceof Unwanted) return fenceFault(text) ?? { fault: error.message, offset: error.offset };
    if (!(error instanceof YAMLException)) throw error;
    const offset = error.mark?.position ?? 0;
    const indent = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset - 1) + 1))?.[0] ?? "";
    if (indent.includes("\t")) return { fault: "a tab is used for indentation; indent with spaces", offset };
    const fenced = fenceFault(text);
    if (fenced) return fenced;
    const space = text.search(/(?<=^ {0,200}(?:- )?(?:[\w-]{1,80}:)?)\u00a0/m);
    if (space >= 0 && space <= offset) {
      return { fault: "a no-break space stands where a space must; retype it", offset: space };
    }
    if (error.reason.includes("maxDepth")) {
      return { fault: `nested deeper than ${LIMITS.nesting} levels`, offset, unexplained: true };
    }
    const unclosed = "a quote or bracket above is not closed, or a line inside it is not indented";
    return { fault: error.reason === "deficient indentation" ? unclosed : error.reason, offset, unexplained: true };
  }
}

/** Finds a key's or item's offset in a text that parses, or its nearest parent's. Costs nothing until asked. */
export function yamlOffsets(text: string): (path: KeyPath) => number {
  const traced = once(() => {
    const offsets: Offsets = new Map();
    return { offsets, root: build(text, offsets) };
  });
  return (path) => {
    let value = traced().root;
    let offset = 0;
    for (const key of path) {
      const found = traced().offsets.get(value)?.get(key);
      if (found === undefined || found < 0) break;
      offset = found;
      if (Array.isArray(value)) value = value[Number(key)] ?? null;
      else if (isMap(value)) value = value[String(key)] ?? null;
    }
    return offset;
  };
}

/** Readers differ on what needs quotes, so only a word goes without. Double quotes keep any text on one line. */
const ONE_LINE: DumpOptions = {
  lineWidth: -1,
  noRefs: true,
  quoteStyle: "double",
  scalarStyleRules: [
    (layout) => {
      const { tag, value } = layout.node;
      if (tag.endsWith("str") && !/^[A-Za-z][\w.#/-]*$/.test(value)) layout.style = SCALAR_STYLE.DOUBLE_QUOTED;
    },
    DEFAULT_SCALAR_STYLE_RULES.quoteInvalidPlain,
    DEFAULT_SCALAR_STYLE_RULES.fallbackToDoubleQuoted,
  ],
};

/** With numbers and booleans, for another program's file that is written out again. Undefined if it is not YAML. */
export const typedYaml = (text: string): unknown => "value" in parseYaml(text) && text.trim() ? load(text) : undefined;

/** Block YAML with one line a value, which Majordomus reads too. */
export const yamlDocument = (value: unknown): string => dump(value, ONE_LINE);

/** A scalar as YAML that every reader takes for this text. */
export const yamlText = (text: string): string => yamlDocument(text).trimEnd();
