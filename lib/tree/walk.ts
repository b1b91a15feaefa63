// Lists a directory that is in no repository, leaving out what git would.

import ignore, { type Ignore } from "ignore";
import { decodeText } from "../text/encoding.ts";
import type { TreeEntry, Unreadable } from "./tree.ts";

interface Ignores {
  readonly prefix: string;
  readonly patterns: Ignore;
}

/** The deepest `.gitignore` that speaks of a path decides. */
function isIgnored(path: string, ignores: readonly Ignores[]): boolean {
  for (const { prefix, patterns } of ignores) {
    const { ignored, unignored } = patterns.test(path.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

export function walk(
  list: (directory: string) => readonly TreeEntry[] | Unreadable,
  read: (path: string) => Uint8Array | Unreadable,
): string[] {
  const files: string[] = [];
  const pending: [string, readonly Ignores[]][] = [["", []]];
  for (const [directory, inherited] of pending) {
    const entries = list(directory);
    if ("fault" in entries) {
      // Listed as a file, so that whoever reads it reports why it cannot be read.
      files.push(`${directory}/*`);
      continue;
    }
    if (directory !== "" && entries.some(({ name }) => name === ".git")) continue;
    const prefix = directory === "" ? "" : `${directory}/`;
    const bytes = entries.some(({ name }) => name === ".gitignore") ? read(`${prefix}.gitignore`) : null;
    const text = bytes instanceof Uint8Array ? decodeText(bytes) : null;
    const ignores = typeof text === "string"
      ? [{ prefix, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }, ...inherited]
      : inherited;
    for (const { name, kind } of entries) {
      const path = prefix + name;
      if (name === ".git" || kind === "special" || isIgnored(kind === "directory" ? `${path}/` : path, ignores)) {
        continue;
      }
      if (kind === "directory") pending.push([path, ignores]);
      else files.push(path);
    }
  }
  return files;
}
