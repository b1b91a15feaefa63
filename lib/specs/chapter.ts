// What one file of a specification holds, whatever its format.

import type { Flaw } from "../source/outline.ts";

/** Plain data, so that it can be cached. Names are as written; offsets are into the file's text. */
export interface Chapter {
  readonly anchors: { readonly name: string; readonly claim: string; readonly offset: number }[];
  readonly references: { readonly id: string; readonly offset: number }[];
  readonly flaws: Flaw[];
}
