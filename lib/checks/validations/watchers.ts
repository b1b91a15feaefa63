// Which lines a rule rests on.

import type { Extent } from "../../source/outline.ts";
import { claimExtent } from "./records/capture.ts";
import type { ReviewedAnchor } from "./reviews.ts";
import type { SourceFile } from "./sources.ts";

export interface Hold {
  readonly role: "rule" | "site" | "test" | "read" | "reached";
  readonly name: string;
  readonly file: string;
  readonly first: number;
  readonly last: number;
}

export function holdOf(
  role: Hold["role"],
  name: string,
  { path, lines }: Pick<SourceFile, "path" | "lines">,
  { from, to }: Extent,
): Hold {
  return { role, name, file: path, first: lines.lineAt(from), last: lines.lineAt(Math.max(from, to - 1)) };
}

/** In one file, whose text is given. What is only reached is known once the rule has been reviewed. */
export async function holdsIn(
  { anchor, review }: ReviewedAnchor,
  file: Pick<SourceFile, "path" | "lines">,
): Promise<Hold[]> {
  const watched = await review.watchedIn(file.path);
  const isHere = ({ path }: { path: string }): boolean => path === file.path;
  const evidence = [...anchor.sites, ...anchor.tests].filter((one) => isHere(one.file));
  const reads = watched.filter((one) => one.role === "read" && isHere(one.file));
  const reached = watched.flatMap(({ reach }) => reach.reached).filter(({ module }) => isHere(module));
  return [
    ...isHere(anchor.file) ? [holdOf("rule", anchor.id, file, claimExtent(anchor))] : [],
    ...evidence.map((one) => holdOf(one.role, one.name, file, one)),
    ...reads.flatMap(({ name, parts }) => parts.map(({ evidence }) => holdOf("read", name, file, evidence))),
    // Of a class, the members that are reached are listed themselves.
    ...reached.map(({ name, piece, unit }) =>
      holdOf("reached", name, file, unit?.whole ? { ...piece, to: piece.from } : piece)
    ),
  ];
}
