// Whether a gap holds together, and answers its intent.

import { type Finding, findingOf } from "../../../findings/finding.ts";
import { relatedAt } from "../../../findings/related.ts";
import { rulesOf } from "../../../findings/rule.ts";
import { didYouMean, type Suggest } from "../../../text/nearest.ts";
import { isRetired, type Plan } from "../plan.ts";
import { type Gap, type Intent, STATES } from "../records/records.ts";

export const GAP_RULES = rulesOf("intents", {
  gap_unknown_intent: {
    level: "error",
    what: "A gap is for an intent that does not exist.",
    why: "It answers no criteria.",
    mend: "name the file and its `intent` after an intent, or delete it",
  },
  gap_without_commit: {
    level: "error",
    what: "A gap has no `observed_at`.",
    why: "Observations mean nothing without the commit they were made on.",
    mend: "set `observed_at` to the commit that was looked at (`git rev-parse HEAD`)",
  },
  observation_without_source: {
    level: "error",
    what: "An observation has no source.",
    why: "Nobody can go and look at the same thing.",
    mend: "set `source` to file:PATH, command:COMMAND, test:PATH or url:URL",
  },
  gap_unknown_criterion: {
    level: "error",
    what: "A condition names a criterion the intent does not have.",
    why: "It answers nothing.",
    mend: "use an id from the intent's `satisfaction`, or remove the condition",
  },
  gap_duplicate_condition: {
    level: "error",
    what: "A criterion has two conditions.",
    why: "They may disagree.",
    mend: "keep one of them",
  },
  gap_unknown_state: {
    level: "error",
    what: "A condition has an unknown state.",
    why: "It is unclear whether the criterion holds.",
    mend: "use satisfied, missing, conflicting or unknown",
  },
  condition_without_observation: {
    level: "error",
    what: "A state other than `unknown` cites no observation.",
    why: "It is an opinion, not something observed.",
    mend: "list what it rests on under `observations`, or set the state to unknown",
  },
  gap_unknown_observation: {
    level: "error",
    what: "A condition cites an observation the gap does not declare.",
    why: "The evidence it rests on is not there.",
    mend: "declare the observation, or correct the id",
  },
  gap_criterion_unanswered: {
    level: "error",
    what: "A gap has no condition for a criterion.",
    why: "The plan was made without looking at it.",
    mend: "add a condition for it; `state: unknown` is allowed",
  },
  gap_work_serves_nothing: {
    level: "error",
    what: "A work item serves no criterion.",
    why: "It has no reason to be in this intent's gap.",
    mend: "list its criteria under `serves`, or remove it",
  },
  gap_work_unknown_criterion: {
    level: "error",
    what: "A work item serves a criterion the intent does not have.",
    why: "The work is tied to nothing.",
    mend: "use an id from the intent's `satisfaction`",
  },
  gap_work_unknown_issue: {
    level: "error",
    what: "A work item names an issue that does not exist.",
    why: "The work looks planned, and is not.",
    mend: "write the issue, or remove `issue` until there is one",
  },
  gap_work_issue_serves_other: {
    level: "error",
    what: "A work item's issue serves none of the item's criteria.",
    why: "The issue will not do this work.",
    mend: "add the criterion to the issue's `serves`, or name another issue",
  },
});

const finding = findingOf(GAP_RULES);

function* conditionFindings(gap: Gap, criteria: ReadonlySet<string>, suggest: Suggest): Generator<Finding> {
  const declared = new Set(gap.observations.map(({ id }) => id));
  const answered = new Map<string, number>();
  for (const [index, { criterion, state, observations }] of gap.conditions.entries()) {
    const subject = `${gap.intent}#${criterion}`;
    const at = (...path: PropertyKey[]) => gap.at("conditions", index, ...path);
    if (!criteria.has(criterion)) {
      const message = `${gap.intent} has no criterion '${criterion}'${suggest(criterion, criteria)}`;
      yield finding("gap_unknown_criterion", subject, message, at("criterion"));
      continue;
    }
    const first = answered.get(criterion);
    if (first === undefined) answered.set(criterion, index);
    else {
      const related = relatedAt("the first answer", gap.at("conditions", first, "criterion"));
      yield finding("gap_duplicate_condition", subject, `${subject} is answered twice`, at("criterion"), { related });
    }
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
