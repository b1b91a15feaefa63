import stringWidth from "string-width";
import { oneLine } from "./inert.ts";

/** Rows as columns aligned with spaces, by their width on a terminal. */
export function table(rows: readonly (readonly string[])[], indent = ""): string {
  const cells = rows.map((row) => row.map(oneLine));
  const widths: number[] = [];
  for (const row of cells) {
    row.forEach((cell, index) => widths[index] = Math.max(widths[index] ?? 0, stringWidth(cell)));
  }
  const padded = (cell: string, index: number): string => cell + " ".repeat((widths[index] ?? 0) - stringWidth(cell));
  return cells.map((row) => `${(indent + row.map(padded).join("  ")).trimEnd()}\n`).join("");
}
