// What decides whether a site runs: the heads of the statements around it, and the arms that could take its place.

import type { Node } from "web-tree-sitter";
import type { Extent } from "../outline.ts";
import { digestOfParts, type Piece } from "../structure.ts";
import { bodiesOf, itemOf, type Source } from "../syntax/items.ts";
import { armsAround, armsBeside, fallsThrough, labelOfArm, neighboursOfRows } from "../syntax/rows.ts";
import { type Cutter, extentOf } from "./pieces.ts";
import { holds } from "./plain_tree.ts";

/** A literal, a constant or a variant. */
const PLAIN_LABEL = /^(?:".*"|'.*'|-?\d[\w.]*|[.:]\w+|[A-Z]\w*|\w+(?:(?:\.|::)\w+)+)$/;

/** A statement without its blocks, the other rows of what holds `inner`, and the branches of an `if` that come later. */
export function narrowHead(node: Node, inner: Extent, owner: string, source: Source, cutter: Cutter): Piece {
  const item = itemOf(node, source);
  const neighbours = neighboursOfRows(inner, source).filter((extent) => extent.from < extent.to && holds(item, extent));
  const bodies = bodiesOf(node, source).map(extentOf).filter((body) => !neighbours.some((one) => holds(one, body)));
  const branch = bodies.findIndex(({ from, to }) => from <= inner.from && inner.from < to);
  const isIf = /^if\b/.test(source.code.slice(node.startIndex, node.startIndex + 3));
  const later = isIf ? bodies.slice(branch, branch + 1).map(({ to }) => ({ from: to, to: item.to })) : [];
  const holes = [...neighbours, ...branch < 0 ? [inner] : [...bodies, ...later]].sort((a, b) => a.from - b.from);
  const head = cutter.frame(item, holes, owner);
  return { ...head, digest: digestOfParts([head.digest, String(branch)]) };
}

/** What an arm matches. Null where that is a condition, or everything. */
function valuesOf(arm: Node, source: Source): string[] | null {
  const { from, to } = labelOfArm(arm, source);
  let label = source.code.slice(from, to).replace(/^(?:case|when|in|is)\b/, "").replace(
    /\s(?:if|when|where)\s[^]*/,
    "",
  );
  for (let depth = 0; depth < 8; depth++) label = label.replace(/\([^(){}]*\)|\{[^(){}]*\}/g, "");
  const values = label.split(/[,|]/).map((value) => value.trim());
  if (!values.every((value) => PLAIN_LABEL.test(value))) return null;
  return values.map((value) => value.replace(/^[\w.:]*[.:](?=[A-Za-z])/, "").replaceAll("'", '"'));
}

const isLiteral = (value: string): boolean => /^["\d-]/.test(value);

/** A constant may have the value of any literal. */
const mayBeEqual = (one: string, other: string): boolean => one === other || isLiteral(one) !== isLiteral(other);

/** The labels of the arms that may match first, or run on into it. For a default, those are all the others. */
export function rivalLabels(inner: Extent, owner: string, source: Source, cutter: Cutter): Piece[] {
  return armsAround(inner.from, source).flatMap((arm) => {
    const [own, arms] = [valuesOf(arm, source), armsBeside(arm, source)];
    const isDefault = /^default\b/.test(source.code.slice(arm.startIndex, arm.startIndex + 8));
    const isRival = (other: Node): boolean => {
      if (other.startIndex >= arm.startIndex) return isDefault && other.id !== arm.id;
      const theirs = valuesOf(other, source);
      const runsIntoIt = arms.slice(arms.indexOf(other)).every((one) =>
        one.startIndex >= arm.startIndex || fallsThrough(one, source)
      );
      return own === null || theirs === null || runsIntoIt ||
        theirs.some((value) => own.some((one) => mayBeEqual(one, value)));
    };
    return arms.filter(isRival).map((rival) => cutter.piece(labelOfArm(rival, source), owner));
  });
}
