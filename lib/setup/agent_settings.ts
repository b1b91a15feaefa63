// Adds to an agent's settings, leaving all that they hold as it is.

import { applyEdits, findNodeAtLocation, type JSONPath, modify, parse, type ParseError, parseTree } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { Refusal } from "../runtime/refusal.ts";
import { isMap } from "../text/is_map.ts";

export interface Addition {
  readonly path: JSONPath;
  readonly value: unknown;
  /** For an item of a list: the text by which an earlier one is known. */
  readonly mark?: string;
}

function valueAt(root: unknown, path: JSONPath): unknown {
  return path.reduce((value, key) => isMap(value) && Object.hasOwn(value, key) ? value[key] : undefined, root);
}

export function withJsonAdded(name: string, written: string, additions: readonly Addition[]): string {
  const bom = written.startsWith("\ufeff") ? "\ufeff" : "";
  let text = written.trim() === "" ? "{}\n" : written.slice(bom.length);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = {
    insertSpaces: indent[0] === " ",
    tabSize: indent.length,
    eol: text.includes("\r\n") ? "\r\n" : "\n",
  };
  for (const { path, value, mark } of additions) {
    const errors: ParseError[] = [];
    const root: unknown = parse(text, errors, { allowTrailingComma: true });
    const there = valueAt(root, path);
    const tree = parseTree(text, [], { allowTrailingComma: true });
    const isTwice = path.some((key, length) => {
      const members = tree && findNodeAtLocation(tree, path.slice(0, length))?.children;
      return (members?.filter(({ children }) => children?.[0]?.value === key).length ?? 0) > 1;
    });
    if (isTwice) throw new Refusal(`${name} has a key of ${path.join(".")} twice; mend it first`);
    const parents = path.map((_, length) => valueAt(root, path.slice(0, length)));
    const fits = parents.every((parent) => parent === undefined || isMap(parent)) &&
      (!mark || there === undefined || Array.isArray(there));
    if (errors.length > 0 || !fits) {
      throw new Refusal(`${name} is not settings in JSON that ${path.join(".")} can be added to; mend it first`);
    }
    if (mark ? JSON.stringify(there ?? []).includes(mark) : there !== undefined) continue;
    text = applyEdits(text, modify(text, mark ? [...path, -1] : path, value, { formattingOptions }));
  }
  return bom + text;
}

function tomlOf(name: string, text: string): unknown {
  try {
    return parseToml(text.replace(/^\ufeff/, ""));
  } catch {
    throw new Refusal(`${name} is not TOML that a table can be added to; add [mcp_servers.countersign] yourself`);
  }
}

export function withTomlServer(name: string, text: string): string {
  if (valueAt(tomlOf(name, text), ["mcp_servers", "countersign"]) !== undefined) return text;
  const table = `${text === "" ? "" : "\n"}[mcp_servers.countersign]\ncommand = "countersign"\nargs = ["mcp"]\n`;
  const grown = text + (text.includes("\r\n") ? table.replaceAll("\n", "\r\n") : table);
  tomlOf(name, grown);
  return grown;
}
