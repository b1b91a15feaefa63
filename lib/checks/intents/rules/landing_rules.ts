// A request's work, held to the plan of the branch that it is to land on, which its own copy may lag or undo.

import { type Finding, findingOf } from "../../../findings/finding.ts";
import { intentsServed, isDone, isRetired, type Plan } from "../plan.ts";
import type { PastPlans } from "../past_plans.ts";
import { saySame } from "../records/rounds.ts";
import { isOpenBlocker, isResolved } from "../status.ts";
import { intentTarget } from "../targets.ts";
import type { Work } from "../work.ts";
import { EXECUTION_RULES } from "./execution_rules.ts";
import { recordsAt, whyDead, WORK_RULES } from "./work_rules.ts";

const finding = findingOf({ ...WORK_RULES, ...EXECUTION_RULES });

/** Blockers that are open where the work is to land, and that the request's own plan does not hold it to. */
async function* unseenBlockers(id: string, onto: string, plan: Plan, past: PastPlans): AsyncGenerator<Finding> {
  const [there, here] = [await past.recordAt(onto, "issue", id), plan.issues.get(id)];
  for (const name of new Set(there ? intentsServed(there) : [])) {
    const intent = plan.intents.get(name);
    if (!here || !intent || isRetired(intent)) continue;
    const stillServes = intentsServed(here).includes(name);
    for (const blocker of (await past.recordAt(onto, "critique", name))?.findings.filter(isOpenBlocker) ?? []) {
      const own = plan.critiques.get(name)?.findings.find((one) => one.id === blocker.id || saySame(one, blocker));
      if (own && (stillServes || isResolved(own))) continue;
      const why = own ? `${id} served ${name} before this request` : "this request's plan lacks it";
      const sentence = `work on ${id} has started while the blocking finding '${blocker.id}' is open; ${why}`;
      yield finding("executing_with_open_blocker", name, sentence, here.at("id"), {
        detail: blocker.id,
        target: intentTarget(name),
        help: own ? undefined : "bring the base into this branch, then plan the finding into an issue or reject it",
      });
    }
  }
}

export async function landingFindings(work: readonly Work[], plan: Plan, past: PastPlans): Promise<Finding[]> {
  const onto = work[0]?.onto;
  if (!onto) return [];
  const findings: Finding[] = [];
  const changesPlannedFiles = work.some(({ files }) => files.length > 0);
  for (const id of new Set(work.flatMap(({ named }) => named))) {
    const [there, here] = [await past.recordAt(onto, "issue", id), plan.issues.get(id)];
    if (!here || here.cancelled) continue;
    for await (const found of unseenBlockers(id, onto, plan, past)) findings.push(found);
    const dead = there && await whyDead(there, recordsAt(past, onto));
    const looseness = there ? isDone(there) && isDone(here) && "was done before" : here.serves.length === 0 &&
      "came with it, and serves no criterion";
    if (changesPlannedFiles && (dead || looseness)) {
      const sentence = `this request works on ${id}, which ${dead ? `at its base ${dead}` : looseness}`;
      findings.push(finding("work_loosely_planned", id, sentence, here.at("id")));
    }
  }
  return findings;
}
