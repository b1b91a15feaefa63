// Majordomus reads a value as the rest of its line, so real records hold prose that no YAML parser accepts: a colon
// in an unquoted sentence, quotes inside quotes, a leading backtick. Where such a line's meaning is plain, it is
// quoted here and read as its author meant. Lines keep their numbers.

import { parseYaml, type YamlFault, type YamlValue } from "../../../text/yaml.ts";
import { isMap } from "../../../text/is_map.ts";

const LEAD = /^ *(?:- +)?(?:[A-Za-z_][\w-]*: +)?/;

/** YAML reads these without complaint and loses the text: `because: #12 did it`, `title: !important`. */
const LOSES_TEXT = /(?::|-) (?:#\d|![A-Za-z])/;

const indentOf = (line: string): number => line.search(/[^ ]|$/);

/** The text a value was meant to be, or null if it is sound YAML or its meaning is not plain. */
function meantText(value: string): string | null {
  if (!/^(?:#\d|![A-Za-z])/.test(value)) {
    if (!/^[^\w]|: |:$/.test(value) || "value" in parseYaml(`k: ${value}`)) return null;
  }
  const [first = ""] = value;
  if (first === '"' || first === "'") {
    const inner = value.slice(1, -1);
    if (value.length > 1 && value.endsWith(first)) return first === "'" ? inner.replaceAll("''", "'") : inner;
    if (!value.includes(first, 1)) return null;
  } else if (first === "[" || first === "{") {
    const close = value.lastIndexOf(first === "[" ? "]" : "}");
    if (close < 0 || close === value.length - 1) return null;
  } else if (/^\*[\w-]+$|^[&|>]/.test(value)) return null;
  const comment = value.indexOf(" #");
  return comment < 0 ? value : value.slice(0, comment).trimEnd();
}

function withProseQuoted(text: string): string {
  const lines = text.split("\n");
  let inside = Infinity;
  return lines.map((line, index) => {
    if (line.trim() === "" || indentOf(line) > inside) return line;
    const lead = LEAD.exec(line)?.[0] ?? "";
    const value = line.slice(lead.length).trimEnd();
    const isKeyed = lead.includes(":");
    const hasValue = lead.trim() !== "" && !/^$|^#(?!\d)|^&[\w-]+$/.test(value) &&
      (isKeyed || !/^[\w-]+:$/.test(value));
    // Whatever is indented below a value continues it, as in a block scalar, and is left alone.
    const owner = isKeyed ? lead.search(/[A-Za-z_]/) : indentOf(line);
    inside = hasValue ? owner : Infinity;
    const next = lines[index + 1] ?? "";
    if (!hasValue || (indentOf(next) > inside && !/^\s*(?:#|$)/.test(next))) return line;
    const meant = meantText(value);
    return meant === null ? line : lead + JSON.stringify(meant);
  }).join("\n");
}

/** Stands for the `#` of `issue #12` while YAML, which would take it for a comment, reads the text. */
const NUMBER_SIGN = "\ue023";
const PROSE_KEY =
  /^(?:title|statement|criterion|finding|because|invariants|non_goals|risks|acceptance_criteria|source|subject)$/;

function withNumbersKept(text: string): string {
  let isProse = false;
  let depth = -1;
  return text.split("\n").map((line) => {
    const lead = LEAD.exec(line)?.[0] ?? "";
    const value = line.slice(lead.length);
    const key = /([\w-]+): *$/.exec(lead)?.[1] ?? /^([\w-]+):$/.exec(value.trimEnd())?.[1];
    if (key !== undefined && !(isProse && indentOf(line) > depth)) {
      [isProse, depth] = [PROSE_KEY.test(key), line.search(/\w/)];
    }
    if (!isProse || /^[#"'[{|>]/.test(value)) return line;
    const comment = value.search(/ #(?!\d)/);
    const [prose, rest] = comment < 0 ? [value, ""] : [value.slice(0, comment), value.slice(comment)];
    return lead + prose.replaceAll(" #", ` ${NUMBER_SIGN}`) + rest;
  }).join("\n");
}

function restored(value: YamlValue): YamlValue {
  if (typeof value === "string") return value.replaceAll(NUMBER_SIGN, "#");
  if (Array.isArray(value)) return value.map(restored);
  return isMap(value) ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, restored(item)])) : value;
}

type Parsed = { readonly text: string } & ({ readonly value: YamlValue } | YamlFault);

/** The document, and the text that its offsets, or those of its fault, refer to. */
export function parsePlanYaml(written: string): Parsed {
  const text = / #\d/.test(written) ? withNumbersKept(written) : written;
  const parsed = parseLeniently(text);
  return "value" in parsed && text !== written ? { ...parsed, value: restored(parsed.value) } : parsed;
}

function parseLeniently(text: string): Parsed {
  const strict = parseYaml(text);
  if ("value" in strict ? !LOSES_TEXT.test(text) : strict.offset === undefined) return { ...strict, text };
  const quoted = withProseQuoted(text);
  const lenient = parseYaml(quoted);
  return "value" in lenient || "fault" in strict ? { ...lenient, text: quoted } : { ...strict, text };
}
