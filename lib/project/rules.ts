// The text of every rule, for `explain`, the manual and SARIF. A code of the registry that has none does not compile.

import { RECORD_RULES } from "../checks/intents/records/parse.ts";
import { COVERAGE_RULES } from "../checks/intents/rules/coverage_rules.ts";
import { CRITIQUE_RULES } from "../checks/intents/rules/critique_rules.ts";
import { EXECUTION_RULES } from "../checks/intents/rules/execution_rules.ts";
import { GAP_RULES } from "../checks/intents/rules/gap_rules.ts";
import { GRAPH_RULES } from "../checks/intents/rules/graph_rules.ts";
import { HISTORY_RULES } from "../checks/intents/rules/history_rules.ts";
import { HOUSE_RULES } from "../checks/intents/rules/house_rules.ts";
import { INTENT_RULES } from "../checks/intents/rules/intent_rules.ts";
import { ISSUE_RULES } from "../checks/intents/rules/issue_rules.ts";
import { MILESTONE_RULES } from "../checks/intents/rules/milestone_rules.ts";
import { PLAN_REMOVAL_RULES } from "../checks/intents/rules/removal_rules.ts";
import { SERVES_RULES } from "../checks/intents/rules/serves_rules.ts";
import { WORK_RULES } from "../checks/intents/rules/work_rules.ts";
import { SIGNED_RULES } from "../checks/intents/signed_critiques.ts";
import { FILE_RULES } from "../checks/validations/rules/file_rules.ts";
import { MARKER_RULES } from "../checks/validations/rules/marker_rules.ts";
import { ANCHOR_REMOVAL_RULES } from "../checks/validations/rules/removal_rules.ts";
import { RESULT_RULES } from "../checks/validations/rules/result_rules.ts";
import { REVIEW_RULES } from "../checks/validations/rules/review_rules.ts";
import { LEDGER_RULES } from "../checks/verdicts/ledger/ledger_rules.ts";
import { GATE_RULES } from "../checks/verdicts/rules/gate_rules.ts";
import { TOKEN_RULES } from "../checks/verdicts/rules/token_rules.ts";
import { TRAILER_RULES } from "../checks/verdicts/rules/trailer_rules.ts";
import type { Code } from "../findings/codes.ts";
import type { Rule } from "../findings/rule.ts";
import { POLICY_CHANGE_RULES } from "./policy/changes.ts";
import { PATH_RULES } from "./policy/paths.ts";

/** Each finding code with its check, its level, and what it means. */
export const CODES: Readonly<Record<Code, Rule>> = {
  ...TRAILER_RULES,
  ...TOKEN_RULES,
  ...GATE_RULES,
  ...LEDGER_RULES,
  ...POLICY_CHANGE_RULES,
  ...PATH_RULES,
  ...REVIEW_RULES,
  ...MARKER_RULES,
  ...RESULT_RULES,
  ...FILE_RULES,
  ...ANCHOR_REMOVAL_RULES,
  ...RECORD_RULES,
  ...GAP_RULES,
  ...CRITIQUE_RULES,
  ...EXECUTION_RULES,
  ...COVERAGE_RULES,
  ...SERVES_RULES,
  ...GRAPH_RULES,
  ...HISTORY_RULES,
  ...INTENT_RULES,
  ...MILESTONE_RULES,
  ...ISSUE_RULES,
  ...HOUSE_RULES,
  ...WORK_RULES,
  ...SIGNED_RULES,
  ...PLAN_REMOVAL_RULES,
};
