// The verdicts check. What a tree holds for it is the gates; the verdicts themselves are in the scope's commits.

import type { Config } from "../../config/config.ts";
import type { Check } from "../check.ts";
import { loadMessageJudge, loadRangeJudge } from "./lazy.ts";
import type { Coverage } from "./ledger/coverage.ts";
import type { VerdictsOutcome } from "./outcome.ts";
import { removedGates } from "./rules/gate_rules.ts";

const NOTHING: VerdictsOutcome = { commits: [], judged: [], findings: [], notes: [], active: false };

/** What the check is handed beside its scope. */
export interface Beside {
  /** Null where no ledger has a say. */
  readonly coverage: Coverage | null;
}

export function verdictsCheck(beside: Beside): Check<Config["verdicts"], VerdictsOutcome> {
  return {
    load: ({ config }) => Promise.resolve(config.verdicts),
    // Commits are judged by the base's gates alone.
    loadUnhidden: () => Promise.resolve(null),
    async judge(_settings, scope) {
      if (scope.message) return (await loadMessageJudge()).judgeMessage(scope, scope.message);
      return scope.within ? (await loadRangeJudge()).judgeRange(scope, scope.within, beside) : NOTHING;
    },
    compare: removedGates,
  };
}
