// Whether an intent could ever be met.

import { type Finding, findingOf } from "../../../findings/finding.ts";
import { rulesOf } from "../../../findings/rule.ts";
import type { Suggest } from "../../../text/nearest.ts";
import { isRetired, type Plan, readable } from "../plan.ts";
import type { Intent } from "../records/records.ts";
import { GRAPH_RULES } from "./graph_rules.ts";

export const INTENT_RULES = rulesOf("intents", {
  intent_without_criterion: {
    level: "error",
    what: "An intent has no criterion.",
    why: "Nothing says when it is met.",
    mend: "list at least one under `satisfaction`",
  },
  intent_without_required_criterion: {
    level: "error",
    what: "Every criterion of an intent is optional.",
    why: "It is met with nothing done.",
    mend: "make one of them required",
  },
  intent_without_milestone: {
    level: "error",
    what: "An intent names no milestone.",
    why: "No issue can serve it.",
    mend: "name one under `milestones`",
  },
  unknown_successor: {
    level: "error",
    what: "`superseded_by` names no other intent that stands.",
    why: "It would switch off the intent's critique and blockers, with nothing in its place.",
    mend: "name the intent that replaces it, or remove the line",
  },
});

const finding = findingOf(INTENT_RULES);

/** A loop of successors leaves none standing. */
function hasSuccessor(intent: Intent, plan: Plan): boolean {
  const seen = new Set([intent.id]);
  for (let id = intent.superseded_by; id !== ""; id = plan.intents.get(id)?.superseded_by ?? "") {
    if (seen.has(id) || (seen.size === 1 && !plan.intents.has(id))) return false;
    seen.add(id);
  }
  return true;
}

export function* intentFindings(plan: Plan, suggest: Suggest): Generator<Finding> {
  for (const intent of readable(plan.intents)) {
    const { id, satisfaction, milestones, superseded_by: successor } = intent;
    if (!hasSuccessor(intent, plan)) {
      const why = plan.intents.has(successor)
        ? "which leads back to it"
        : `which is no intent${suggest(successor, plan.intents)}`;
      yield finding(
        "unknown_successor",
        id,
        `${id} is superseded by '${successor}', ${why}`,
        intent.at("superseded_by"),
      );
    }
    if (isRetired(intent)) continue;
    if (satisfaction.length === 0) {
      yield finding("intent_without_criterion", id, `${id} has no criterion`, intent.at("satisfaction"));
    } else if (satisfaction.every(({ optional }) => optional)) {
      yield finding(
        "intent_without_required_criterion",
        id,
        `every criterion of ${id} is optional`,
        intent.at("satisfaction"),
      );
    }
    if (milestones.length === 0) {
      yield finding("intent_without_milestone", id, `${id} names no milestone`, intent.at("milestones"));
    }
    for (const [index, name] of milestones.entries()) {
      if (plan.milestones.has(name)) continue;
      const message = `${id} names the milestone '${name}', which does not exist${suggest(name, plan.milestones)}`;
      yield findingOf(GRAPH_RULES)("unknown_milestone", id, message, intent.at("milestones", index), { detail: name });
    }
  }
}
