// A claim in the one form that all of its wrappings have.

import { type Comparison, digestOfParts, withoutMarkers } from "../../../source/structure.ts";
import type { Anchor } from "../anchor.ts";

const FENCED = /(^[ \t]*(?:```|~~~)[^]*?^[ \t]*(?:```|~~~))/m;

function unwrapped(prose: string): string {
  const bulleted = prose.replace(/^([ \t]*)[*+](?= )/gm, "$1-");
  const oneLine = bulleted.replace(/^[ \t]+(?=(?:-|\d+[.)]) )/gm, "\u21b3").split("\n").map((line) => line.trim()).join(
    " ",
  );
  // Spaces in code are its own.
  return oneLine.split(/(`[^`]*`)/).map((part, index) => {
    return index % 2 === 1 ? part : part.replace(/\s+/g, " ").replace(/ ?\| ?/g, "|").replace(/-{3,}/g, "---");
  }).join("").trim();
}

export function claimDigest({ claim, file, offset }: Anchor, compare: Comparison): string {
  const text = withoutMarkers(claim);
  if (compare === "text") return digestOfParts([text]);
  const isQuoted = /^\s*>/.test(file.lines.placeAt(offset).source);
  const unquoted = isQuoted ? text.replace(/^[ \t]*> ?/gm, "") : text;
  return digestOfParts(unquoted.split(FENCED).map((part, index) => index % 2 === 1 ? part : unwrapped(part)));
}
