// A source file as pieces that can be compared, and the names that join them. Plain data, so that it can be cached.

import { sha256 } from "../text/digest.ts";
import { parseJson } from "../text/json.ts";
import type { Import } from "./naming.ts";
import type { Extent, MarkedCode } from "./outline.ts";
import type { Use } from "./use.ts";

export type Comparison = "syntax" | "text";

export interface Piece extends Extent {
  readonly digest: string;
  /** The names in it that it does not define. */
  readonly uses: readonly Use[];
  /** The full name of the class or module that it stands in. */
  readonly owner: string;
  /** Among set-ups: it is another test after all, which only records that are not narrow watch. */
  readonly isTest?: true;
}

/** A definition. The piece of a class or module leaves out its functions and classes. */
export interface Unit extends Piece {
  readonly name: string;
  readonly kind: "function" | "value" | "class" | "module";
  /** Whether a test runner calls it without being asked. */
  readonly isHook?: boolean;
  /** Of a class or module: all of it. */
  readonly whole?: Piece;
  /** Of a class: the names in its head. */
  readonly bases?: readonly Use[];
  /** Of a small struct, whose fields are no units of the file. */
  readonly fields?: readonly Unit[];
}

/** A statement that assigns to a name that is not local to it, or adds to what the name holds. */
export interface Write extends Piece {
  readonly name: string;
  readonly assigns: boolean;
}

/** A site or a test, with what it stands among. */
export interface Spot extends Piece {
  /** The full name of what it defines; empty for nothing. */
  readonly name: string;
  /** The heads of the blocks around it, the local variables it uses, and tests of the same title. */
  readonly beside: readonly Piece[];
  /** Of a test: which of the file's `setUps` run before it. */
  readonly setUps: readonly number[];
  /** As records that are not narrow have it, where that differs. */
  readonly wide?: Spot;
}

export interface Spots {
  /** One for each mark, in the same order. */
  readonly spots: readonly Spot[];
  /** For the file and each group of tests: what it holds besides tests. The file's comes first. */
  readonly setUps: readonly (readonly Piece[])[];
}

export interface Structure extends Spots {
  readonly whole: Piece;
  readonly units: readonly Unit[];
  readonly writes: readonly Write[];
  readonly imports: readonly Import[];
  /** Each name that its code calls or passes on, other than in a test or in what has that name itself. */
  readonly called: readonly string[];
  /** The directives above its first line of code, which speak of the whole file. */
  readonly directives: readonly string[];
  /** False when there is no syntax to go by. */
  readonly parsed: boolean;
}

/** Every test of a file, marked or not. */
export interface Tests extends Spots {
  readonly marks: readonly MarkedCode[];
}

export const digestOfParts = (parts: readonly string[]): string => sha256(parts.join("\0"), "base64url").slice(0, 24);

const MARKERS = /(?:\{(?:anchor|test)\}`[^`\n]*`[ ,]*)+/g;
const EMPTIED_COMMENT = /^[ \t]*(?:\/\/+|#+|\*|--|;+|%+)[ \t]*\0(?:\n|$)/gm;

/** Marking code for one more rule, or renaming a rule, is no edit to the code. */
export const withoutMarkers = (text: string): string =>
  text.replace(MARKERS, "\0").replace(EMPTIED_COMMENT, "").replaceAll("\0", "");

export function textPiece(text: string, { from, to }: Extent): Piece {
  return { from, to, digest: digestOfParts([withoutMarkers(text.slice(from, to))]), uses: [], owner: "" };
}

/** The keys of a JSON object, which code may import one by one. */
function keysOf(text: string): Unit[] {
  const json = text.startsWith("{") ? parseJson(text) : null;
  const object = json && "value" in json && typeof json.value === "object" ? json.value : null;
  return Object.entries(object ?? {}).map(([name, value]) => {
    const from = Math.max(0, text.indexOf(JSON.stringify(name)));
    return {
      from,
      to: from + 1,
      digest: digestOfParts([JSON.stringify(value)]),
      uses: [],
      owner: "",
      name,
      kind: "value",
    };
  });
}

/** For a file with no grammar, or one that the parser gave up on. */
export function plainStructure(text: string, marks: readonly MarkedCode[]): Structure {
  const whole = textPiece(text, { from: 0, to: text.length });
  const spots = marks.map((mark) => {
    const isWhole = mark.from === 0 && mark.to === text.length;
    return { ...isWhole ? whole : textPiece(text, mark), name: "", beside: [], setUps: [] };
  });
  return {
    whole,
    spots,
    setUps: [],
    units: keysOf(text),
    writes: [],
    imports: [],
    called: [],
    directives: [],
    parsed: false,
  };
}
