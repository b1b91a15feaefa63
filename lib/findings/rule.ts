// What a finding code means.

import type { CheckName, Code } from "./codes.ts";

export type Level = "error" | "warning";

export interface Rule {
  /** Rules about the policy say `verdicts` here, as released output does, and run whichever checks are chosen. */
  readonly check: CheckName;
  readonly level: Level;
  readonly what: string;
  readonly why: string;
  readonly mend: string;
  /** What to do instead where CI reviews each pull request, and who does it. */
  readonly onRequest?: string;
}

/** The rules that one file judges. */
export function rulesOf<C extends Code>(check: CheckName, texts: Record<C, Omit<Rule, "check">>): Record<C, Rule> {
  const rules = Object.entries<Omit<Rule, "check">>(texts).map(([code, text]) => [code, { check, ...text }]);
  return Object.fromEntries(rules);
}
