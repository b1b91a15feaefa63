// Where a project's tasks, tests and code already cite a rule by its number. That spares the reviewer a search.

import type { Anchor } from "../../checks/validations/anchor.ts";
import { grouped } from "../../runtime/grouped.ts";
import { memoized } from "../../runtime/memoized.ts";
import { RULE_FORMATS } from "../../specs/rule_formats.ts";
import { isUnder, nameOf, parentOf } from "../../text/paths.ts";
import { clipped } from "../../text/wording.ts";
import { readText, type Tree } from "../../tree/tree.ts";

interface Lead {
  readonly path: string;
  readonly numbers: readonly string[];
  readonly text: string;
  /** All of its file. */
  readonly source: string;
}

const MOST_LEADS = 12;
const TASK = /^\s*[-*] \[.\]/;

/** A task cites its requirements on its last line, and names its files above that. */
function withTask(lines: readonly string[], index: number): string {
  const above = lines.slice(Math.max(0, index - 8), index + 1);
  const start = above.findLastIndex((line) => TASK.test(line));
  return clipped(above.slice(start).map((line) => line.trim()).join(" "), 500);
}

export function leadFinder(tree: Tree, recordsDir: string): (anchor: Anchor) => Promise<string[]> {
  const leadsOf = memoized(async (format: Anchor["format"]): Promise<Map<string, Lead[]>> => {
    const citing = RULE_FORMATS.find(({ name }) => name === format)?.citing;
    const leads: Lead[] = [];
    for (const path of citing ? (await tree.search(citing.hint, recordsDir)).toSorted() : []) {
      const source = /(?:^|\/)templates?\//.test(path) ? null : await readText(tree, path);
      if (typeof source !== "string") continue;
      const lines = source.split("\n");
      for (const [index, line] of lines.entries()) {
        if (!citing?.hint.test(line)) continue;
        const text = `${path}:${index + 1}: ${withTask(lines, index)}`;
        leads.push({ path, source, text, numbers: citing.numbersIn(line) });
      }
    }
    return grouped(leads, ({ numbers }) => [...new Set(numbers)]);
  });

  return async ({ id, file, format }) => {
    const feature = parentOf(file.path);
    const number = /(?:\.)((?:FR-.*|\d+[a-z]?)(?:\.\d+)*)$/.exec(id)?.[1] ?? "";
    const byNumber = await leadsOf(format);
    // Every feature counts from 1, so a file that names this one comes first, and another's own files not at all.
    const isOwn = ({ path, source }: Lead): boolean => isUnder(path, feature) || source.includes(nameOf(feature));
    return [number, number.replace(/\.\d+$/, "")].filter((one, index) => index === 0 || one !== number)
      .flatMap((one) => byNumber.get(one) ?? [])
      .filter(({ path }) => path !== file.path && (isUnder(path, feature) || !isUnder(path, parentOf(feature))))
      .sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)))
      .slice(0, MOST_LEADS).map(({ text }) => text);
  };
}
