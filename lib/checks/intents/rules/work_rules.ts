// Whether commits belong to the plan.

import { type Finding, findingOf, type Particulars } from "../../../findings/finding.ts";
import { rulesOf } from "../../../findings/rule.ts";
import { memoized } from "../../../runtime/memoized.ts";
import { textOfPath } from "../../../text/git_path.ts";
import { suggester } from "../../../text/nearest.ts";
import type { Place } from "../../../text/place.ts";
import { byText, clipped, listed } from "../../../text/wording.ts";
import type { PastPlans } from "../past_plans.ts";
import { intentsServed, isRetired, type Plan } from "../plan.ts";
import type { Fields } from "../records/records.ts";
import { scopeMatcher } from "../scopes.ts";
import type { Work } from "../work.ts";

export const WORK_RULES = rulesOf("intents", {
  work_unknown_issue: {
    level: "error",
    what: "A `Plan-Issue:` line names no live issue.",
    why: "The work belongs to no plan, and waits for no critique.",
    mend: "correct the id in the commit's message; `countersign intent status` lists the issues",
  },
  work_unplanned: {
    level: "error",
    what: "A commit changes `intents.paths`, and neither it nor its pull request names an issue.",
    why: "Work outside any plan passes no critique.",
    mend: "add a line `Plan-Issue: ID` to the commit's message",
  },
  work_outside_scope: {
    level: "warning",
    what: "An issue's commits change files of `intents.paths` outside its `scope`.",
    why: "The critique judged other work than was done.",
    mend: "widen the issue's `scope`, or name the issue that these files belong to",
  },
  work_loosely_planned: {
    level: "warning",
    what:
      "A request changes `intents.paths` under an issue that its base has done or given up, or a new one that serves nothing.",
    why: "No critique has judged this work.",
    mend: "plan it in a live issue that serves a criterion, or have the change's reviewer confirm that it is upkeep",
  },
  criterion_unproven: {
    level: "error",
    what: "Every issue that serves a criterion is done, and a rule in its `anchors` has no fresh, accepted review.",
    why: "The plan says that it is met, and nothing shows it.",
    mend: "run `countersign run validations` on that rule",
  },
});

const finding = findingOf(WORK_RULES);

export const unprovenFinding = (subject: string, sentence: string, place: Place, more: Particulars): Finding =>
  finding("criterion_unproven", subject, sentence, place, more);

interface Lookup {
  milestone(id: string): Promise<Fields<"milestone"> | null | undefined>;
  intent(id: string): Promise<Fields<"intent"> | null | undefined>;
}

const recordsOf = (plan: Plan): Lookup => ({
  milestone: (id) => Promise.resolve(plan.milestones.get(id)),
  intent: (id) => Promise.resolve(plan.intents.get(id)),
});

export const recordsAt = (past: PastPlans, commit: string): Lookup => ({
  milestone: (id) => past.recordAt(commit, "milestone", id),
  intent: (id) => past.recordAt(commit, "intent", id),
});

/** Null for an issue that work may be done under. */
export async function whyDead(issue: Fields<"issue">, lookUp: Lookup): Promise<string | null> {
  if (issue.cancelled) return "is cancelled";
  if ((await lookUp.milestone(issue.milestone))?.cancelled) return "is under a cancelled milestone";
  const served = await Promise.all(intentsServed(issue).map(lookUp.intent));
  const isGivenUp = served.length > 0 && served.every((intent) => intent && isRetired(intent));
  return isGivenUp ? "serves only intents that are given up" : null;
}

/** What has landed may go by the plan as it was then: an issue can be cancelled or narrowed later. */
export async function workFindings(work: readonly Work[], plan: Plan, past: PastPlans | null): Promise<Finding[]> {
  const findings: Finding[] = [];
  const suggest = suggester();
  const outside = new Map<string, Set<string>>();
  const fits = memoized(scopeMatcher, ({ scope }) => scope.join("\n"));
  for (const { commit, place, named, inherited, files, landing } of work) {
    const then = async (id: string) => landing === null ? null : await past?.recordAt(landing, "issue", id);
    for (const id of named) {
      const issue = plan.issues.get(id);
      const why = issue ? await whyDead(issue, recordsOf(plan)) : `does not exist${suggest(id, plan.issues)}`;
      if (issue === null || why === null) continue;
      const earlier = await then(id);
      if (earlier && landing && past && await whyDead(earlier, recordsAt(past, landing)) === null) continue;
      findings.push(finding("work_unknown_issue", clipped(id), `Plan-Issue names ${clipped(id)}, which ${why}`, place));
    }
    if (files.length === 0) continue;
    const ids = named.length > 0 ? named : inherited;
    if (ids.length === 0) {
      const message = `it changes ${listed(files.map(textOfPath), 3)}, and names no issue of the plan`;
      findings.push(finding("work_unplanned", commit ?? place.file ?? "", message, place));
    }
    const issues = ids.flatMap((id) => plan.issues.get(id) ?? []);
    let strays = files.filter((path) => !issues.some((issue) => fits(issue)(path)));
    for (const earlier of strays.length > 0 ? await Promise.all(ids.map(then)) : []) {
      if (earlier) strays = strays.filter((path) => !fits(earlier)(path));
    }
    for (const { id } of strays.length > 0 ? issues : []) {
      outside.set(id, new Set([...outside.get(id) ?? [], ...strays.map(textOfPath)]));
    }
  }
  for (const [id, paths] of outside) {
    const message = `work on ${id} changes files outside its scope: ${listed([...paths].sort(byText))}`;
    findings.push(finding("work_outside_scope", id, message, plan.issues.get(id)?.at("scope") ?? {}));
  }
  return findings;
}
