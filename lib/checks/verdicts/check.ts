// The verdicts check. What a tree holds for it is the gates; the verdicts themselves are in the scope's commits.

import type { Config } from "../../config/config.ts";
import type { Check } from "../check.ts";
import { loadMessageJudge, loadRangeJudge } from "./lazy.ts";
import type { VerdictsOutcome } from "./outcome.ts";
import { removedGates } from "./rules/gate_rules.ts";

const NOTHING: VerdictsOutcome = { commits: [], judged: [], findings: [], notes: [], active: false };

export const verdictsCheck: Check<Config["verdicts"], VerdictsOutcome> = {
  load: ({ config }) => Promise.resolve(config.verdicts),
  // Commits are judged by the base's gates alone.
  loadUnhidden: () => Promise.resolve(null),
  async judge(_settings, scope) {
    if (scope.message) return (await loadMessageJudge()).judgeMessage(scope, scope.message);
    return scope.within ? (await loadRangeJudge()).judgeRange(scope, scope.within) : NOTHING;
  },
  compare: removedGates,
};
