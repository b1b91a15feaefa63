// The files of a tree, each read and parsed at most once. Parsers load only when the cache cannot answer.

import { LIMITS, tooLarge } from "../../runtime/limits.ts";
import { memoized, once } from "../../runtime/memoized.ts";
import { languageOf } from "../../source/languages.ts";
import type { Outline } from "../../source/outline.ts";
import { plainOutline } from "../../source/plain_outline.ts";
import type { Chapter } from "../../specs/anchors.ts";
import { extensionOf } from "../../text/paths.ts";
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

export const isProse = (path: string): boolean => /^(?:md|markdown|mdx|sage)$/.test(extensionOf(path));

export function sourceFile(path: string, text: string, cache: Cache): SourceFile | Unreadable {
  if (text.length > LIMITS.sourceBytes) return { fault: tooLarge(LIMITS.sourceBytes), cause: "too_large" };
  const lines = linesOf(text);
  const language = languageOf(path);
  const isSage = extensionOf(path) === "sage";
  return {
    path,
    text,
    lines,
    placeAt: (offset) => ({ file: path, ...lines.placeAt(offset) }),
    outline: once(() =>
      language
        ? cache.through(
          language.grammar,
          path,
          text,
          async () => (await import("../../source/syntax/outline.ts")).syntaxOutline(text, language),
        )
        : Promise.resolve(plainOutline(text))
    ),
    chapter: once(() =>
      cache.through(isSage ? "sage" : "markdown", path, text, async () => {
        const { markdownChapter, sageChapter } = await import("../../specs/anchors.ts");
        return isSage ? sageChapter(text) : markdownChapter(text);
      })
    ),
  };
}

/** `known` holds files that have been read already. */
export function sourcesOf(tree: Tree, cache: Cache, known: ReadonlyMap<string, SourceFile>): Sources {
  return memoized(async (path: string) => {
    const text = known.get(path) ?? await readText(tree, path);
    return typeof text === "string" ? sourceFile(path, text, cache) : text;
  });
}
