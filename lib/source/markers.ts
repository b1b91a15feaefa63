// The markers in a file's comments, with regions paired. The same for every language.

import { clipped } from "../text/wording.ts";
import { isRuleId, notAnId } from "./anchor_id.ts";
import type { Extent, Flaw, MarkedCode, Mention, Pointer, Status } from "./outline.ts";

export interface Marker extends Pointer {
  readonly role: MarkedCode["role"];
  readonly offset: number;
  /** The comment it is in. */
  readonly comment: Extent;
  readonly status: Status;
  /** What follows it, on its line and on the comment lines straight below. */
  note: string;
  noteEnd: number;
  /** For a region, where its closer ends; "unclosed" when it has none. */
  closer: number | "unclosed" | null;
}

export const LEADER = String
  .raw`\/\/+[!<]?|\/\*+[!<]?|#:|#+|<%#|\{\{!(?:--)?|--\[\[|--+(?: [|^])?|;+|%+|<!--|<#|\{#|\(\*|\{-\|?|\*|(?:['!]+|::|@?(?:REM|rem))(?=\s)`;
/** As in C#'s `<summary>`, or a bullet. */
const TAG = String.raw`(?:<\w{1,20}>\s*|[-*+] +(?=\{))?`;
const OPENING = new RegExp(String.raw`^\s*(?:[rRuU]?(?:"""|''')|${LEADER})?\s*${TAG}`);
const CONTINUING = new RegExp(String.raw`^\s*(?:\*(?!\/))?\s*${TAG}`);
const CLOSING = /(?:\*?\*\/|-->|\*\)|[-#]\}|[#%]>|(?:--)?\}\}|\]\]|"""|'''|<\/\w{1,20}>)$/;
const MARKER = /^\{(anchor|test)\}`([^`]*)(`?)(\s*<<)?/;
/** After a word. One that is quoted, or commented out with its code, is meant not to count. */
const MID_SENTENCE = /^([^`]{0,300}?\w[^`\w]{1,10})\{(?:anchor|test)\}`([\w.~-]+)`/;
/** White space with no blank line in it. */
const ADJOINING = /^[^\S\n]*(?:\n[^\S\n]*)?$/;

export interface CommentLine {
  readonly comment: Extent;
  readonly body: string;
  readonly offset: number;
  readonly end: number;
  /** Whether it follows the one before with no blank line or code between. */
  readonly adjoins: boolean;
}

/** Each line of each comment, without the comment's own punctuation. */
export function* commentLines(text: string, comments: readonly Extent[]): Generator<CommentLine> {
  let previousEnd = -1;
  for (const comment of comments) {
    let adjoins = previousEnd >= 0 && ADJOINING.test(text.slice(previousEnd, comment.from));
    let at = comment.from;
    for (const line of text.slice(comment.from, comment.to).trimEnd().split("\n")) {
      const lead = (at === comment.from ? OPENING : CONTINUING).exec(line)?.[0].length ?? 0;
      const body = line.slice(lead).trimEnd().replace(CLOSING, "").trimEnd();
      previousEnd = at + line.length;
      yield { comment, body, offset: at + lead, end: previousEnd, adjoins };
      at = previousEnd + 1;
      adjoins = true;
    }
  }
}

/** A line that opens with several markers, as a line for each. */
function* oneMarkerEach(lines: Iterable<CommentLine>): Generator<CommentLine> {
  const followed = /(\{(?:anchor|test)\}`[^`]*`)[\s,]*(?=\{(?:anchor|test)\}`)/y;
  for (const line of lines) {
    let at = 0;
    followed.lastIndex = 0;
    for (let match; (match = followed.exec(line.body)); at = followed.lastIndex) {
      yield { ...line, body: match[1] ?? "", offset: line.offset + at, adjoins: line.adjoins || at > 0 };
    }
    yield at === 0 ? line : { ...line, body: line.body.slice(at), offset: line.offset + at, adjoins: true };
  }
}

function statusOf(word: string | undefined): Status {
  if (word === undefined) return "ordinary";
  return word.toLowerCase() === "todo" ? "todo" : "not_applicable";
}

/** How another tool points from comments at its rules. */
export interface Notation {
  readonly name: string;
  /** Matches any text that may hold one. It is written for PCRE too. */
  readonly hint: RegExp;
  /** `lines` are all the comment lines of a file. A pointer with no role is a mention. */
  pointersIn(lines: readonly CommentLine[]): Iterable<Mention & { line: CommentLine; role: MarkedCode["role"] | null }>;
}

export function markersIn(text: string, comments: readonly Extent[], notations: readonly Notation[] = []) {
  const { markers, flaws } = ownMarkers(text, comments);
  const mentions: Mention[] = [];
  const lines = notations.length > 0 ? [...commentLines(text, comments)] : [];
  for (const { line: { comment, end }, role, ...pointer } of notations.flatMap((one) => [...one.pointersIn(lines)])) {
    if (role === null) mentions.push(pointer);
    else markers.push({ ...pointer, role, comment, status: "ordinary", note: "", noteEnd: end, closer: null });
  }
  return { markers, mentions, flaws };
}

function ownMarkers(text: string, comments: readonly Extent[]): { markers: Marker[]; flaws: Flaw[] } {
  const markers: Marker[] = [];
  const flaws: Flaw[] = [];
  const open: Marker[] = [];
  let fence: string | null = null;
  let noting: Marker | null = null;
  for (const { comment, body, offset, end, adjoins } of oneMarkerEach(commentLines(text, comments))) {
    if (!adjoins) {
      fence = null;
      noting = null;
    }
    const ticks: string | undefined = /^(?:`{3,}(?!.*`)|~{3,}(?=\w*$))/.exec(body.slice(0, 200))?.[0];
    if (fence !== null) {
      if (ticks?.startsWith(fence)) fence = null;
      continue;
    }
    if (ticks) {
      fence = ticks;
      continue;
    }
    if (body === ">>") {
      const opener = open.pop();
      if (opener) opener.closer = end;
      else flaws.push({ code: "region_unbalanced", subject: null, message: "this >> closes no region", offset });
      noting = null;
      continue;
    }
    const [written, kind, id = "", closed, opens] = MARKER.exec(body) ?? [];
    if (written === undefined) {
      const [, lead = "", named] = MID_SENTENCE.exec(body) ?? [];
      if (named !== undefined) {
        const message = "this marker does not count: it does not open its line of the comment";
        flaws.push({ code: "marker_ignored", subject: clipped(named), message, offset: offset + lead.length });
      }
      if (noting && body !== "") {
        noting.note += noting.note === "" ? body.trimStart() : ` ${body}`;
        noting.noteEnd = end;
      } else noting = null;
      continue;
    }
    const rest = body.slice(written.length).trim();
    const [label = "", word] = /^(todo|n\/a)\s*(?::|$)/i.exec(rest) ?? [];
    const status = statusOf(word);
    const role = kind === "test" ? "test" : "site";
    const note = rest.slice(label.length).trim();
    noting = { id, role, offset, comment, status, note, noteEnd: end, closer: opens ? "unclosed" : null };
    if (opens) open.push(noting);
    if (closed && isRuleId(id)) markers.push(noting);
    else {
      const message = closed ? notAnId(id) : "this marker has no closing backtick";
      flaws.push({ code: "anchor_malformed", subject: clipped(id) || null, message, offset });
    }
  }
  for (const { id, offset } of open) {
    flaws.push({
      code: "region_unbalanced",
      subject: null,
      message: `the region of ${clipped(id)} is never closed`,
      offset,
    });
  }
  for (const { id, offset } of markers.filter(({ status, note }) => status !== "ordinary" && note === "")) {
    flaws.push({
      code: "anchor_malformed",
      subject: id,
      message: "a placeholder must say why, after its colon",
      offset,
    });
  }
  return { markers, flaws };
}

/** The whole lines that a span touches, without the last line's ending. */
export function wholeLines(text: string, { from, to }: Extent): Extent {
  const end = text.indexOf("\n", Math.max(from, to - 1));
  return { from: from === 0 ? 0 : text.lastIndexOf("\n", from - 1) + 1, to: end < 0 ? text.length : end };
}

function bareExtent(text: string, { offset, status, closer, noteEnd }: Marker): Extent & { name: string } {
  if (typeof closer === "number") return { ...wholeLines(text, { from: offset, to: closer }), name: "a region" };
  if (closer === null && status !== "ordinary") {
    return { ...wholeLines(text, { from: offset, to: noteEnd }), name: "a placeholder" };
  }
  return { from: 0, to: text.length, name: "the whole file" };
}

/** A marker without any syntax to go by: its region, its own words if it is a placeholder, else the whole file. */
export function bareMark(text: string, marker: Marker): MarkedCode {
  const { id, notation, version, isDoubtful, role, offset, status, closer } = marker;
  const placeholder = status !== "ordinary";
  return {
    id,
    ...notation && { notation, version, isDoubtful },
    role,
    offset,
    ...bareExtent(text, marker),
    region: closer !== null,
    status,
    explanation: placeholder ? marker.note : null,
    conditions: typeof closer === "number" && closer <= marker.comment.to ? ["a comment"] : [],
    idle: null,
  };
}
