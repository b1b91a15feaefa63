// The kinds of file that anchors may be written in. Each has a reader of its own in this folder.

import { LIMITS } from "../runtime/limits.ts";
import { extensionOf } from "../text/paths.ts";

export type SpecFormat = "markdown" | "sage_prose";

const BY_EXTENSION = new Map<string, SpecFormat>([
  ["md", "markdown"],
  ["markdown", "markdown"],
  ["mdx", "markdown"],
  ["sage", "sage_prose"],
]);

export const specFormatOf = (path: string): SpecFormat | undefined => BY_EXTENSION.get(extensionOf(path));

export const isProse = (path: string): boolean => specFormatOf(path) !== undefined;

/** Whether a text has more lines, and marks that open a list or a quotation, than its tree would have room for. */
export function hasTooManyBlocks(text: string): boolean {
  if (text.length <= LIMITS.markdownBlocks) return false;
  let blocks = 0;
  for (const [opening] of text.matchAll(/^(?=.)[-+*>\d.) \t]{0,200}/gm)) {
    blocks += 1 + (opening.match(/[-+*.)] |>/g)?.length ?? 0) / 2;
  }
  return blocks > LIMITS.markdownBlocks;
}
