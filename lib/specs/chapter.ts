// What one file of a specification holds, whatever its format.

import type { Flaw, MarkedCode, Mention } from "../source/outline.ts";

export interface WrittenRule {
  readonly name: string;
  readonly claim: string;
  readonly offset: number;
  /** What a pointer to it must have. */
  readonly notation?: string;
  readonly version?: number;
  /** The only kinds of marker that it asks for, where it says so itself. */
  readonly needs?: readonly MarkedCode["role"][];
}

/** Plain data, so that it can be cached. Names are as written; offsets are into the file's text. */
export interface Chapter {
  readonly anchors: WrittenRule[];
  readonly references: Mention[];
  readonly flaws: Flaw[];
}
