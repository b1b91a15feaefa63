import { Buffer } from "node:buffer";

export interface TreeObjectEntry {
  /** The first three digits: 100 for a file, 400 for a folder, 120 for a link, 160 for a submodule. */
  readonly mode: string;
  readonly name: string;
  readonly id: string;
}

/** What a tree object lists. */
export function entriesOf(tree: Uint8Array, objectFormat: string): TreeObjectEntry[] {
  const idLength = objectFormat === "sha256" ? 32 : 20;
  const bytes = Buffer.from(tree);
  const entries: TreeObjectEntry[] = [];
  for (let at = 0, end; (end = bytes.indexOf(0, at)) >= 0; at = end + 1 + idLength) {
    entries.push({
      mode: bytes.toString("latin1", at, at + 3),
      name: bytes.toString("utf8", bytes.indexOf(" ", at) + 1, end),
      id: bytes.toString("hex", end + 1, end + 1 + idLength),
    });
  }
  return entries;
}
