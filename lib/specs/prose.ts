// The kinds of file that anchors may be written in. Each has a reader of its own in this folder.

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
