// A fence that is never closed makes an example of every rule below it.

import type { Chapter } from "./chapter.ts";
import { markdownTree } from "./markdown_tree.ts";

/** The marks of the first fence that runs to the end, or past the opening of the next. */
function openFenceIn(text: string): { from: number; to: number } | undefined {
  const open: { from: number; to: number }[] = [];
  markdownTree(text).iterate({
    enter({ name, from, to, node }) {
      const [opener, closer] = name === "FencedCode" ? node.getChildren("CodeMark") : [];
      if (!opener) return;
      const nextOpening = new RegExp(String.raw`\n {0,3}${text.slice(opener.from, opener.to)}\w`);
      if (!closer || nextOpening.test(text.slice(from, to))) open.push({ from: opener.from, to: opener.to });
    },
  });
  return open[0];
}

export function withOpenFence(text: string, read: (text: string) => Chapter): Chapter {
  const chapter = read(text);
  const fence = /```|~~~/.test(text) ? openFenceIn(text) : undefined;
  if (!fence) return chapter;
  const { anchors } = read(text.slice(0, fence.from) + " ".repeat(fence.to - fence.from) + text.slice(fence.to));
  if (anchors.length <= chapter.anchors.length) return chapter;
  const message = "this fence is not closed, so the rules below it are taken for an example";
  return {
    ...chapter,
    flaws: [...chapter.flaws, { code: "anchor_malformed", subject: null, message, offset: fence.from }],
  };
}
