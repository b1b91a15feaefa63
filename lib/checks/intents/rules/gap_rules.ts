// Whether a gap holds together, and answers its intent.

import { type Finding, finding } from "../../../findings/finding.ts";
import { didYouMean, type Suggest } from "../../../text/nearest.ts";
import { isRetired, type Plan } from "../plan.ts";
import { type Gap, type Intent, STATES } from "../records/records.ts";

function* conditionFindings(gap: Gap, criteria: ReadonlySet<string>, suggest: Suggest): Generator<Finding> {
  const declared = new Set(gap.observations.map(({ id }) => id));
  const answered = new Set<string>();
  for (const [index, { criterion, state, observations }] of gap.conditions.entries()) {
    const subject = `${gap.intent}#${criterion}`;
    const at = (...path: PropertyKey[]) => gap.at("conditions", index, ...path);
    if (!criteria.has(criterion)) {
      const message = `${gap.intent} has no criterion '${criterion}'${suggest(criterion, criteria)}`;
      yield finding("gap_unknown_criterion", subject, message, at("criterion"));
      continue;
    }
    if (answered.has(criterion)) {
      yield finding("gap_duplicate_condition", subject, `${subject} is answered twice`, at("criterion"));
    }
    answered.add(criterion);
    if (!STATES.some((known) => known === state)) {
      const message = state ? `unknown state '${state}'${didYouMean(state, STATES)}` : `${subject} has no state`;
      yield finding("gap_unknown_state", subject, message, at("state"));
    } else if (state !== "unknown" && observations.length === 0) {
      yield finding(
        "condition_without_observation",
        subject,
        `${subject} is called ${state} on no observation`,
        at("state"),
      );
    }
    for (const [position, id] of observations.entries()) {
      if (declared.has(id)) continue;
      const message = `${subject} cites '${id}', which this gap does not declare${suggest(id, declared)}`;
      yield finding("gap_unknown_observation", subject, message, at("observations", position), { detail: id });
    }
  }
  for (const criterion of criteria) {
    if (answered.has(criterion)) continue;
    const subject = `${gap.intent}#${criterion}`;
    yield finding("gap_criterion_unanswered", subject, `the gap has no condition for ${subject}`, gap.at("conditions"));
  }
}

function* workFindings(gap: Gap, criteria: ReadonlySet<string>, plan: Plan, suggest: Suggest): Generator<Finding> {
  for (const [index, work] of gap.work.entries()) {
    const subject = `${gap.intent}:${work.id}`;
    const at = (...path: PropertyKey[]) => gap.at("work", index, ...path);
    if (work.serves.length === 0) {
      yield finding("gap_work_serves_nothing", subject, `work '${work.id}' serves no criterion`, at());
    }
    for (const [position, criterion] of work.serves.entries()) {
      if (criteria.has(criterion)) continue;
      const hint = suggest(criterion.replace(/^.*#/, ""), criteria);
      const message = `work '${work.id}' serves '${criterion}', which is no criterion of ${gap.intent}${hint}`;
      yield finding("gap_work_unknown_criterion", subject, message, at("serves", position), { detail: criterion });
    }
    if (work.issue === "") continue;
    const issue = plan.issues.get(work.issue);
    const served = work.serves.filter((criterion) => criteria.has(criterion)).map((id) => `${gap.intent}#${id}`);
    if (issue === undefined) {
      const message = `work '${work.id}' names the issue '${work.issue}', which does not exist${
        suggest(work.issue, plan.issues)
      }`;
      yield finding("gap_work_unknown_issue", subject, message, at("issue"));
    } else if (issue && served.length > 0 && !served.some((entry) => issue.serves.includes(entry))) {
      const message = `${issue.id} serves none of the criteria that work '${work.id}' does`;
      yield finding("gap_work_issue_serves_other", subject, message, at("issue"));
    }
  }
}

export const criteriaOf = (intent: Intent): Set<string> => new Set(intent.satisfaction.map(({ id }) => id));

export function* gapFindings(gap: Gap, plan: Plan, suggest: Suggest): Generator<Finding> {
  const intent = plan.intents.get(gap.intent);
  if (intent === undefined) {
    const message = `no intent is called '${gap.intent}'${suggest(gap.intent, plan.intents)}`;
    yield finding("gap_unknown_intent", gap.file, message, gap.at("intent"));
  }
  if (!intent || isRetired(intent)) return;
  if (gap.observed_at === "") {
    yield finding(
      "gap_without_commit",
      gap.intent,
      "the gap does not say which commit it observed",
      gap.at("observed_at"),
    );
  }
  for (const [index, { id, source }] of gap.observations.entries()) {
    if (!/^(?:(?:file|command|test|url):)?$/i.test(source)) continue;
    const place = gap.at("observations", index, "source");
    yield finding("observation_without_source", `${gap.intent}:${id}`, `observation '${id}' names no source`, place);
  }
  yield* conditionFindings(gap, criteriaOf(intent), suggest);
  yield* workFindings(gap, criteriaOf(intent), plan, suggest);
}
