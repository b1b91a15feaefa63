// Anchors, their claims and references in Markdown.

import { linesOf } from "../text/place.ts";
import { clipped } from "../text/wording.ts";
import type { Chapter } from "./chapter.ts";
import { markdownTree } from "./markdown_tree.ts";

const END = /^[ \t]*<!--\s*end anchor\s*-->[ \t]*$/i;

/** A marker's role and name, given the code span that ends it. A backslash before the brace makes it plain text. */
function roleBefore(text: string, from: number, to: number): { role: string; name: string; offset: number } | null {
  const [, slashes = "", role] = /(\\*)\{(anchor|spec)\}$/.exec(text.slice(Math.max(0, from - 16), from)) ?? [];
  if (!role || slashes.length % 2 === 1) return null;
  return { role, name: text.slice(from + 1, to - 1), offset: from - role.length - 2 };
}

/** What may stand between the start of a paragraph or cell and its anchor: a task's box, and bold or italics. */
const LEAD = /^(?:\[[ xX]\]\s+)?([*_]{0,3})$/;
const TABLE_RULE = /^[ \t>]*\|?[ \t]*:?-+:?[ \t]*\|/m;

/** It is not Markdown, and a fence inside it would swallow the file. */
export function withoutFrontMatter(text: string): string {
  const end = /^---\n[\w-]+:/.test(text) ? text.search(/\n---(?:\n|$)/) : -1;
  return end < 0 ? text : text.slice(0, end + 4).replace(/[^\n]/g, " ") + text.slice(end + 4);
}

export function markdownChapter(text: string): Chapter {
  const chapter: Chapter = { anchors: [], references: [], flaws: [] };
  const lines = linesOf(text);
  const lineStart = (offset: number): number => lines.startOf(lines.lineAt(offset));
  const malformed = (subject: string, message: string, offset: number): number =>
    chapter.flaws.push({ code: "anchor_malformed", subject: clipped(subject) || null, message, offset });
  let open: { name: string; offset: number; from: number } | null = null;
  let paragraph = -1;
  let isTable = false;
  const ignored = (subject: string, why: string, offset: number): number =>
    chapter.flaws.push({
      code: "marker_ignored",
      subject: clipped(subject),
      message: `this anchor does not count: ${why}`,
      offset,
    });

  const close = (at: number): void => {
    if (open) chapter.anchors.push({ name: open.name, offset: open.offset, claim: text.slice(open.from, at).trim() });
    open = null;
  };

  /** `end` is where the marker ends. */
  function anchorAt(name: string, offset: number, end: number): void {
    const start = lineStart(offset);
    const before = text.slice(Math.max(start, offset - 80), offset);
    const [lead, emphasis = ""] = paragraph >= offset - 20 && LEAD.exec(text.slice(paragraph, offset)) || [];
    if (lead !== undefined) {
      close(lineStart(paragraph));
      open = { name, offset, from: text.startsWith(emphasis, end) ? end + emphasis.length : end };
    } else if (isTable && /(?:^|\|)\s*[*_]{0,3}$/.test(before)) {
      const row = text.slice(start, lines.startOf(lines.lineAt(offset) + 1));
      chapter.anchors.push({ name, offset, claim: row.trim() });
    } else if (/^[\s>#]*$/.test(before)) {
      malformed(
        name,
        "an anchor must start a paragraph: put a blank line above it, and keep it out of headings",
        offset,
      );
    } else ignored(name, "it does not start its paragraph, list item or cell", offset);
  }

  markdownTree(withoutFrontMatter(text)).iterate({
    enter({ name, from, to, node }) {
      if (/^(?:ATX|Setext)Heading/.test(name)) close(lineStart(from));
      else if (name === "Paragraph") {
        paragraph = from;
        isTable = TABLE_RULE.test(text.slice(from, Math.min(to, from + 2000)));
        const opening = node.firstChild;
        if (text.startsWith("{anchor}`", from) && (opening?.name !== "InlineCode" || opening.from !== from + 8)) {
          malformed(
            /^[\w.-]*/.exec(text.slice(from + 9, from + 209))?.[0] ?? "",
            "this marker has no closing backtick",
            from,
          );
        }
      } else if (name === "CommentBlock" && END.test(text.slice(from, to))) {
        if (!open) {
          chapter.flaws.push({
            code: "anchor_end_unmatched",
            subject: null,
            message: "no anchor is open here",
            offset: from,
          });
        }
        close(lineStart(from));
      } else if (name === "HTMLBlock" && !/^<(?:pre|script|style|textarea)/i.test(text.slice(from, from + 9))) {
        for (const { 1: id = "", index } of text.slice(from, to).matchAll(/(?<![`\\]|<code>)\{anchor\}`([\w.-]+)`/g)) {
          ignored(id, "it is in a block of HTML; put a blank line above it", from + index);
        }
      } else if (name === "InlineCode") {
        const marker = roleBefore(text, from, to);
        if (marker?.role === "spec") chapter.references.push({ id: marker.name, offset: marker.offset });
        else if (marker) anchorAt(marker.name, marker.offset, to);
      }
    },
  });
  close(text.length);
  return chapter;
}
