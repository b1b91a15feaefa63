// What the last reviewer read beyond the marked evidence. The next review goes on watching it.

import { describeFragment, select } from "../freshness/select.ts";
import type { Inventory } from "../inventory.ts";
import type { SourceFile } from "../sources.ts";
import { type Fragment, savedText, type Selector } from "./formats.ts";
import type { Validation } from "./record.ts";

const READ_KINDS: readonly string[] = ["whole_file", "line_range", "symbol"];

/** Lines that have only moved are followed. */
function selectorNow({ selector, contents }: Fragment, { text, lines }: SourceFile): Selector {
  if (selector.kind !== "line_range") return selector;
  const saved = `\n${savedText(contents)}`;
  const at = `\n${text}`.indexOf(saved);
  if (at < 0 || `\n${text}`.includes(saved, at + 1)) return selector;
  const start = lines.lineAt(at);
  return { kind: "line_range", start, end: start + selector.end - selector.start };
}

/** Each as it reads today, and a description of each that cannot be carried over. */
export async function earlierReads(
  last: Validation,
  inventory: Inventory,
): Promise<{ kept: Fragment[]; lost: string[] }> {
  if (last.origin === "sage") {
    // SAGE saves the whole file of every site, so its reads cannot be told from those.
    const reads = last.input.fragments.filter(({ selector }) => READ_KINDS.includes(selector.kind));
    return { kept: [], lost: reads.map(({ path, selector }) => describeFragment(path, selector)) };
  }
  const kept: Fragment[] = [];
  const lost: string[] = [];
  for (const fragment of last.input.fragments.filter(({ selector }) => READ_KINDS.includes(selector.kind))) {
    const { path } = fragment;
    const file = await inventory.sources(path);
    const selector = "fault" in file ? fragment.selector : selectorNow(fragment, file);
    const now = "fault" in file ? file : await select(inventory, file, selector);
    if ("fault" in now) lost.push(describeFragment(path, selector));
    else kept.push({ path, selector, contents: now.text.split("\n") });
  }
  return { kept, lost };
}
