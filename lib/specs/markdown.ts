// Anchors, their claims and references in Markdown.

import { parser as commonMark } from "@lezer/markdown";
import { linesOf } from "../text/place.ts";
import { clipped } from "../text/wording.ts";
import type { Chapter } from "./chapter.ts";

/** Neither of these decides what is a code span, and each takes quadratic time on a long line. */
const parser = commonMark.configure({ remove: ["HardBreak", "Emphasis"] });

const END = /^[ \t]*<!--\s*end anchor\s*-->[ \t]*$/i;

/** A marker's role and name, given the code span that ends it. A backslash before the brace makes it plain text. */
function roleBefore(text: string, from: number, to: number): { role: string; name: string; offset: number } | null {
  const [, slashes = "", role] = /(\\*)\{(anchor|spec)\}$/.exec(text.slice(Math.max(0, from - 16), from)) ?? [];
  if (!role || slashes.length % 2 === 1) return null;
  return { role, name: text.slice(from + 1, to - 1), offset: from - role.length - 2 };
}

export function markdownChapter(text: string): Chapter {
  const chapter: Chapter = { anchors: [], references: [], flaws: [] };
  const lines = linesOf(text);
  const lineStart = (offset: number): number => lines.startOf(lines.lineAt(offset));
  const malformed = (subject: string, message: string, offset: number): number =>
    chapter.flaws.push({ code: "anchor_malformed", subject: clipped(subject) || null, message, offset });
  let open: { name: string; offset: number; from: number } | null = null;
  let paragraph = -1;

  const close = (at: number): void => {
    if (open) chapter.anchors.push({ name: open.name, offset: open.offset, claim: text.slice(open.from, at).trim() });
    open = null;
  };

  parser.parse(text).iterate({
    enter({ name, from, to, node }) {
      if (/^(?:ATX|Setext)Heading/.test(name)) close(lineStart(from));
      else if (name === "Paragraph") {
        paragraph = from;
        const opening = node.firstChild;
        if (text.startsWith("{anchor}`", from) && (opening?.name !== "InlineCode" || opening.from !== from + 8)) {
          malformed(
            /^[\w.]*/.exec(text.slice(from + 9, from + 209))?.[0] ?? "",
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
      } else if (name === "InlineCode") {
        const marker = roleBefore(text, from, to);
        if (marker?.role === "spec") chapter.references.push({ id: marker.name, offset: marker.offset });
        else if (marker?.offset === paragraph) {
          close(lineStart(paragraph));
          open = { name: marker.name, offset: marker.offset, from: to };
        } else if (
          marker && /^[\s>#]*$/.test(text.slice(Math.max(lineStart(from), marker.offset - 80), marker.offset))
        ) {
          const message = "an anchor must start a paragraph: put a blank line above it, and keep it out of headings";
          malformed(marker.name, message, marker.offset);
        }
      }
    },
  });
  close(text.length);
  return chapter;
}
