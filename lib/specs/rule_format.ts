// A format of specification that belongs to another tool. Each is one file under formats/.

import type { FormatName } from "../config/config.ts";
import type { Notation } from "../source/markers.ts";
import type { Flaw } from "../source/outline.ts";
import { isUnder } from "../text/paths.ts";
import type { Tree } from "../tree/tree.ts";
import type { Chapter } from "./chapter.ts";
import { specFormatOf } from "./prose.ts";

export interface Whereabouts {
  /** Whether a file defines rules. */
  isSpec(path: string): boolean;
  /** Whether the pointers in a file count. */
  isCode(path: string): boolean;
}

export interface RuleFormat {
  readonly name: FormatName;
  /** As its makers write it. */
  readonly title: string;
  /** Where it expects its files, in words. */
  readonly home: string;
  /** Matches a line of any file that defines a rule. */
  readonly hint: RegExp;
  /** Without one, its rules need no markers. */
  readonly notation?: Notation;
  /** How tasks, tests and code cite its rules by number. `hint` matches such a line, and is written for PCRE too. */
  readonly citing?: { readonly hint: RegExp; numbersIn(line: string): string[] };
  /** `roots` are those of `validations.specs`. */
  layout(tree: Tree, roots: readonly string[]): Whereabouts | Promise<Whereabouts>;
  read(text: string, path: string): Chapter;
}

const NO_SPEC =
  /(?:^|\/)(?:\.[^/]+|tests?|testdata|fixtures[^/]*|templates?|archived?|examples?|node_modules|vendor)\//i;

/** For a tool that reads whatever Markdown it is pointed at. */
export function anyMarkdown(roots: readonly string[]): Whereabouts["isSpec"] {
  return (path) =>
    specFormatOf(path) === "markdown" &&
    (roots.length > 0 ? roots.some((root) => isUnder(path, root)) : !NO_SPEC.test(path));
}

/** For a tool that keeps its files in one place: at the top, or in a project under one of the roots. */
export function fixedLayout(place: RegExp, roots: readonly string[]): Whereabouts {
  function isSpec(path: string): boolean {
    const found = place.exec(path);
    return found !== null && (found.index === 0 || roots.some((root) => root !== "" && isUnder(path, root)));
  }
  return { isSpec, isCode: () => true };
}

export const unparsed = (subject: string | null, message: string, offset: number): Flaw => (
  { code: "anchor_malformed", subject, message, offset }
);

/** A folder's or a heading's words as part of an id. */
export const slugOf = (words: string): string =>
  words.normalize("NFC").replace(/[^\p{L}\p{M}\p{N}_]+/gu, "-").replace(/^-|-$/g, "");

/** Where the specifications of examples are not read, neither are their markers. */
export const isLiveCode = (roots: readonly string[], path: string): boolean =>
  roots.length > 0 ||
  !/(?:^|\/)(?:testdata|fixtures[^/]*|templates?|archived?|examples?|node_modules|vendor)\//i.test(path) ||
  /\/(?:com|org|net)\/example\//.test(path);
