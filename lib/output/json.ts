// `--format json`. Its keys are a public contract: add to them, never rename or drop one.

import type { CheckResult } from "../project/run_checks.ts";
import { inertJson } from "./inert.ts";

export function renderJson({ ok, checked, findings, notes, setAside, ledger }: CheckResult): string {
  return inertJson({
    version: 1,
    ok,
    checked,
    findings: findings.map(({ check, code, level, subject, message, help, file, line, column, commit }) => (
      { check, code, level, subject, message, help, file, line, column, commit }
    )),
    set_aside: setAside,
    notes,
    root: ledger?.root,
    reviews: ledger?.reviews,
  });
}
