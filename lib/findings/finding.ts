// What every check returns.

import type { Place } from "../text/place.ts";
import { byText } from "../text/wording.ts";
import type { CheckName, Code } from "./codes.ts";
import type { Level, Rule } from "./rule.ts";

/** The commit, anchor or intent that a finding is about. */
export interface Target {
  readonly kind: "commit" | "anchor" | "intent";
  readonly id: string;
}

/** Another place that explains a finding, such as the first of two definitions. */
export interface Related {
  readonly label: string;
  readonly file: string;
  readonly line: number | null;
  readonly column: number | null;
}

/** Plain data, so that it can be cached. */
export interface Finding {
  readonly check: CheckName;
  readonly code: Code;
  readonly level: Level;
  readonly subject: string;
  readonly target: Target | null;
  /** The sentence, then the lines of the diff or the items. */
  readonly message: string;
  readonly sentence: string;
  readonly diff: readonly string[];
  readonly items: readonly string[];
  /** The remedy, then where the reviewer's checklist is, if that matters. */
  readonly help: string;
  readonly remedy: string;
  readonly file: string | null;
  readonly line: number | null;
  readonly column: number | null;
  readonly endLine: number | null;
  /** Just past the last character. */
  readonly endColumn: number | null;
  readonly related: readonly Related[];
  readonly commit: string | null;
  /** The text of the line, for display. */
  readonly source: string | null;
  /** What tells this finding from another with the same code and subject; part of its fingerprint. */
  readonly detail: string;
}

export interface Particulars {
  /** Default: the rule's own. */
  readonly help?: string;
  readonly checklist?: string;
  readonly detail?: string;
  /** Default: the place's commit. */
  readonly target?: Target;
  readonly diff?: readonly string[];
  readonly items?: readonly string[];
  readonly related?: readonly Related[];
}

type MakeFinding<C> = (code: C, subject: string, sentence: string, place: Place, more?: Particulars) => Finding;

/** Makes the findings of these rules, each at its own level. A place with no end runs to the end of its line. */
export function findingOf<C extends Code>(rules: Readonly<Record<C, Rule>>): MakeFinding<C> {
  return (code, subject, sentence, place, more = {}) => {
    const { check, level, mend } = rules[code];
    const { diff = [], items = [], help: remedy = mend, checklist } = more;
    const lineEnd = place.source === undefined ? null : place.source.length + 1;
    return {
      check,
      code,
      level,
      subject,
      target: more.target ?? (place.commit ? { kind: "commit", id: place.commit } : null),
      message: [sentence, ...diff, ...items.map((item) => `- ${item}`)].join("\n"),
      sentence,
      diff,
      items,
      help: checklist === undefined ? remedy : `${remedy}; the reviewer's checklist is ${checklist}`,
      remedy,
      file: place.file ?? null,
      line: place.line ?? null,
      column: place.column ?? null,
      endLine: place.end?.line ?? place.line ?? null,
      endColumn: place.end?.column ?? lineEnd,
      related: more.related ?? [],
      commit: place.commit ?? null,
      source: place.source ?? null,
      detail: more.detail ?? "",
    };
  };
}

/** The order of findings about files: by place, then by what they say. */
export function byPlace(a: Finding, b: Finding): number {
  return byText(a.file ?? "", b.file ?? "") || (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0) ||
    byText(a.code, b.code) || byText(a.subject, b.subject) || byText(a.message, b.message);
}

/** Starts the help of findings that one setting mends together. Text output shows the first of them. */
export const SINCE_ADVICE = "to accept the older spellings in this history, set";
