// The files of a tree, each read and parsed at most once. Parsers load only when the cache cannot answer.

import { Repository } from "../../git/repository.ts";
import { LIMITS, tooLarge } from "../../runtime/limits.ts";
import { memoized, once } from "../../runtime/memoized.ts";
import type { Language } from "../../source/language.ts";
import { languageOf } from "../../source/languages.ts";
import type { Notation } from "../../source/markers.ts";
import type { Outline } from "../../source/outline.ts";
import { plainOutline } from "../../source/plain_outline.ts";
import { type Codebase, codebaseOf } from "../../source/reach/codebase.ts";
import type { Module } from "../../source/reach/resolve.ts";
import { type Comparison, plainStructure, type Structure, type Tests } from "../../source/structure.ts";
import type { Chapter } from "../../specs/chapter.ts";
import { hasTooManyBlocks, isProse, specFormatOf } from "../../specs/prose.ts";
import type { RuleFormat } from "../../specs/rule_format.ts";
import { decodeText, isLongerThan } from "../../text/encoding.ts";
import { type Lines, linesOf, type Place } from "../../text/place.ts";
import type { Cache } from "../../tree/cache.ts";
import type { FileNames } from "../../tree/file_names.ts";
import { readText, type Tree, type Unreadable } from "../../tree/tree.ts";
import { parsedChapter, parsedOutline, parsedStructure, parsedTests } from "./parsing.ts";
import type { View } from "./view.ts";

export interface SourceFile {
  readonly path: string;
  readonly text: string;
  readonly lines: Lines;
  readonly language: Language | undefined;
  placeAt(offset: number): Place;
  outline(): Promise<Outline>;
  /** In our own format, or else in another tool's. */
  chapter(format?: RuleFormat): Promise<Chapter>;
  structure(compare: Comparison): Promise<Structure>;
  /** The names that it calls. A search of many files reads these, since they are far smaller than the structure. */
  called(compare: Comparison): Promise<readonly string[]>;
  tests(compare: Comparison): Promise<Tests>;
}

export type Sources = (path: string) => Promise<SourceFile | Unreadable>;

const MAY_BE_MARKED = /\{(?:anchor|test)\}`|sage::test/;

export function sourceFile(
  path: string,
  text: string,
  cache: Cache,
  language: Language | undefined = languageOf(path),
  notations: readonly Notation[] = [],
): SourceFile | Unreadable {
  if (isLongerThan(text, LIMITS.sourceBytes)) return { fault: tooLarge(LIMITS.sourceBytes), cause: "too_large" };
  if (isProse(path) && hasTooManyBlocks(text)) {
    return { fault: `longer than the limit of ${LIMITS.markdownBlocks} lines and list items`, cause: "too_large" };
  }
  const mayHaveMany = !isProse(path) && text.length > 8 * LIMITS.markersInFile;
  if (mayHaveMany && text.split(MAY_BE_MARKED).length - 1 > LIMITS.markersInFile) {
    return { fault: `it has more markers than the limit of ${LIMITS.markersInFile}`, cause: "too_large" };
  }
  const lines = linesOf(text);
  const format = specFormatOf(path) ?? "markdown";
  const kind = [language?.grammar, ...notations.map(({ name }) => name)].join(" ");
  const outline = once(async (): Promise<Outline> => {
    if (!language) return plainOutline(text, notations);
    return await cache.through(
      `outline ${kind}`,
      path,
      text,
      () => parsedOutline(text, language, notations.map(({ name }) => name)),
    );
  });
  const structure = memoized(async (compare: Comparison): Promise<Structure> => {
    const marks = async () =>
      (MAY_BE_MARKED.test(text) || notations.length > 0) && !isProse(path) ? (await outline()).marks : [];
    if (!language) return plainStructure(text, await marks());
    const read = async () => parsedStructure(text, language, compare, await marks());
    return cache.through(`structure ${kind} ${compare}`, path, text, read);
  });
  const called = memoized((compare: Comparison) =>
    cache.through(`called ${kind} ${compare}`, path, text, async () => {
      const { called, imports } = await structure(compare);
      const aliased = imports.filter(({ name }) => called.includes(name)).flatMap(({ path }) => path.slice(-1));
      return [...new Set([...called, ...aliased])];
    })
  );
  const tests = memoized(async (compare: Comparison): Promise<Tests> => {
    if (!language) return { marks: [], spots: [], setUps: [] };
    const read = () => parsedTests(text, language, compare);
    return await cache.through(`structure ${language.grammar} ${compare} tests`, path, text, read);
  });
  return {
    path,
    text,
    lines,
    language,
    placeAt: (offset) => ({ file: path, ...lines.placeAt(offset) }),
    outline,
    chapter: memoized((other?: RuleFormat) =>
      cache.through(`outline ${other?.name ?? format}`, path, text, () => parsedChapter(text, path, format, other))
    ),
    structure,
    called,
    tests,
  };
}

export function fileInView(view: View, path: string, text: string, cache: Cache): SourceFile | Unreadable {
  const notations = view.formats.flatMap(({ format: { notation }, isCode }) =>
    notation && !isProse(path) && isCode(path) && notation.hint.test(text) ? [notation] : []
  );
  return sourceFile(path, text, cache, view.languageOf(path), notations);
}

/** `known` holds files that have been read already. */
export function sourcesOf(tree: Tree, view: View, cache: Cache, known: ReadonlyMap<string, SourceFile>): Sources {
  return memoized(async (path: string) => {
    const text = known.get(path) ?? await readText(tree, path);
    return typeof text === "string" ? fileInView(view, path, text, cache) : text;
  });
}

/** Null for a file that cannot be read. */
export type Modules = (path: string) => Promise<Module | null>;

export const modulesOf = (sources: Sources, compare: Comparison): Modules =>
  memoized(async (path: string) => {
    const file = await sources(path);
    return "fault" in file ? null : { path, language: file.language, structure: await file.structure(compare) };
  });

export function codebaseIn(names: FileNames, sources: Sources, modules: Modules): Codebase {
  async function text(path: string): Promise<string> {
    const file = await sources(path);
    return "fault" in file ? "" : file.text;
  }
  return codebaseOf(names, text, modules);
}

/** A file as a blob holds it; null where git does not have that blob. */
export type EarlierSources = (blob: string, path: string) => Promise<SourceFile | null>;

export function earlierSources(repository: Repository | null, view: View, cache: Cache): EarlierSources {
  const read = memoized(async ({ blob, path }: { blob: string; path: string }) => {
    const object = await repository?.read(blob);
    const text = object?.type === "blob" && object.bytes ? decodeText(object.bytes) : null;
    const file = typeof text === "string" ? sourceFile(path, text, cache, view.languageOf(path)) : null;
    return file && "text" in file ? file : null;
  }, ({ blob, path }) => `${blob} ${path}`);
  return (blob, path) => read({ blob, path });
}
