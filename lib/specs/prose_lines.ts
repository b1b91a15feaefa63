// The lines of a Markdown file, for formats that are read line by line.

import type { Extent } from "../source/outline.ts";
import { withoutFrontMatter } from "./markdown.ts";
import { markdownTree } from "./markdown_tree.ts";

export interface ProseLine extends Extent {
  /** Empty inside a fence, a comment or front matter, where nothing is a rule. */
  readonly text: string;
  readonly isBlank: boolean;
}

export function proseLines(text: string): ProseLine[] {
  const body = withoutFrontMatter(text);
  let shown = "";
  markdownTree(body).iterate({
    enter({ name, from, to }) {
      if (name !== "FencedCode" && name !== "CommentBlock") return;
      shown += body.slice(shown.length, from) + body.slice(from, to).replace(/[^\n]/g, " ");
    },
  });
  let from = 0;
  return (shown + body.slice(shown.length)).split("\n").map((line) => {
    const to = from + line.length;
    const made = { from, to, text: line.trimEnd(), isBlank: text.slice(from, to).trim() === "" };
    from = to + 1;
    return made;
  });
}

/** Where the first line after `index` that ends a rule starts; else the end of the file. */
export function endOfRule(
  lines: readonly ProseLine[],
  index: number,
  ends: (line: ProseLine, index: number) => boolean,
): number {
  for (let next = index + 1; next < lines.length; next++) {
    const line = lines[next];
    if (line && ends(line, next)) return line.from;
  }
  return lines.at(-1)?.to ?? 0;
}

export const isHeading = ({ text }: ProseLine): boolean => /^ {0,3}#{1,6}(?:\s|$)/.test(text);

/** Ends a list item: a heading, its next `sibling`, or a new paragraph at the margin. A list or table there is its own. */
export function endsItem(lines: readonly ProseLine[], indent: number, sibling: RegExp) {
  return (line: ProseLine, index: number): boolean => {
    const depth = line.text.search(/\S/);
    if (depth < 0 || depth > indent + 1) return false;
    if (isHeading(line) || sibling.test(line.text) || /^\s*-{3,}$/.test(line.text)) return true;
    const isAnnounced = lines[index - 2]?.text.endsWith(":") ?? false;
    return (lines[index - 1]?.isBlank ?? true) && !isAnnounced && !/^\s*(?:[-*+] |\d+[.)] |\|)/.test(line.text);
  };
}
