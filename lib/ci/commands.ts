// The commands that people write on a request.

import { parser as commonMark } from "@lezer/markdown";
import type { Post } from "../forge/forge.ts";

export interface WrittenCommand {
  readonly post: Post;
  /** Tells it from every other on its request. */
  readonly id: string;
  /** These two are in lower case. */
  readonly verb: string;
  readonly operand: string;
  /** The rest, up to the next command. */
  readonly reason: string;
  /** It stands in a quote, a list or code, and so is not carried out. */
  readonly isQuoted: boolean;
}

const COMMAND = /^([\s>`*+-]*?|[\s>]*\d+[.)]\s+)\/countersign(?![\w./-])/i;

/** Whether a place is in a paragraph of the post's own. After raw HTML, there is no telling what the page shows. */
function isOwnWordsIn(text: string): (at: number) => boolean {
  const tree = commonMark.parse(text);
  const html = tree.topNode.getChild("HTMLBlock")?.from ?? Infinity;
  return (at) => {
    const node = tree.resolveInner(at, 1);
    return at < html && /^(?:Paragraph|SetextHeading\d)$/.test(node.name) && node.parent?.name === "Document";
  };
}

/** Our own posts hold none, whatever a finding says. */
export function commandsIn(post: Post): WrittenCommand[] {
  if (post.isOwn || !/\/countersign/i.test(post.body)) return [];
  const text = post.body.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const isOwnWords = isOwnWordsIn(text);
  const starts = [...text.matchAll(/^.+/gm)].flatMap(({ 0: line, index }) => {
    const [whole, before = ""] = COMMAND.exec(line) ?? [];
    return whole
      ? [{ at: index, end: index + whole.length, isQuoted: before.trim() !== "" || !isOwnWords(index + before.length) }]
      : [];
  });
  const meant = starts.filter(({ isQuoted }) => !isQuoted);
  // Quoting a command is no mistake where the post gives one too.
  return (meant.length > 0 ? meant : starts.slice(0, 1)).map(({ end, isQuoted }, index) => {
    const rest = text.slice(end, meant[index + 1]?.at);
    const [, verb = "", operand = "", reason = ""] = /^[^\S\n]*(\S*)[^\S\n]*(\S*)(.*)$/s.exec(rest) ?? [];
    return {
      post,
      id: `${post.link.replace(/.*#/, "").replace(/[^\w-]/g, "")}/${index + 1}`,
      verb: verb.toLowerCase().replace(/[.,:!]+$/, ""),
      operand: operand.toLowerCase().replace(/^[`*]+|[`*.,:]+$/g, ""),
      reason: reason.trim(),
      isQuoted,
    };
  });
}
