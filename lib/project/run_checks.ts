// Runs the three checks over one scope, then applies levels and the baseline.

import type { Focus, Scope } from "../checks/check.ts";
import type { IntentsOutcome } from "../checks/intents/check.ts";
import type { IntentStatus } from "../checks/intents/status.ts";
import type { ValidationsOutcome } from "../checks/validations/check.ts";
import type { Coverage } from "../checks/verdicts/ledger/coverage.ts";
import type { VerdictsOutcome } from "../checks/verdicts/outcome.ts";
import { CONFIG_FILE } from "../config/config.ts";
import { type CheckName, CHECKS } from "../findings/codes.ts";
import type { Finding } from "../findings/finding.ts";
import { uncommittedPaths } from "../git/files/listings.ts";
import { isInHook } from "../git/next_commit/committing.ts";
import { NothingToCheck, Refusal } from "../runtime/refusal.ts";
import { listed } from "../text/wording.ts";
import { requireRepository } from "../tree/workspace.ts";
import { namesPlannedWork, planCommitsOf, provenBy } from "./joins.ts";
import { CHECK_LOADERS, loadOtherFormats } from "./lazy.ts";
import type { PolicyChange } from "./policy/changes.ts";
import { judgePolicy } from "./policy/judge.ts";
import { Project, withProject } from "./project.ts";
import { ledgerCoverage, runIntentsCheck, runValidationsCheck, runVerdictsCheck } from "./run_check.ts";
import { type CheckOptions, chosenChecks } from "./scope/options.ts";
import { resolveScope } from "./scope/scope.ts";
import { type Excused, passes, setAsideOf, withLevelsAndBaseline } from "./set_aside.ts";

export interface CheckResult {
  readonly ok: boolean;
  readonly checked: { readonly commits: number; readonly anchors: number; readonly intents: number };
  /** The checks that had something to judge, or were asked for. */
  readonly ran: readonly CheckName[];
  readonly findings: readonly Finding[];
  readonly notes: readonly string[];
  /** How many findings the baseline accepted, and how many `levels` turned off. */
  readonly setAside: { readonly baseline: number; readonly levels: number };
  readonly strict: boolean;
  /** What the ledger holds about the range, where one has a say. */
  readonly ledger?: VerdictsOutcome["ledger"];
}

/** A result with everything that went into it. A check that was left out is null. */
export interface CheckDetails extends CheckResult {
  readonly scope: Scope;
  /** Null where no ledger has a say. */
  readonly coverage: Coverage | null;
  /** The findings that are set aside. */
  readonly excused: readonly Excused[];
  readonly policyChanges: readonly PolicyChange[];
  readonly verdicts: VerdictsOutcome | null;
  readonly validations: ValidationsOutcome | null;
  readonly intents: IntentsOutcome | null;
  /** By the findings as they are reported. */
  planStatuses(): IntentStatus[];
}

function nothingToCheck({ workspace, within }: Scope, chosen: readonly CheckName[]): Refusal {
  const isLevel = within?.range.text === "@{upstream}..HEAD";
  return new NothingToCheck(
    `nothing to check in ${workspace.root}: found no ${chosen.join(", no ")}, and there is no ${CONFIG_FILE}; ` +
      (isLevel ? "only commits ahead of the upstream were read, and `--range HEAD` reads all history; " : "") +
      "if this is the right directory, run `countersign init`",
  );
}

/** A range that ends at HEAD is judged in the work tree, which need not be what would land. */
async function uncommittedNote({ tip: { source }, within }: Scope): Promise<string[]> {
  if (source !== "the work tree" || !within?.range.explicit) return [];
  const paths = await uncommittedPaths(within.repository);
  if (paths.length === 0) return [];
  return [`the work tree was judged, and differs from HEAD (${listed(paths, 3)}); --rev HEAD judges the commit`];
}

export async function runChecks(
  project: Project,
  options: CheckOptions,
  focus?: Focus,
): Promise<CheckDetails> {
  const asked = chosenChecks(options);
  // The checks load while git is asked about the scope.
  for (const name of asked) CHECK_LOADERS[name]().catch(() => {});
  await project.catchUp();
  const scope = await resolveScope(project, options, asked, focus);
  const chosen = !options.only && namesPlannedWork(scope) ? [...asked, "intents" as const] : asked;
  const coverage = await ledgerCoverage(scope);

  const ifChosen = <T>(name: CheckName, run: () => Promise<T>): Promise<T | null> =>
    chosen.includes(name) ? run() : Promise.resolve(null);
  const verdicts = ifChosen("verdicts", () => runVerdictsCheck(scope, { coverage }));
  const validations = ifChosen("validations", () => runValidationsCheck(scope));
  const intents = ifChosen("intents", () => runIntentsCheck(scope, planCommitsOf(scope, options, verdicts)));
  // The checks overlap their waits for git. Each runs to its end, so that the refusal reported is always the same one.
  await Promise.allSettled([verdicts, validations, intents]);
  options.signal?.throwIfAborted();
  const runs = { verdicts: await verdicts, validations: await validations, intents: await intents };
  const policy = focus ? { findings: [], unapproved: [], notes: [], changes: [] } : await judgePolicy(scope, coverage);
  const proof = runs.intents && await provenBy(scope, runs.intents.outcome, runs.validations?.outcome);

  const active = CHECKS.filter((name) => runs[name]?.outcome.active);
  const gatesUnread = chosen.includes("verdicts") && !scope.message && !project.repository &&
    scope.tip.config.verdicts.gates.length > 0;
  if (active.length === 0 && gatesUnread) requireRepository(project, "reading verdicts");
  // Hooks serve every branch, also one that is older than the config.
  const isHookRun = isInHook(project.shell.env) && Boolean(options.staged || scope.message);
  const hasNoConfig = !scope.policies.proposed.written && !scope.policies.forCommits.written && !isHookRun && !focus;
  const unread = hasNoConfig && chosen.includes("validations")
    ? await (await loadOtherFormats()).unreadFormats(scope.tip.tree, scope.tip.config)
    : null;
  const seen = unread &&
    `found ${unread.words}, which are read only if ${CONFIG_FILE} says so; run \`countersign init\``;
  if (active.length === 0 && hasNoConfig) {
    throw seen ? new NothingToCheck(`nothing to check yet: ${seen}`) : nothingToCheck(scope, chosen);
  }

  const findingsOf = (name: CheckName): readonly Finding[] => runs[name]?.outcome.findings ?? [];
  const found = [
    ...findingsOf("verdicts"),
    ...policy.findings,
    ...findingsOf("validations"),
    ...findingsOf("intents"),
    ...proof?.findings ?? [],
  ];
  const madeWorse = new Set([...policy.findings, ...CHECKS.flatMap((name) => runs[name]?.madeWorse ?? [])]);
  const { findings: kept, excused } = await withLevelsAndBaseline(
    found,
    scope,
    scope.policies.isFirst ? madeWorse : new Set(),
    options.baseline ?? true,
  );

  const findings = [...policy.unapproved, ...kept];

  const isAskedFor = (name: CheckName): boolean => name === "verdicts" && Boolean(options.range ?? scope.message);
  const ran = chosen.filter((name) => active.length === 0 || active.includes(name) || isAskedFor(name));
  const countOf = (name: CheckName): number => ran.includes(name) ? runs[name]?.outcome.judged.length ?? 0 : 0;
  const readsFiles = active.some((name) => name !== "verdicts");
  const strict = options.strict ?? false;
  return {
    ok: passes(findings, strict),
    checked: { commits: countOf("verdicts"), anchors: countOf("validations"), intents: countOf("intents") },
    ran,
    findings,
    notes: [
      ...scope.notes,
      ...seen ? [seen] : [],
      ...gatesUnread ? ["verdicts were not checked: this is not the top of a git repository"] : [],
      ...readsFiles ? await uncommittedNote(scope) : [],
      ...new Set(CHECKS.flatMap((name) => runs[name]?.outcome.notes ?? [])),
      ...policy.notes,
    ],
    setAside: setAsideOf(excused),
    excused,
    strict,
    ledger: runs.verdicts?.outcome.ledger,
    scope,
    coverage,
    policyChanges: policy.changes,
    verdicts: runs.verdicts?.outcome ?? null,
    validations: runs.validations?.outcome ?? null,
    intents: runs.intents?.outcome ?? null,
    planStatuses: () => proof?.statuses(findings) ?? [],
  };
}

/**
 * What `countersign check` finds. Throws a `Refusal` where the command would exit 2.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * const bytes = new TextEncoder().encode("Retry uploads\n");
 * const result = await check({ dir: "lib", gates: ["standards"], message: { name: "MESSAGE", bytes } });
 * assert.deepEqual(result.findings.map(({ code }) => code), ["verdict_missing"]);
 * ```
 */
export async function check(options: CheckOptions = {}): Promise<CheckResult> {
  const where = { cwd: options.cwd ?? Deno.cwd(), env: Deno.env, dir: options.dir, cache: options.cache };
  const { ok, checked, ran, findings, notes, setAside, strict, ledger } = await withProject(
    where,
    (project) => runChecks(project, options),
  );
  return { ok, checked, ran, findings, notes, setAside, strict, ...ledger && { ledger } };
}
