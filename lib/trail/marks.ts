// What a commit, a rule or a plan is called in a report. It follows from the findings, and from nothing else.

import type { Finding, Target } from "../findings/finding.ts";
import type { CheckDetails } from "../project/run_checks.ts";
import { grouped } from "../runtime/grouped.ts";

export type Tone = "bad" | "warn" | "plain" | "good";

export interface Mark {
  readonly word: string;
  readonly tone: Tone;
}

/** A finding that is reported, or one that is set aside. */
export type Weighed = Finding & { readonly by?: "baseline" | "levels" };

const WORST_FIRST: readonly Tone[] = ["bad", "warn", "good", "plain"];

export function markOf({ code, level, by }: Weighed): Mark {
  const word = code.replace(/^(?:verdict|validation)_/, "").replaceAll("_", " ");
  if (by) return { word: `${word} (set aside)`, tone: "plain" };
  return level === "error" ? { word, tone: "bad" } : { word: `${word} (warning)`, tone: "warn" };
}

/** Each word once, the worst first. */
export function ranked(marks: readonly Mark[]): Mark[] {
  return [...new Map(marks.map((mark) => [mark.word, mark])).values()]
    .sort((a, b) => WORST_FIRST.indexOf(a.tone) - WORST_FIRST.indexOf(b.tone));
}

/** The marks of the findings, and `own` unless one of them is an error. */
export function marksOf(findings: readonly Weighed[], own: readonly Mark[]): Mark[] {
  const marks = findings.map(markOf);
  return ranked(marks.some(({ tone }) => tone === "bad") ? marks : [...marks, ...own]);
}

export type FindingsAbout = (kind: Target["kind"], id: string | null) => readonly Weighed[];

/** A null id is that of a message which is no commit yet. */
export function findingsAbout({ findings, excused, scope }: CheckDetails): FindingsAbout {
  const byTarget = grouped<Weighed>([...findings, ...excused], ({ target, file }) => {
    if (target) return [`${target.kind} ${target.id}`];
    return scope.message && file === scope.message.name ? ["commit null"] : [];
  });
  return (kind, id) => byTarget.get(`${kind} ${id}`) ?? [];
}
