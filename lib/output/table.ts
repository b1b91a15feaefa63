import { oneLine } from "./inert.ts";

/** Rows as columns aligned with spaces. */
export function table(rows: readonly (readonly string[])[], indent = ""): string {
  const cells = rows.map((row) => row.map(oneLine));
  const widths: number[] = [];
  for (const row of cells) row.forEach((cell, index) => widths[index] = Math.max(widths[index] ?? 0, cell.length));
  return cells.map((row) =>
    `${(indent + row.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join("  ")).trimEnd()}\n`
  ).join("");
}
