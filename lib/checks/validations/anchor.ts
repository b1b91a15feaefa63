// A rule, with the code and the tests that are marked for it.

import type { FormatName } from "../../config/config.ts";
import type { Target } from "../../findings/finding.ts";
import type { MarkedCode, Pointer } from "../../source/outline.ts";
import type { Place } from "../../text/place.ts";
import type { SourceFile } from "./sources.ts";

export interface Evidence extends MarkedCode {
  readonly file: SourceFile;
}

export interface Anchor {
  readonly id: string;
  readonly claim: string;
  readonly file: SourceFile;
  readonly offset: number;
  /** The kinds of evidence that must be marked. The reviewer may name the others instead. */
  readonly mustMark: readonly MarkedCode["role"][];
  /** False where the rule itself says which evidence it needs, and names no test. */
  readonly needsTest: boolean;
  /** Null for our own. */
  readonly format: FormatName | null;
  /** How its own tool would point at it, where that differs from ours. */
  readonly pointer?: Pointer;
  readonly sites: Evidence[];
  readonly tests: Evidence[];
  /** Marked tests that do not count. */
  readonly idle: Evidence[];
}

export const anchorTarget = (id: string): Target => ({ kind: "anchor", id });

export const placeOf = ({ file, offset }: Anchor | Evidence): Place => file.placeAt(offset);

export const textOf = ({ file, from, to }: Evidence): string => file.text.slice(from, to);

/** As records that are not narrow have it. */
export const widened = (evidence: Evidence): Evidence => ({ ...evidence, ...evidence.wide });
