// Cuts pieces out of a parsed file.

import type { Node } from "web-tree-sitter";
import type { Syntax } from "../layout.ts";
import { wholeLines } from "../markers.ts";
import type { Extent } from "../outline.ts";
import { type Comparison, digestOfParts, type Piece, withoutMarkers } from "../structure.ts";
import type { Source } from "../syntax/items.ts";
import { keyOfUse, type Use } from "../use.ts";
import { type Directive, directivesIn, helpText } from "./directives.ts";
import { around, eachNode, holds, startingIn } from "./plain_tree.ts";
import { tokensOf, withoutStrayEnd } from "./tokens.ts";
import { type Occurrence, usesOf } from "./uses.ts";

export interface Cutter {
  readonly uses: readonly Occurrence[];
  /** Those above the first line of code, and not on it. */
  readonly fileDirectives: readonly string[];
  piece(extent: Extent, owner: string): Piece;
  /** All but some holes. How many there are, and where, is no part of it. */
  frame(extent: Extent, holes: readonly Extent[], owner: string): Piece;
}

export const extentOf = ({ startIndex, endIndex }: Node): Extent => ({ from: startIndex, to: endIndex });

const inOrder = <T extends Extent>(extents: T[]): T[] => extents.sort((a, b) => a.from - b.from);

function allDirectives(comments: readonly Extent[], docstrings: readonly Node[], source: Source): Directive[] {
  const isHelp = (node: Node): boolean => source.language.layout?.isHelpText?.(node) ?? false;
  const prose = inOrder([...comments, ...docstrings.map(extentOf)]);
  const help = docstrings.filter(isHelp).map((node) => helpText(extentOf(node), source));
  return inOrder([...directivesIn(prose, source), ...help.filter(({ text }) => text !== "")]);
}

/** With the comment lines straight above it, and a comment at the end of its last line. */
function withComments({ from, to }: Extent, { text, code }: Source): Extent {
  const lines = wholeLines(code, { from, to });
  const isBlank = (of: string, start: number, end: number): boolean => !/\S/.test(of.slice(start, end));
  let top = isBlank(code, lines.from, from) ? lines.from : from;
  while (top > 0 && text[top - 1] === "\n") {
    const above = top < 2 ? 0 : code.lastIndexOf("\n", top - 2) + 1;
    if (!isBlank(code, above, top) || isBlank(text, above, top)) break;
    top = above;
  }
  return { from: top, to: isBlank(code, to, lines.to) ? lines.to : to };
}

/** Each once. Of a local variable, only its members lead out of the piece. */
function usesIn(occurrences: readonly Occurrence[]): Use[] {
  const uses = occurrences.flatMap(({ use, locals }): Use[] => {
    if (locals.length === 0) return [use];
    return use.parts.length > 1 ? [{ ...use, kind: "member", parts: use.parts.slice(1) }] : [];
  });
  return [...new Map(uses.map((use) => [keyOfUse(use), use])).values()];
}

export function cutterOf(tree: Syntax, source: Source, comments: readonly Extent[], compare: Comparison): Cutter {
  const { text, root, language } = source;
  // A string that is formatted runs code.
  const docstrings = (language.docstrings?.(root) ?? []).filter((node) => !/^r?f/i.test(node.text.slice(0, 2)));
  const tokens = tokensOf(tree, source, new Map(docstrings.map(({ startIndex, endIndex }) => [startIndex, endIndex])));
  const directives = allDirectives(comments, docstrings, source);
  const uses = usesOf(tree, source);
  const errors: Extent[] = [];
  if (root.hasError) eachNode(tree, (node) => void (node.type === "ERROR" && errors.push(node)));

  const byText = (extent: Extent): boolean =>
    compare === "text" || errors.some(({ from, to }) => from < extent.to && extent.from < to);
  const rawText = ({ from, to }: Extent): string => withoutMarkers(text.slice(from, to));
  const directivesOn = (extent: Extent): string[] =>
    directives.length === 0 ? [] : startingIn(directives, withComments(extent, source)).map(({ text }) => text);

  function partsOf(extent: Extent): string[] {
    if (byText(extent)) return [rawText(extent)];
    const inside = startingIn(tokens, extent);
    const kept = holds(extent, tree) ? inside : withoutStrayEnd(inside);
    return [...kept.map(({ shape, text }, index) => index === 0 ? text : `${shape} ${text}`), ...directivesOn(extent)];
  }

  const firstCode = tokens[0] ? withComments(tokens[0], source).from : text.length;
  return {
    uses,
    fileDirectives: [
      ...startingIn(directives, { from: 0, to: firstCode }),
      ...tokens.slice(0, 1).filter(({ text }) => text.startsWith('"use ')),
    ].map(({ text }) => text),
    piece: (extent, owner) => ({
      from: extent.from,
      to: extent.to,
      digest: digestOfParts(partsOf(extent)),
      uses: usesIn(startingIn(uses, extent)),
      owner,
    }),
    frame(extent, holes, owner) {
      const parts = around(withComments(extent, source), holes.map((hole) => withComments(hole, source)));
      const words = parts.flatMap((part) => {
        if (compare === "text") return rawText(part).trim() || [];
        return [...startingIn(tokens, part), ...startingIn(directives, part)].map(({ text }) => text);
      });
      const used = usesIn(parts.flatMap((part) => startingIn(uses, part)));
      return { from: extent.from, to: extent.to, digest: digestOfParts(words), uses: used, owner };
    },
  };
}
