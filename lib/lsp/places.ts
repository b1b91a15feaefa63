// Our places as the protocol's. Both count columns in UTF-16 code units.

import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Diagnostic, Location, Range } from "vscode-languageserver";
import type { Anchor, Evidence } from "../checks/validations/anchor.ts";
import type { Finding } from "../findings/finding.ts";
import { pathFromRoot } from "../tree/path_from_root.ts";

export interface Paths {
  /** From the root; null for anything that is no file under it. */
  pathOf(uri: string): string | null;
  uriOf(path: string): string;
}

/** `written` is the root as the editor spells it, which may be through a symbolic link. */
export function pathsOf(root: string, written: string): Paths {
  const spellings = new Map<string, string>();
  return {
    pathOf(uri) {
      const path = uri.startsWith("file:") ? pathFromRoot(root, root, fileURLToPath(uri)) || null : null;
      if (path !== null) spellings.set(path, uri);
      return path;
    },
    uriOf: (path) => spellings.get(path) ?? pathToFileURL(join(written, path)).href,
  };
}

function rangeAt(line: number | null, column: number | null, endLine = line, endColumn = column): Range {
  const position = (line: number | null, column: number | null) => ({
    line: (line ?? 1) - 1,
    character: (column ?? 1) - 1,
  });
  return { start: position(line, column), end: position(endLine, endColumn ?? column) };
}

export function locationOf({ file, offset }: Anchor | Evidence, { uriOf }: Paths): Location {
  const { line, column, source } = file.lines.placeAt(offset);
  return { uri: uriOf(file.path), range: rangeAt(line, column, line, source.length + 1) };
}

export function diagnosticOf(found: Finding, { uriOf }: Paths): Diagnostic {
  return {
    range: rangeAt(found.line, found.column, found.endLine, found.endColumn),
    severity: found.level === "error" ? 1 : 2,
    code: found.code,
    source: "countersign",
    message: `${found.message}\nhelp: ${found.remedy}`,
    relatedInformation: found.related.map(({ label, file, line, column }) => (
      { message: label, location: { uri: uriOf(file), range: rangeAt(line, column) } }
    )),
  };
}

/** A refusal is shown in the config, at the place that it names if it names one there. */
export function refusalDiagnostic(message: string): Diagnostic {
  const [, line = 1, column = 1] = /^countersign\.yaml:(\d+):(\d+)/.exec(message)?.map(Number) ?? [];
  return { range: rangeAt(line, column), severity: 1, source: "countersign", message };
}
