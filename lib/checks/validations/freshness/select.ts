// What a selector selects in a file today.

import type { Fault } from "../../../text/encoding.ts";
import { byText, counted } from "../../../text/wording.ts";
import type { Inventory } from "../inventory.ts";
import type { SageSelector } from "../records/sage.ts";
import type { Selector } from "../records/version_1.ts";
import type { SourceFile } from "../sources.ts";

export interface Selection {
  readonly text: string;
  readonly offset: number;
}

export const GONE: Fault = { fault: "it is no longer there" };

function lineRange({ text, lines }: SourceFile, start: number, end: number): Selection | Fault {
  const count = text === "" ? 0 : lines.lineAt(text.length - 1);
  if (end > count) return { fault: `the range is out of bounds: the file has ${counted(count, "line")}` };
  return { text: text.slice(lines.startOf(start), lines.startOf(end + 1)), offset: lines.startOf(start) };
}

export async function select(
  inventory: Inventory,
  file: SourceFile,
  selector: Selector,
): Promise<Selection | Fault> {
  switch (selector.kind) {
    case "whole_file":
      return { text: file.text, offset: 0 };
    case "line_range":
      return lineRange(file, selector.start, selector.end);
    case "claim": {
      const anchor = inventory.anchors.get(selector.anchor_id);
      if (anchor?.file.path === file.path) {
        return { text: anchor.claim, offset: Math.max(anchor.offset, file.text.indexOf(anchor.claim, anchor.offset)) };
      }
      return anchor ? { fault: `it has moved to ${anchor.file.path}` } : GONE;
    }
    case "symbol": {
      // Overloads, and a type with its `impl` blocks, share a name. Their order in the file is no change.
      const spans = (await file.outline()).definitions.filter(({ name }) => name === selector.name);
      const texts = new Set(spans.map(({ from, to }) => file.text.slice(from, to)));
      return spans[0] ? { text: [...texts].sort(byText).join("\n\n"), offset: spans[0].from } : GONE;
    }
    default:
      throw new Error(`a ${selector.kind} fragment is matched with the anchor's evidence, not selected`);
  }
}

export function describeFragment(path: string, selector: Selector | SageSelector): string {
  switch (selector.kind) {
    case "whole_file":
      return path;
    case "line_range":
      return `${path}, ${
        selector.start === selector.end ? `line ${selector.end}` : `lines ${selector.start}-${selector.end}`
      }`;
    case "claim":
      return `the claim in ${path}`;
    case "symbol":
      return `${selector.name} in ${path}`;
    case "test":
      return `the test ${selector.rust_path} in ${path}`;
    default:
      return `the ${selector.kind === "marked_site" ? "site" : "test"} in ${path} (${selector.name})`;
  }
}
