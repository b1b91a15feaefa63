// The verdicts check. What a tree holds for it is the gates; the verdicts themselves are in the scope's commits.

import type { Config } from "../../config/config.ts";
import type { Check } from "../check.ts";
import { judgeMessage } from "./judge_message.ts";
import { judgeRange } from "./judge_range.ts";
import type { VerdictsOutcome } from "./outcome.ts";
import { removedGates } from "./rules/gate_rules.ts";

const NOTHING: VerdictsOutcome = { commits: [], judged: [], findings: [], notes: [], active: false };

export const verdictsCheck: Check<Config["verdicts"], VerdictsOutcome> = {
  load: ({ config }) => Promise.resolve(config.verdicts),
  // Commits are judged by the base's gates alone.
  loadUnhidden: () => Promise.resolve(null),
  judge(_settings, scope) {
    if (scope.message) return judgeMessage(scope, scope.message);
    return scope.within ? judgeRange(scope, scope.within) : Promise.resolve(NOTHING);
  },
  compare: removedGates,
};
