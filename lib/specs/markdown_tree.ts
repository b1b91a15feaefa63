// Markdown's blocks and code spans, in time that is linear in the text.

import { parser as commonMark } from "@lezer/markdown";

/** Neither of these decides what is a code span, and each takes quadratic time on a long line. */
const usual = commonMark.configure({ remove: ["HardBreak", "Emphasis"] });
/** These decide it only for a backtick inside a link's address or a tag, and each may search to its paragraph's end. */
const lean = usual.configure({ remove: ["Link", "Image", "LinkEnd", "LinkReference", "HTMLTag"] });

const MOST_SEARCHED = 20_000_000;
/** The first mark of a line that opens more lists and quotations than anybody nests. */
const TOO_DEEP = /^(?=(?:[ \t]{0,4}(?:>|(?:[-+*]|\d{1,9}[.)])[ \t])){64})[ \t]*./gm;

function searchedIn(text: string): number {
  return text.split(/\n[ \t]*\n/).reduce(
    (sum, paragraph) => sum + paragraph.length * (paragraph.match(/[[\]<]/g)?.length ?? 0),
    0,
  );
}

export function markdownTree(text: string): ReturnType<typeof usual.parse> {
  const shallow = text.replace(TOO_DEEP, (start) => "x".repeat(start.length));
  return (searchedIn(text) > MOST_SEARCHED ? lean : usual).parse(shallow);
}
