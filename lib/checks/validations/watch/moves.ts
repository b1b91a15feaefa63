// Finds what a reviewer named, also where it has moved since.

import { type Comparison, digestOfParts } from "../../../source/structure.ts";
import type { Fault } from "../../../text/encoding.ts";
import { extensionOf, insidePath, nameOf } from "../../../text/paths.ts";
import type { Inventory } from "../inventory.ts";
import { lineCount, linesPiece, type Named, namedSubject, ownDigest, shortened, type Subject } from "./subjects.ts";

/** Of lines that are hashed in the search for a range. */
const MOST_WORK = 500_000;

async function subjectAt(named: Named, inventory: Inventory, compare: Comparison): Promise<Subject | Fault> {
  const file = await inventory.sources(insidePath(named.file) ?? named.file);
  return "fault" in file ? file : namedSubject(named, file, compare);
}

async function* otherPlaces(named: Named, digest: string, inventory: Inventory): AsyncGenerator<Named> {
  const { symbol, lines } = named;
  const file = await inventory.sources(named.file);
  if (lines) {
    const length = lines[1] - lines[0];
    if ("fault" in file || lineCount(file) * (length + 1) > MOST_WORK) return;
    for (let start = 1; start + length <= lineCount(file); start++) {
      const range = [start, start + length] as const;
      if (shortened(digestOfParts([linesPiece(file, range).digest])) === digest) yield { ...named, lines: range };
    }
    return;
  }
  const word = symbol?.split(/ > |\./).at(-1) ?? "";
  for (const path of await inventory.tree.files()) {
    if (path === named.file || extensionOf(path) !== extensionOf(named.file)) continue;
    if (symbol === undefined && nameOf(path) !== nameOf(named.file)) continue;
    const other = await inventory.sources(path);
    if ("text" in other && other.text.includes(word)) yield { ...named, file: path };
  }
}

/** `digest` is the short one that it had. What is still there, though changed, has not moved; lines may have. */
export async function followed(
  named: Named,
  digest: string | null,
  inventory: Inventory,
  compare: Comparison,
): Promise<Subject | Fault> {
  const here = await subjectAt(named, inventory, compare);
  const isSame = (subject: Subject | Fault): boolean => "parts" in subject && shortened(ownDigest(subject)) === digest;
  if (digest === null || isSame(here) || ("parts" in here && !named.lines)) return here;
  for await (const place of otherPlaces(named, digest, inventory)) {
    const there = await subjectAt(place, inventory, compare);
    if (isSame(there)) return there;
  }
  return here;
}
