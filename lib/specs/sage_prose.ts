// The triple-quoted prose of `.sage` files, which is Markdown.

import { type Lines, linesOf } from "../text/place.ts";
import type { Chapter } from "./chapter.ts";
import { markdownChapter } from "./markdown.ts";

/** Adds what the block that starts at `start` holds, with offsets into the file. */
function addBlock(chapter: Chapter, block: string, start: number, file: Lines): void {
  // The first line follows the quotes, so its indentation says nothing.
  const [first = "", ...rest] = block.split("\n");
  const indents = rest.filter((line) => line.trim() !== "").map((line) => line.search(/\S/));
  const indent = indents.reduce((least, width) => Math.min(least, width), Infinity);
  const prose = [first.trimStart(), ...rest.map((line) => line.slice(indent))].join("\n");
  const lines = linesOf(prose);

  function inFile<T extends { readonly offset: number }>(found: T): T {
    const { line, column } = lines.placeAt(found.offset);
    const from = line === 1 ? start + first.search(/\S/) : file.startOf(file.lineAt(start) + line - 1) + indent;
    return { ...found, offset: from + column - 1 };
  }

  const { anchors, references, flaws } = markdownChapter(prose);
  for (const anchor of anchors) chapter.anchors.push(inFile(anchor));
  for (const reference of references) chapter.references.push(inFile(reference));
  for (const flaw of flaws) chapter.flaws.push(inFile(flaw));
}

export function sageChapter(text: string): Chapter {
  const chapter: Chapter = { anchors: [], references: [], flaws: [] };
  const file = linesOf(text);
  // A comment is matched only so that quotes inside it open no block.
  for (const match of text.matchAll(/\/\/.*|"""([^]*?)(?:"""|$)/g)) {
    if (match[1] !== undefined) addBlock(chapter, match[1], match.index + 3, file);
  }
  return chapter;
}
