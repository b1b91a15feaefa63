// What joins a plan to the rules: a criterion is proven by those that it names.

import type { IntentsOutcome } from "../checks/intents/check.ts";
import { isDone, liveIntents, type Plan, readable } from "../checks/intents/plan.ts";
import { unprovenFinding } from "../checks/intents/rules/work_rules.ts";
import { type IntentStatus, intentStatuses, type Proof } from "../checks/intents/status.ts";
import { intentTarget } from "../checks/intents/targets.ts";
import type { ValidationsOutcome } from "../checks/validations/check.ts";
import { MARKER_RULES } from "../checks/validations/rules/marker_rules.ts";
import { type Finding, findingOf } from "../findings/finding.ts";
import { grouped } from "../runtime/grouped.ts";
import { clipped } from "../text/wording.ts";

export const namesRules = (plan: Plan): boolean =>
  liveIntents(plan).some(({ satisfaction }) => satisfaction.some(({ anchors }) => anchors?.length));

export function proofOf({ commits }: IntentsOutcome, validations: ValidationsOutcome | null): Proof {
  const rules = new Map(validations?.anchors.map((rule) => [rule.anchor.id, rule]));
  const failing = new Set(
    validations?.findings.filter(({ code }) => code === "test_failed" || code === "test_not_run").map(({ subject }) =>
      subject
    ),
  );
  return {
    commits,
    ruleOf(id) {
      const rule = rules.get(id);
      const tests = rule?.anchor.tests.filter(({ status }) => status === "ordinary").map(({ name }) => name) ?? [];
      const state = rule?.review.state ?? "unknown";
      if (state === "accepted" && rule?.review.output?.excuse?.kind === "superseded") {
        return { id, state: "superseded", tests };
      }
      return { id, state: state === "accepted" && failing.has(id) ? "failing" : state, tests };
    },
  };
}

export function* proofFindings(plan: Plan, { ruleOf }: Proof): Generator<Finding> {
  const byCriterion = grouped(readable(plan.issues).filter(({ cancelled }) => !cancelled), ({ serves }) => serves);
  for (const intent of liveIntents(plan)) {
    const target = intentTarget(intent.id);
    for (const [index, { id, anchors = [] }] of intent.satisfaction.entries()) {
      const subject = `${intent.id}#${id}`;
      const isDue = byCriterion.get(subject)?.every(isDone) ?? false;
      for (const [position, rule] of anchors.map(ruleOf).entries()) {
        if (rule.state === "accepted") continue;
        const place = intent.at("satisfaction", index, "anchors", position);
        if (rule.state === "unknown") {
          const sentence = `${subject} names the rule ${clipped(rule.id)}, and no anchor is called that`;
          yield findingOf(MARKER_RULES)("anchor_unknown", clipped(rule.id), sentence, place, {
            target,
            detail: subject,
          });
        } else if (isDue) {
          const sentence = `every issue that serves ${subject} is done, and the review of ${rule.id} is ${
            rule.state.replace("_", " ")
          }`;
          const help = `run \`countersign run validations ${rule.id}\``;
          yield unprovenFinding(subject, sentence, place, { target, detail: rule.id, help });
        }
      }
    }
  }
}

export const statusesOf = (plan: Plan, findings: readonly Finding[], proof: Proof): IntentStatus[] =>
  intentStatuses(plan, findings.filter(({ check, target }) => check === "intents" || target?.kind === "intent"), proof);
