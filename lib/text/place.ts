// Where in a file or a commit something stands.

import { once } from "../runtime/memoized.ts";

export interface Place {
  readonly file?: string | null;
  readonly commit?: string | null;
  readonly line?: number;
  readonly column?: number;
  /** Just past its last character. */
  readonly end?: { readonly line: number; readonly column: number };
  /** The text of that line. */
  readonly source?: string;
}

/** A text that can turn offsets into lines. Lines and columns count from 1. */
export interface Lines {
  lineAt(offset: number): number;
  /** The offset where a line starts; past the last line, the text's length. */
  startOf(line: number): number;
  placeAt(offset: number): Required<Pick<Place, "line" | "column" | "source">>;
}

export function linesOf(text: string): Lines {
  const starts = once(() => {
    const found = [0];
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) found.push(at + 1);
    return found;
  });
  const startOf = (line: number): number => starts()[line - 1] ?? text.length;
  const lineAt = (offset: number): number => {
    let [low, high] = [1, starts().length];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (startOf(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  };
  return {
    lineAt,
    startOf,
    placeAt(offset) {
      const line = lineAt(offset);
      const end = line < starts().length ? startOf(line + 1) - 1 : text.length;
      return { line, column: offset - startOf(line) + 1, source: text.slice(startOf(line), end) };
    },
  };
}
