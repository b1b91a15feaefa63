// What a new critique keeps of the one before it.

import { singleSpaced } from "../../../text/spacing.ts";
import { intentsServed, type Plan } from "../plan.ts";
import { isOpenBlocker } from "../status.ts";
import type { Fields } from "./records.ts";

export type Objection = Fields<"critique">["findings"][number];

/** Ids are the reviewer's to reuse, so only the words tell that a finding is the same. */
export const saySame = (a: Objection, b: Objection): boolean => singleSpaced(a.finding) === singleSpaced(b.finding);

/** With the blockers `others` as well, under ids that are free. */
export function withUnrepeated(findings: readonly Objection[], others: readonly Objection[]): Objection[] {
  const all = [...findings];
  for (const other of others) {
    const repeated = all.findIndex((one) => saySame(one, other));
    const repeat = all[repeated];
    if (repeat) {
      all[repeated] = { ...repeat, blocking: true };
      continue;
    }
    let { id } = other;
    while (all.some((one) => one.id === id)) id = `${id}-earlier`;
    all.push({ ...other, id });
  }
  return all;
}

function stillApplies({ resolution }: Objection, intent: string, plan: Plan): boolean {
  const issue = plan.issues.get(resolution.issue);
  if (resolution.state === "planned") {
    return Boolean(issue && !issue.cancelled && intentsServed(issue).includes(intent));
  }
  return resolution.state === "rejected" && resolution.because !== "";
}

export function withResolutions(
  findings: readonly Objection[],
  earlier: readonly Objection[],
  intent: string,
  plan: Plan,
): Objection[] {
  return findings.map((one) => {
    const before = earlier.find((other) => saySame(one, other) && stillApplies(other, intent, plan));
    return before ? { ...one, resolution: before.resolution } : one;
  });
}

/** A blocker that was open stays until somebody resolves it: asking again is no way round it. */
export const withOpenBlockers = (findings: readonly Objection[], earlier: readonly Objection[]): Objection[] =>
  withUnrepeated(findings, earlier.filter(isOpenBlocker));
