// The files of a tree, each read and parsed at most once. Parsers load only when the cache cannot answer.

import { LIMITS, tooLarge } from "../../runtime/limits.ts";
import { memoized, once } from "../../runtime/memoized.ts";
import type { Language } from "../../source/language.ts";
import { languageOf } from "../../source/languages.ts";
import type { Outline } from "../../source/outline.ts";
import { plainOutline } from "../../source/plain_outline.ts";
import type { Chapter } from "../../specs/chapter.ts";
import { type SpecFormat, specFormatOf } from "../../specs/formats.ts";
import { type Lines, linesOf, type Place } from "../../text/place.ts";
import type { Cache } from "../../tree/cache.ts";
import { readText, type Tree, type Unreadable } from "../../tree/tree.ts";

export interface SourceFile {
  readonly path: string;
  readonly text: string;
  readonly lines: Lines;
  placeAt(offset: number): Place;
  outline(): Promise<Outline>;
  chapter(): Promise<Chapter>;
}

export type Sources = (path: string) => Promise<SourceFile | Unreadable>;

const SPEC_READERS: Record<SpecFormat, (text: string) => Promise<Chapter>> = {
  markdown: async (text) => (await import("../../specs/markdown.ts")).markdownChapter(text),
  sage_prose: async (text) => (await import("../../specs/sage_prose.ts")).sageChapter(text),
};

async function parseSource(text: string, language: Language): Promise<Outline> {
  const { syntaxOutline } = await import("../../source/syntax/outline.ts");
  return syntaxOutline(text, language);
}

export function sourceFile(path: string, text: string, cache: Cache): SourceFile | Unreadable {
  if (text.length > LIMITS.sourceBytes) return { fault: tooLarge(LIMITS.sourceBytes), cause: "too_large" };
  const lines = linesOf(text);
  const language = languageOf(path);
  const format = specFormatOf(path) ?? "markdown";
  return {
    path,
    text,
    lines,
    placeAt: (offset) => ({ file: path, ...lines.placeAt(offset) }),
    outline: once(() => {
      if (!language) return Promise.resolve(plainOutline(text));
      return cache.through(language.grammar, path, text, () => parseSource(text, language));
    }),
    chapter: once(() => cache.through(format, path, text, () => SPEC_READERS[format](text))),
  };
}

/** `known` holds files that have been read already. */
export function sourcesOf(tree: Tree, cache: Cache, known: ReadonlyMap<string, SourceFile>): Sources {
  return memoized(async (path: string) => {
    const text = known.get(path) ?? await readText(tree, path);
    return typeof text === "string" ? sourceFile(path, text, cache) : text;
  });
}
