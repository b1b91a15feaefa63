// Markdown to a tree of harmless elements. HTML in it stays text, images are not loaded, and only web links are kept.

import MarkdownIt from "markdown-it";
import type { Prose } from "./model.ts";

const markdown = new MarkdownIt({ html: false, linkify: false, maxNesting: 20 });
type Token = ReturnType<typeof markdown.parse>[number];

function append(tokens: readonly Token[], root: Prose[]): void {
  const open = [root];
  for (const token of tokens) {
    const into = open.at(-1) ?? root;
    const { type, tag, content, nesting } = token;
    if (token.hidden) continue;
    if (nesting < 0) open.pop();
    else if (nesting > 0) {
      const href = String(token.attrGet("href"));
      const children: Prose[] = [];
      // A heading inside a claim or report must not enter the page's own outline.
      if (tag === "a") into.push(/^https?:\/\//i.test(href) ? { tag, href, children } : { tag: "span", children });
      else into.push(/^h\d$/.test(tag) ? { tag: "p", children: [{ tag: "strong", children }] } : { tag, children });
      open.push(children);
    } else if (type === "inline") append(token.children ?? [], into);
    else if (type === "fence" || type === "code_block") into.push({ tag: "pre", children: [content] });
    else if (type === "code_inline") {
      const before = into.at(-1);
      const isReference = typeof before === "string" && before.endsWith("{spec}");
      const code = { tag: "code", children: [content] };
      if (isReference) {
        into.splice(-1, 1, before.slice(0, -6), {
          tag: "a",
          href: `#/spec/${encodeURIComponent(content.toWellFormed())}`,
          children: [code],
        });
      } else into.push(code);
    } else if (type === "hardbreak" || type === "hr") into.push({ tag, children: [] });
    else into.push(type === "softbreak" ? "\n" : content);
  }
}

export function proseOf(text: string): Prose[] {
  const root: Prose[] = [];
  append(markdown.parse(text, {}), root);
  return root;
}
