// Strict JSON, with the place and the reason when it is not.

import { createScanner, printParseErrorCode, visit } from "jsonc-parser";
import { LIMITS } from "../runtime/limits.ts";
import { type Fault, fenceFault } from "./encoding.ts";

/** The limit that a text would pass once it is parsed, if any. */
function pastLimit(text: string): Fault | null {
  const scanner = createScanner(text, true);
  let [strings, others] = [0, 0];
  for (let depth = 0; scanner.getPosition() < text.length;) {
    scanner.scan();
    const char = text[scanner.getTokenOffset()];
    if (char === '"') strings++;
    else if (!",:]}".includes(char ?? ",")) others++;
    if (strings > LIMITS.jsonStrings || others > LIMITS.jsonValues) {
      return { fault: "it holds more values than the limit for JSON", offset: scanner.getTokenOffset() };
    }
    if (char === "}" || char === "]") depth = Math.max(0, depth - 1);
    else if ((char === "{" || char === "[") && ++depth > LIMITS.nesting) {
      return { fault: `nested deeper than ${LIMITS.nesting} levels`, offset: scanner.getTokenOffset() };
    }
  }
  return null;
}

/** The first syntax error or repeated key. */
function firstFault(text: string): Fault | null {
  let found = pastLimit(text);
  if (found) return found;
  const keys: Set<string>[] = [];
  visit(text, {
    onObjectBegin: () => void keys.push(new Set()),
    onObjectEnd: () => void keys.pop(),
    onObjectProperty(key, offset) {
      if (keys.at(-1)?.has(key)) found ??= { fault: `duplicate key '${key}'`, offset };
      keys.at(-1)?.add(key);
    },
    onError(code, offset, length) {
      const reason = printParseErrorCode(code).replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
      const cut = offset >= text.trimEnd().length ||
        (offset + length >= text.trimEnd().length && !/[\]}]$/.test(text.trimEnd()));
      found ??= { fault: cut ? `EOF before the JSON is complete (${reason})` : `not JSON: ${reason}`, offset };
    },
  }, { disallowComments: true });
  return found;
}

/** How many keys a parsed value holds, or Infinity when it nests past the limit. */
function keysIn(value: unknown, depth: number): number {
  if (typeof value !== "object" || value === null) return 0;
  if (depth >= LIMITS.nesting) return Infinity;
  const children = Array.isArray(value) ? value : Object.values(value);
  let keys = children === value ? 0 : children.length;
  for (const child of children) if (typeof child === "object") keys += keysIn(child, depth + 1);
  return keys;
}

/** At least the number of keys written in a JSON text: colons that follow an unescaped quote. */
function keysWritten(text: string): number {
  let keys = 0;
  for (const match of text.matchAll(/:(?<=(\\*)"[ \t\n\r]*:)/g)) {
    if ((match[1] ?? "").length % 2 === 0) keys++;
  }
  return keys;
}

/** Parses JSON and refuses a repeated key, which `JSON.parse` would settle silently in favour of the last. */
export function parseJson(text: string): { readonly value: unknown } | Fault {
  const excess = text.length > 2 * LIMITS.jsonValues ? pastLimit(text) : null;
  if (excess) return fenceFault(text) ?? excess;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return fenceFault(text) ?? firstFault(text) ?? { fault: "not JSON" };
  }
  // The slow, exact pass is needed only when some written key did not survive.
  return keysIn(value, 0) === keysWritten(text) ? { value } : firstFault(text) ?? { value };
}

/** JSON as it is stored: indented, so that each array item has its own line in a diff. */
export const prettyJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
