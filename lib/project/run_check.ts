// One check over one scope: its tip, what the tip's settings hide, and what the tip has lost.

import type { Check, Outcome, Scope } from "../checks/check.ts";
import type { IntentsOutcome } from "../checks/intents/check.ts";
import type { PlanCommits } from "../checks/intents/work.ts";
import type { ValidationsOutcome } from "../checks/validations/check.ts";
import type { Beside } from "../checks/verdicts/check.ts";
import { loadLedgerJudge } from "../checks/verdicts/lazy.ts";
import type { Coverage } from "../checks/verdicts/ledger/coverage.ts";
import type { VerdictsOutcome } from "../checks/verdicts/outcome.ts";
import type { Code } from "../findings/codes.ts";
import { byPlace, type Finding } from "../findings/finding.ts";
import { fingerprinted } from "../findings/fingerprint.ts";
import { CHECK_LOADERS, loadMerged } from "./lazy.ts";

/** What a check finds with no config at all in a commit's trailers. */
const FOUND_UNASKED: readonly Code[] = ["verdict_blocked", "verdict_malformed", "verdict_misplaced", "verdict_stale"];

const fingerprintsOf = (findings: readonly Finding[]): Set<string> =>
  new Set(fingerprinted(findings).map(([, fingerprint]) => fingerprint));

function sharedWith(findings: readonly Finding[], others: readonly Finding[], shared: boolean): Finding[] {
  const known = fingerprintsOf(others);
  return fingerprinted(findings).filter(([, fingerprint]) => known.has(fingerprint) === shared).map(([found]) => found);
}

/** What the range made worse of the things that its base had. Adopting a config may excuse the rest. */
async function regressions<Model>(
  check: Check<Model>,
  scope: Scope,
  before: Model | undefined,
  findings: readonly Finding[],
): Promise<Finding[]> {
  const ofCommits = findings.filter(({ code }) => FOUND_UNASKED.includes(code));
  const ofFiles = findings.filter(({ commit }) => commit === null);
  const commit = scope.befores[0]?.commit;
  if (before === undefined || commit === undefined || ofFiles.length === 0) return ofCommits;
  const had = await check.judge(before, { ...scope, history: scope.history && { ...scope.history, commit } });
  const known = new Set(had.judged);
  return sharedWith(ofFiles, had.findings, false).filter(({ target }) => target ? known.has(target.id) : had.active);
}

export interface CheckRun<Result> {
  readonly outcome: Result;
  /** What the range made worse or lost. A first config may not soften these. */
  readonly madeWorse: readonly Finding[];
}

async function runCheck<Model, Result extends Outcome>(
  check: Check<Model, Result>,
  scope: Scope,
): Promise<CheckRun<Result>> {
  const model = await check.load(scope.tip);
  const own = await check.judge(model, scope);
  const base = scope.befores.length > 0 ? scope.policies.base : null;
  const unhidden = base && await check.loadUnhidden(scope.tip, base.config);
  const hidden = unhidden ? sharedWith((await check.judge(unhidden, scope)).findings, own.findings, false) : [];

  const befores = [];
  for (const side of scope.befores) befores.push(await check.load(side));
  const [losses = [], ...others] = befores.map((before) => check.compare(before, model));
  const lost = others.reduce((common, other) => sharedWith(common, other, true), losses);

  const worse = scope.policies.isFirst ? await regressions(check, scope, befores[0], [...own.findings, ...hidden]) : [];
  const added = [...scope.policies.isFirst ? hidden.filter((found) => worse.includes(found)) : hidden, ...lost];
  const note = "the range's own settings hide findings that its base's would show; they are reported all the same";
  const outcome = {
    ...own,
    findings: [...own.findings, ...added.sort(byPlace)],
    notes: added.length > lost.length ? [...own.notes, note] : own.notes,
    active: own.active || added.length > 0,
  };
  return { outcome, madeWorse: [...worse, ...lost] };
}

/** Null where no ledger has a say. Most runs can tell that without loading its code. */
export async function ledgerCoverage(scope: Scope): Promise<Coverage | null> {
  const { within, policies: { proposed, forCommits } } = scope;
  const mayHaveLedger = within && (within.range.explicit || proposed.config.ledger || forCommits.config.ledger);
  return mayHaveLedger ? await (await loadLedgerJudge()).coverageOf(scope) : null;
}

export async function runVerdictsCheck(scope: Scope, beside: Beside): Promise<CheckRun<VerdictsOutcome>> {
  return runCheck((await CHECK_LOADERS.verdicts())(beside), scope);
}

export async function runValidationsCheck(scope: Scope): Promise<CheckRun<ValidationsOutcome>> {
  const merged = scope.befores.length > 0 ? await (await loadMerged()).onMerge(scope) : scope;
  const run = await runCheck(await CHECK_LOADERS.validations(), merged ?? scope);
  if (merged === scope || (merged && run.outcome.findings.length === 0)) return run;
  const note = merged
    ? "rules were judged with the target merged in; merge it into this branch before you mend them"
    : "this branch conflicts with its target, so any rules that only the target has were not judged; merge it, and check again";
  return { ...run, outcome: { ...run.outcome, notes: [...run.outcome.notes, note] } };
}

export async function runIntentsCheck(scope: Scope, commits: PlanCommits): Promise<CheckRun<IntentsOutcome>> {
  return runCheck((await CHECK_LOADERS.intents())(commits), scope);
}
