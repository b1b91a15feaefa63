// What in comments and docstrings is read by a tool, and so is no mere prose.

import { singleSpaced } from "../../text/spacing.ts";
import { commentLines } from "../markers.ts";
import type { Extent } from "../outline.ts";
import { withoutMarkers } from "../structure.ts";
import type { Source } from "../syntax/items.ts";

export interface Directive extends Extent {
  readonly text: string;
}

const DIRECTIVE = new RegExp([
  // Build tags and instructions to a compiler, bundler or runner.
  String.raw`^(?:go:\w|\+build\b|export \w+$|line \S+:\d|#(?:cgo|include|define)\b|!\s*/|-\*-|<reference\b)`,
  String.raw`^(?:(?:en)?coding\s*[:=]|frozen_string_literal:|typed:|cython:|distutils:|swift-tools-version|@dart\b)`,
  String.raw`^(?:[@#]__[A-Z_]+__|webpack[A-Z]\w+:|@(?:jsx\w*|flow|vite-\w+|(?:jest|vitest)-\w+|ngInject)\b)`,
  // PHPUnit's and Doctrine's annotations.
  String
    .raw`^@(?:test\w*|dataProvider|depends|requires|group|before\w*|after\w*|expected\w+|doesNot\w+|[A-Z][\w\\]*\()`,
  // Suppressions.
  String.raw`^(?:type|pragma|pylint|pyright|mypy|ruff|flake8|rubocop|swiftlint|phpcs|lint|ignore|credo|luacheck):`,
  String.raw`^(?:eslint[- ]|[to]x?slint|oxlint|biome-ignore|deno-(?:lint|coverage)|@ts-|shellcheck |@phpstan-|@psalm-)`,
  String.raw`^(?:(?:istanbul|c8|v8) ignore|noinspection|falls? ?through\W*$|-?@diagnostic)`,
  String.raw`\b(?:noqa|NOQA|nolint|NOLINT\w*|nosec|NOSONAR|nosemgrep)\b`,
].join("|"));

/** These open an example that is run, up to a blank line. */
const PROMPT = /^(?:>>>|iex(?:\(\d+\))?>)(?: |$)/;
/** What one of Go's examples must print, up to the end of the comment. */
const OUTPUT = /^(?:Unordered o|O)utput:/;
const FENCE = /^```(\S*)/;

/** An optimizer's hint, or code for one database only. */
const isSqlHint = ({ language, text }: Source, { from }: Extent): boolean =>
  language.grammar === "sql" && /^\/\*[+!]/.test(text.slice(from, from + 3));

/** `prose` are comments and docstrings, in order. */
export function directivesIn(prose: readonly Extent[], source: Source): Directive[] {
  const found: Directive[] = [];
  let example: "prompt" | "output" | "fence" | "quoted" | null = null;
  for (const { comment, body, offset, end, adjoins } of commentLines(source.text, prose)) {
    if (!adjoins || (example === "prompt" && body === "")) example = null;
    const fence = FENCE.exec(body)?.[1];
    const isDoc = source.language.layout?.doctestFences && /^\/[/*][/*!]/.test(source.text.substr(comment.from, 3));
    if (fence !== undefined && isDoc) {
      const isRun: boolean = /^(?:rust|no_run|should_panic|compile_fail|edition|$)/.test(fence);
      const opened = isRun ? "fence" : "quoted";
      example = example === null ? opened : null;
    } else if (example === null && PROMPT.test(body)) example = "prompt";
    else if (example === null && source.language.grammar === "go" && OUTPUT.test(body)) example = "output";
    const counts = (example !== null && example !== "quoted") || DIRECTIVE.test(body.slice(0, 300));
    const text = counts || isSqlHint(source, comment) ? singleSpaced(withoutMarkers(body)) : "";
    if (text !== "") found.push({ from: offset, to: end, text });
  }
  return found;
}

/** The words of a docstring that a decorator may turn into help text. */
export function helpText({ from, to }: Extent, { text }: Source): Directive {
  const words = withoutMarkers(text.slice(from, to)).replace(/^\w?["']+|["']+$/g, "");
  return { from, to, text: singleSpaced(words) };
}
