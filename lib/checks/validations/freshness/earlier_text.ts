// The text that a review saw. A record holds only the ids of blobs, so this is known where git still has them.

import { wholeLines } from "../../../source/markers.ts";
import type { Comparison } from "../../../source/structure.ts";
import type { Inventory } from "../inventory.ts";
import { blobOf, rangeOf } from "../records/capture.ts";
import type { Input } from "../records/formats.ts";
import type { SourceFile } from "../sources.ts";

export interface EarlierText {
  ofLines(saved: { readonly file: string; readonly lines: string }): Promise<string | null>;
  ofName(path: string, name: string): Promise<string | null>;
}

/** The whole lines of all that goes by a name, as a record writes it. */
export async function textOfName(file: SourceFile, name: string, compare: Comparison): Promise<string> {
  const { units, writes, parsed } = await file.structure(compare);
  const pieces = [
    // In Rust each `impl` block has the name of its type.
    ...units.flatMap((unit) => [unit, ...unit.fields ?? []]).filter((unit) =>
      unit.name === name && unit.kind !== "module"
    ),
    ...writes.filter((write) => `${write.name}=` === name),
  ];
  const lines = pieces.map((piece) => wholeLines(file.text, piece));
  return parsed || lines.length > 0 ? lines.map(({ from, to }) => file.text.slice(from, to)).join("\n") : file.text;
}

export function earlierText(input: Input, inventory: Inventory): EarlierText {
  function fileAt(path: string): Promise<SourceFile | null> | null {
    const blob = blobOf(input, path);
    return blob === null ? null : inventory.earlier(blob, path);
  }
  return {
    async ofLines(saved) {
      const file = await fileAt(saved.file);
      const [first, last] = rangeOf(saved);
      return file && file.text.slice(file.lines.startOf(first), file.lines.startOf(last + 1)).replace(/\n$/, "");
    },
    async ofName(path, name) {
      const file = await fileAt(path);
      return file && textOfName(file, name, input.compare);
    },
  };
}
