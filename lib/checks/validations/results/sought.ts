// A test, as it is looked for among the reported cases.

import type { TestCase } from "./junit.ts";

export interface Sought {
  /** Each of its cases is in one of these: a file of the tree, a Go package's folder, a class, or `ANYWHERE`. */
  readonly places: readonly string[];
  /** The ways to name it. Each of its cases has all the words of one. */
  readonly spellings: readonly (readonly string[])[];
  /** `report` is the name of the file of results. */
  fits(one: TestCase, report: string): boolean;
  /** Why the cases that fit in one file of results may not be its own. */
  doubtIn(cases: readonly TestCase[]): string | null;
  /** What tells it from a namesake in another file of results, where `fits` cannot. */
  homeOf?(one: TestCase): string;
  /** The tests of a class, each of which must have run. */
  readonly members?: readonly string[];
}

/** The place of a case that names no file of the tree. */
export const ANYWHERE = "";

export const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? [];

/** `literals` are the parts of a title between its placeholders. A word that touches one may go on in it. */
export const wholeWordsIn = (literals: readonly string[]): string[] =>
  wordsIn(literals.join("\0").split(/[^\p{L}\p{N}\0]+/u).filter((word) => !word.includes("\0")).join(" "));

/** Go writes a subtest's spaces as underscores. More than a few wildcards would make a mismatch slow. */
export function patternOf(literals: readonly string[]): string {
  const kept = literals.length > 6 ? [...literals.slice(0, 5), ...literals.slice(-1)] : literals;
  return kept.map((text) => text.replace(/[^\w ]/gu, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`))
    .join(".*").replaceAll(" ", "[ _]");
}

/** A path, then what is left of it without each of its leading folders. */
export const tailsOf = (path: string): string[] =>
  path.split("/").slice(-64).map((_, first, parts) => parts.slice(first).join("/"));
