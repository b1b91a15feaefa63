// The registry: every finding code, once, in the order of the manual. Each rule's text stands beside its logic.

export const CHECKS = ["verdicts", "validations", "intents"] as const;
export type CheckName = typeof CHECKS[number];

/** The codes of each check, and those about the policy, which belong to no one check. */
export const CODE_GROUPS = {
  policy: [
    "policy_changed",
  ],
  verdicts: [
    "verdict_missing",
    "verdict_misplaced",
    "verdict_malformed",
    "verdict_blocked",
    "verdict_unbound",
    "verdict_stale",
    "verdict_unsigned",
    "verdict_bad_signature",
    "verdict_legacy",
    "agent_coauthor",
  ],
  validations: [
    "validation_invalid",
    "validation_missing",
    "validation_unfinished",
    "validation_stale",
    "validation_edits_requested",
    "validation_orphaned",
    "validation_unsupported",
    "anchor_duplicate",
    "anchor_malformed",
    "anchor_end_unmatched",
    "anchor_unknown",
    "anchor_unimplemented",
    "anchor_untested",
    "region_unbalanced",
    "source_unreadable",
  ],
  intents: [
    "record_malformed",
    "record_unknown_key",
    "gap_unknown_intent",
    "gap_without_commit",
    "observation_without_source",
    "gap_unknown_criterion",
    "gap_duplicate_condition",
    "gap_unknown_state",
    "condition_without_observation",
    "gap_unknown_observation",
    "gap_criterion_unanswered",
    "gap_work_serves_nothing",
    "gap_work_unknown_criterion",
    "gap_work_unknown_issue",
    "gap_work_issue_serves_other",
    "critique_unknown_intent",
    "critique_duplicate_finding",
    "critique_unknown_class",
    "critique_unknown_resolution",
    "rejected_without_reason",
    "planned_into_unknown_issue",
    "planned_into_unrelated_issue",
    "planned_into_cancelled_issue",
    "executing_without_critique",
    "executing_with_open_blocker",
    "plan_not_critiqued",
    "criterion_uncovered",
    "intent_not_planned",
    "criterion_weakly_covered",
    "duplicate_work",
    "milestone_contributes_nothing",
    "issue_without_purpose",
    "malformed_serves",
    "serves_unknown_intent",
    "serves_unknown_criterion",
    "serves_outside_milestone",
    "duplicate_serves",
    "unknown_milestone",
    "unknown_dependency",
    "self_dependency",
    "premature_execution",
    "cycle",
    "record_unknown_commit",
    "observation_source_missing",
    "gap_stale",
    "critique_stale",
  ],
} as const;

export type Code = typeof CODE_GROUPS[keyof typeof CODE_GROUPS][number];

export const CODE_NAMES: readonly Code[] = Object.values(CODE_GROUPS).flat();

export const isCode = (name: string): name is Code => CODE_NAMES.some((code) => code === name);

export const isPolicyCode = (name: string): boolean => CODE_GROUPS.policy.some((code) => code === name);
