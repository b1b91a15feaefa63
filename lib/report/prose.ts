// Markdown to a tree of harmless elements. HTML in it stays text, images are not loaded, and only web links are kept.

import { parser as commonMark, Strikethrough, Table } from "@lezer/markdown";
import type { Prose } from "./model.ts";

const parser = commonMark.configure([Table, Strikethrough, { remove: ["HTMLBlock", "HTMLTag"] }]);
type Node = ReturnType<typeof parser.parse>["topNode"];

/** Some inline syntax takes quadratic time, so a longer text, or one with a long gap, is shown as it is written. */
const MOST_PARSED = 20_000;
const LONG_GAP = /[ \t]{200}/;
const DEEPEST = 20;

const TAGS: Readonly<Record<string, string>> = {
  Blockquote: "blockquote",
  BulletList: "ul",
  OrderedList: "ol",
  Paragraph: "p",
  Strikethrough: "s",
  Table: "table",
};

/** Between their children stands only punctuation and white space. */
const CONTAINERS = new Set("Document Blockquote BulletList OrderedList ListItem Table TableHeader TableRow".split(" "));

const ENTITIES: Readonly<Record<string, string>> = {
  "&amp;": "&",
  "&apos;": "'",
  "&gt;": ">",
  "&lt;": "<",
  "&nbsp;": "\u00a0",
  "&quot;": '"',
};

const REFERENCE = "{spec}";

const isPunctuation = ({ name }: Node): boolean => name.endsWith("Mark") || name === "TableDelimiter";

function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** An entity that is not known stays as it is written. */
function entityText(written: string): string {
  if (!written.startsWith("&#")) return ENTITIES[written] ?? written;
  const point = Number(`0${written.slice(2, -1)}`);
  return point > 0 && point <= 0x10ffff ? String.fromCodePoint(point).toWellFormed() : written;
}

function linkTo(href: string, children: Prose[]): Prose {
  return /^https?:\/\//i.test(href) ? { tag: "a", href, children } : { tag: "span", children };
}

/** Adds a piece. A code span that follows `{spec}` becomes a link to that anchor. */
function append(pieces: Prose[], piece: Prose): void {
  const last = pieces.at(-1);
  if (piece === "") return;
  if (typeof piece === "string" || piece.tag !== "code" || typeof last !== "string" || !last.endsWith(REFERENCE)) {
    pieces.push(piece);
    return;
  }
  const href = `#/spec/${encodeURIComponent(piece.children.join("").toWellFormed())}`;
  pieces.splice(-1, 1, last.slice(0, -REFERENCE.length), { tag: "a", href, children: [piece] });
}

export function proseOf(text: string): Prose[] {
  if (text.length > MOST_PARSED || LONG_GAP.test(text)) return [{ tag: "pre", children: [text] }];
  const written = ({ from, to }: { from: number; to: number }): string => text.slice(from, to);
  const root = parser.parse(text).topNode;
  const definitions = new Map(
    root.getChildren("LinkReference").map((node) => [labelIn(node), node.getChild("URL")]),
  );

  function labelIn(node: Node): string {
    return written(node.getChild("LinkLabel") ?? node).toLowerCase();
  }

  /** What a node holds between two offsets. */
  function inside(node: Node, depth: number, from = node.from, to = node.to): Prose[] {
    const pieces: Prose[] = [];
    const hasText = !CONTAINERS.has(node.name);
    let at = from;
    for (const child of childrenOf(node)) {
      if (child.from < from || child.to > to) continue;
      if (hasText) append(pieces, text.slice(at, child.from));
      for (const piece of render(child, depth + 1)) append(pieces, piece);
      at = child.to;
    }
    if (hasText) append(pieces, text.slice(at, to));
    return pieces;
  }

  function link(node: Node, depth: number): Prose[] {
    const [opening, closing] = node.getChildren("LinkMark");
    const url = node.getChild("URL") ?? definitions.get(labelIn(node));
    if (!opening || !closing || !url) return [written(node)];
    const label = inside(node, depth, opening.to, closing.from);
    return node.name === "Image" ? label : [linkTo(written(url).replace(/^<|>$/g, ""), label)];
  }

  /** Such as `__init__` or `a*b*c`, written without backticks. */
  function isCode(node: Node): boolean {
    return /^_\S*$/.test(written(node)) || /[\p{L}\p{N}/]/u.test(text.charAt(node.from - 1));
  }

  function render(node: Node, depth: number): Prose[] {
    if (isPunctuation(node)) return [];
    if (depth > DEEPEST) return [written(node)];
    const element = (tag: string): Prose[] => [{ tag, children: inside(node, depth) }];
    // A heading inside a claim or report must not enter the page's own outline.
    if (node.name.includes("Heading")) return [{ tag: "p", children: element("strong") }];
    switch (node.name) {
      case "ListItem": {
        const number = parseInt(written(node.getChild("ListMark") ?? node));
        return [{ tag: "li", value: Number.isNaN(number) ? undefined : number, children: inside(node, depth) }];
      }
      case "Emphasis":
      case "StrongEmphasis":
        return isCode(node) ? [written(node)] : element(node.name === "Emphasis" ? "em" : "strong");
      case "LinkReference":
        return [];
      case "Link":
      case "Image":
        return link(node, depth);
      case "Autolink": {
        const url = written(node).slice(1, -1);
        return [linkTo(url, [url])];
      }
      case "FencedCode":
      case "CodeBlock":
        return [{ tag: "pre", children: [node.getChildren("CodeText").map(written).join("")] }];
      case "InlineCode": {
        const code = inside(node, depth).join("").replaceAll("\n", " ");
        return [{ tag: "code", children: [code.replace(/^ (.+) $/, "$1")] }];
      }
      case "HardBreak":
        return [{ tag: "br", children: [] }];
      case "HorizontalRule":
        return [{ tag: "hr", children: [] }];
      case "Escape":
        return [written(node).slice(1)];
      case "Entity":
        return [entityText(written(node))];
      case "TableHeader":
      case "TableRow":
        return [{ tag: "tr", children: cellsOf(node, depth) }];
      default: {
        const tag = TAGS[node.name];
        return tag ? element(tag) : [written(node)];
      }
    }
  }

  /** An empty cell has no node: it shows as two delimiters in a row. */
  function cellsOf(row: Node, depth: number): Prose[] {
    const tag = row.name === "TableHeader" ? "th" : "td";
    return childrenOf(row).flatMap((node): Prose[] => {
      if (node.name === "TableCell") return [{ tag, children: inside(node, depth + 1) }];
      return node.prevSibling?.name === "TableDelimiter" ? [{ tag, children: [] }] : [];
    });
  }

  return inside(root, 0);
}

/** A document's first heading of the first level, if it is a plain name. */
export function titleIn(document: string): string | null {
  const text = document.slice(0, MOST_PARSED).replace(/^---\n[^]*?\n---\n/, "");
  const heading = LONG_GAP.test(text) ? null : parser.parse(text).topNode.getChild("ATXHeading1");
  return heading && (/^# +(\w.{0,60})$/.exec(text.slice(heading.from, heading.to))?.[1] ?? null);
}
