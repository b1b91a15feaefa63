// Majordomus's house style. It is asked only of a plan that has its `project.yaml`.

import { type Finding, findingOf } from "../../../findings/finding.ts";
import { rulesOf } from "../../../findings/rule.ts";
import { sha256 } from "../../../text/digest.ts";
import { isUnder } from "../../../text/paths.ts";
import type { House } from "../house.ts";
import { liveIntents, milestonesOf, type Plan, readable, STAMPS } from "../plan.ts";
import type { Critique, Intent, Issue } from "../records/records.ts";
import { isResolved } from "../status.ts";

export const HOUSE_RULES = rulesOf("intents", {
  no_acceptance: {
    level: "error",
    what: "With Majordomus's `project.yaml`: a live issue has no `acceptance_criteria`.",
    why: "Nothing says when it is done.",
    mend: "list them",
  },
  no_validation: {
    level: "error",
    what: "With Majordomus's `project.yaml`: a live issue has no `validation`.",
    why: "Nothing says how to check it.",
    mend: "list the commands",
  },
  no_evidence_required: {
    level: "warning",
    what: "With Majordomus's `project.yaml`: a live issue requires no evidence.",
    why: "It can be done with nothing to show.",
    mend: "add `evidence_required`",
  },
  stamp_without_event: {
    level: "error",
    what: "With Majordomus's `project.yaml`: in a plan that seals its stamps, one has no seal that fits.",
    why: "Majordomus did not write it, and ignores it.",
    mend: "move the issue with `majordomus plan start`, `verify` or `done`",
  },
  milestone_serves_no_intent: {
    level: "warning",
    what: "With Majordomus's `project.yaml`: no intent names an unfinished milestone.",
    why: "Nobody can say what it is for.",
    mend: "name it under an intent's `milestones`",
  },
  criterion_without_ref: {
    level: "error",
    what: "With Majordomus's `project.yaml`: a criterion or guard has no `ref`.",
    why: "No evidence could ever settle it.",
    mend: "name its test, claim or command under `ref`",
  },
  unresolved_evidence_ref: {
    level: "error",
    what: "With Majordomus's `project.yaml`: a `ref` names a test or claim that is not there.",
    why: "No evidence could ever settle it.",
    mend: "correct the `ref`, or write the test",
  },
  unresolved_governance: {
    level: "error",
    what: "With Majordomus's `project.yaml`: `governance` names a file or claim that is not there, or an unknown kind.",
    why: "Nobody can read what governs the work.",
    mend: "correct the entry",
  },
  duplicate_guard: {
    level: "error",
    what: "With Majordomus's `project.yaml`: a guard has the id of a criterion, or of another guard.",
    why: "They cannot be told apart.",
    mend: "give it its own id",
  },
  critique_not_stamped: {
    level: "warning",
    what:
      "With Majordomus's `project.yaml`: a critique has no `reviewed_revision`. An error if its policy requires opposition.",
    why: "Nothing says which plan was critiqued.",
    mend: "run `countersign run intents`",
  },
  resolution_names_no_resolver: {
    level: "error",
    what: "Where Majordomus's policy requires opposition: a resolution has no `resolved_by`.",
    why: "Nobody answers for it.",
    mend: "say who resolved it",
  },
});

const finding = findingOf(HOUSE_RULES);

const EVENTS = { started_at: "start", verified_at: "verify", completed_at: "done" } as const;
const SEALS = { started_at: "started_event", verified_at: "verified_event", completed_at: "completed_event" } as const;
/** Majordomus excuses no stamp from this instant on. */
const SEALED_FROM = "2026-10-01T00:00:00Z";

function isSealed(issue: Issue, key: typeof STAMPS[number]): boolean {
  const stamp = issue[key];
  if (stamp === "" || (stamp < SEALED_FROM && issue.unsealed_stamps?.includes(`${key} ${stamp}`))) return true;
  return issue[SEALS[key]] ===
    `sha256:${sha256(`majordomus.plan-event/v1\nplan_${EVENTS[key]}\n${issue.id}\n${stamp}\n`)}`;
}

function* ofIssues(issues: readonly Issue[]): Generator<Finding> {
  // A plan from before Majordomus sealed stamps has no seal at all.
  const seals = issues.some((issue) => issue.unsealed_stamps || STAMPS.some((key) => issue[SEALS[key]]));
  for (const issue of issues.filter(({ cancelled }) => !cancelled)) {
    const { id } = issue;
    if (!issue.acceptance_criteria?.length) {
      yield finding("no_acceptance", id, `${id} has no acceptance criteria`, issue.at("acceptance_criteria"));
    }
    if (!issue.validation?.length) {
      yield finding("no_validation", id, `${id} names no validation command`, issue.at("validation"));
    }
    if (issue.evidence_required.length === 0) {
      yield finding("no_evidence_required", id, `${id} requires no evidence`, issue.at("evidence_required"));
    }
    for (const key of seals ? STAMPS.filter((key) => !isSealed(issue, key)) : []) {
      yield finding("stamp_without_event", id, `${SEALS[key]} does not seal the ${key} of ${id}`, issue.at(key), {
        detail: key,
      });
    }
  }
}

const hasClaim = ({ claims }: House, id: string): boolean => claims.split(/[\s"']+/).includes(id);

function resolves(evidence: string | undefined, ref: string, house: House): boolean {
  if (evidence === "claim") return hasClaim(house, ref);
  const path = ref.replace(/^suite:(.*)/, "test/cases/$1.sh").replace(/^crate:(.*)/, "apps/majordomus-cli/tests/$1.rs");
  return evidence !== "test" || house.files.has(path);
}

function governs(entry: string, house: House): boolean {
  const [, kind, name = ""] = /^(\w+):(.*)/.exec(entry) ?? [];
  if (kind === "file") {
    return house.files.has(name) || [...house.files].some((path) => isUnder(path, name.replace(/\/$/, "")));
  }
  return kind === "claim" ? hasClaim(house, name) : kind === "rule" || kind === "adr";
}

function* ofIntent(intent: Intent, house: House): Generator<Finding> {
  const ids = new Set<string>();
  for (const key of ["satisfaction", "guards"] as const) {
    for (const [index, { id, evidence, ref }] of intent[key]?.entries() ?? []) {
      const found = (code: keyof typeof HOUSE_RULES, message: string): Finding =>
        finding(code, intent.id, `${intent.id}#${id} ${message}`, intent.at(key, index, "ref"), { detail: id });
      if (ids.has(id)) yield found("duplicate_guard", "is declared twice");
      ids.add(id);
      if (!ref) yield found("criterion_without_ref", "names no evidence");
      else if (!resolves(evidence, ref, house)) {
        yield found("unresolved_evidence_ref", `names the ${evidence} '${ref}', which is not there`);
      }
    }
  }
  for (const [index, entry] of intent.governance?.entries() ?? []) {
    if (governs(entry, house)) continue;
    yield finding("unresolved_governance", intent.id, `'${entry}' names nothing here`, intent.at("governance", index), {
      detail: entry,
    });
  }
}

function* ofCritique(critique: Critique, { requiresOpposition }: House): Generator<Finding> {
  const { intent } = critique;
  if (!critique.reviewed_revision) {
    const found = finding(
      "critique_not_stamped",
      intent,
      `the critique of ${intent} has no reviewed_revision`,
      critique.at("reviewed_at"),
    );
    yield requiresOpposition ? { ...found, level: "error" } : found;
  }
  for (const [index, one] of requiresOpposition ? critique.findings.entries() : []) {
    if (!isResolved(one) || one.resolution.resolved_by) continue;
    const message = `finding '${one.id}' is ${one.resolution.state} by nobody`;
    yield finding(
      "resolution_names_no_resolver",
      `${intent}:${one.id}`,
      message,
      critique.at("findings", index, "resolution"),
    );
  }
}

export function* houseFindings(plan: Plan, house: House): Generator<Finding> {
  yield* ofIssues(readable(plan.issues));
  for (const intent of liveIntents(plan)) {
    yield* ofIntent(intent, house);
    const critique = plan.critiques.get(intent.id);
    if (critique) yield* ofCritique(critique, house);
  }
  const named = new Set(readable(plan.intents).flatMap(({ milestones }) => milestones));
  for (const milestone of readable(plan.milestones).filter(({ id }) => !named.has(id))) {
    if (/^(?:DONE|RETIRED)$/.test(milestonesOf(plan).get(milestone.id)?.status ?? "")) continue;
    yield finding(
      "milestone_serves_no_intent",
      milestone.id,
      `no intent names the milestone ${milestone.id}`,
      milestone.at("id"),
    );
  }
}
