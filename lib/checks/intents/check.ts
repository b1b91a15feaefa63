// The intents check.

import { type Config, DEFAULT_PLAN_DIR } from "../../config/config.ts";
import { byPlace, type Finding } from "../../findings/finding.ts";
import { fingerprinted } from "../../findings/fingerprint.ts";
import { FETCH_THE_LEDGER } from "../../ledger/ledger.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { suggester } from "../../text/nearest.ts";
import type { Check, Outcome, Scope, Side } from "../check.ts";
import { governanceOf, signedOnly } from "../signed_only.ts";
import { questions } from "./history.ts";
import { type House, houseOf } from "./house.ts";
import { pastPlans } from "./past_plans.ts";
import { hasStarted, type Plan, readable, servingIssues } from "./plan.ts";
import { type LoadedPlan, loadPlan, recordAt } from "./records/load.ts";
import { coverageFindings } from "./rules/coverage_rules.ts";
import { graphFindings } from "./rules/graph_rules.ts";
import { historyFindings } from "./rules/history_rules.ts";
import { houseFindings } from "./rules/house_rules.ts";
import { intentFindings } from "./rules/intent_rules.ts";
import { conflictFindings, issueFindings } from "./rules/issue_rules.ts";
import { landingFindings } from "./rules/landing_rules.ts";
import { milestoneFindings } from "./rules/milestone_rules.ts";
import { lostPlanFindings } from "./rules/removal_rules.ts";
import { review } from "./rules/review.ts";
import { judgeService } from "./rules/serves_rules.ts";
import { workFindings } from "./rules/work_rules.ts";
import { issuedCritiques, withSignedCritiques } from "./signed_critiques.ts";
import { withTargets } from "./targets.ts";
import { commitsByIssue, type PlanCommits, workOf } from "./work.ts";

export interface IntentsModel {
  readonly side: Side;
  readonly dir: string;
  readonly loaded: LoadedPlan;
}

export interface IntentsOutcome extends Outcome {
  /** With the issues that commits have started, and signed critiques where only those count. */
  readonly plan: Plan;
  /** For each issue, the commits that name it. */
  readonly commits: ReadonlyMap<string, readonly string[]>;
  readonly isSigned: boolean;
}

export const planDirOf = (config: Config): string => config.intents.dir ?? DEFAULT_PLAN_DIR;

/** Ties a broken critique's fingerprint to the work under it, so that a baseline does not cover work started later. */
function withStartedWork(plan: Plan, findings: readonly Finding[]): readonly Finding[] {
  const serving = findings.length > 0 ? servingIssues(plan) : null;
  return findings.map((found) => {
    const record = found.code === "record_malformed" ? recordAt(found.subject) : null;
    const holdsWorkBack = record?.kind === "critique" || record?.kind === "intent";
    const issues = holdsWorkBack ? serving?.get(record.id) ?? [] : [];
    const started = issues.filter(hasStarted).map(({ id }) => id);
    return { ...found, detail: [found.detail, ...started].join(" ") };
  });
}

/** Every rule that needs only the records. */
export function judgePlan(loaded: LoadedPlan, house: House | null = null, isSigned = false): Finding[] {
  const { plan, findings } = loaded;
  if (!loaded.complete) return withTargets(plan, findings).sort(byPlace);
  const suggest = suggester();
  const service = judgeService(plan, suggest);
  return withTargets(plan, [
    ...withStartedWork(plan, findings),
    ...review(plan, isSigned),
    ...service.findings,
    ...coverageFindings(loaded, service),
    ...graphFindings(plan, suggest),
    ...intentFindings(plan, suggest),
    ...milestoneFindings(loaded, suggest),
    ...issueFindings(plan),
    ...house ? [...houseFindings(plan, house), ...conflictFindings(plan)] : [],
  ]).sort(byPlace);
}

const holdsRecords = (plan: Plan): boolean => Object.values(plan).some((records) => records.size > 0);

async function modelOf(side: Side, dir: string): Promise<IntentsModel> {
  return { side, dir, loaded: await loadPlan(side.tree, dir, side.cache) };
}

function load(side: Side): Promise<IntentsModel> {
  return modelOf(side, planDirOf(side.config));
}

async function loadUnhidden(side: Side, base: Config): Promise<IntentsModel | null> {
  if (planDirOf(base) === planDirOf(side.config)) return null;
  const model = await modelOf(side, planDirOf(base));
  return holdsRecords(model.loaded.plan) ? model : null;
}

function withStarted(plan: Plan, named: ReadonlySet<string>): Plan {
  if (named.size === 0) return plan;
  const issues = [...plan.issues].map(([id, issue]) =>
    [id, issue && named.has(id) ? { ...issue, named: true } : issue] as const
  );
  return { ...plan, issues: new Map(issues) };
}

async function recordFindings({ side, dir, loaded }: IntentsModel, given: Plan, scope: Scope) {
  const signed = await signedOnly("intents", governanceOf(scope), side.cache);
  const { plan, findings: ofLedger } = signed
    ? await withSignedCritiques(given, dir, issuedCritiques(signed, pastPlans(signed.repository, dir, side.cache)))
    : { plan: given, findings: [] };
  const house = await houseOf(side.tree, dir);
  const ask = scope.history && questions(scope.history, side, dir);
  // What an unreadable record would have said is not held against a critique.
  const isWhole = loaded.complete && ![...plan.issues.values(), ...plan.gaps.values()].includes(null);
  const ofHistory = (await historyFindings(plan, ask, !signed && isWhole)).map((found): Finding =>
    found.code === "critique_stale" && house?.requiresOpposition ? { ...found, level: "error" } : found
  );
  const all = [
    ...judgePlan({ ...loaded, plan }, house, signed !== null),
    ...withTargets(plan, [...ofLedger, ...ofHistory]),
  ];
  // Nobody can have signed what is not yet committed.
  const isEarly = signed !== null && (scope.tip.source === "the index" || scope.message !== null);
  const findings = all.filter(({ code }) =>
    !isEarly || (code !== "critique_stale" && code !== "executing_without_critique")
  );
  const hasReviews = readable(given.gaps).length + readable(given.critiques).length > 0;
  const notes = [
    ...hasReviews && !ask ? ["gaps and critiques were not held against git: this is not the top of a full clone"] : [],
    ...findings.length < all.length ? ["the plan will need a signed critique before work on it lands"] : [],
    ...signed && !signed.exists ? [FETCH_THE_LEDGER] : [],
    ...signed?.damaged.map(({ file, fault }) => `the ledger's ${file} counts for nothing: ${fault}`) ?? [],
  ];
  return { plan, findings, notes, isSigned: signed !== null };
}

/** A message answers only for what its own lines start. The rest is the other hook's to say. */
async function startedByMessage(model: IntentsModel, findings: readonly Finding[], before: Plan, scope: Scope) {
  const known = new Set(fingerprinted((await recordFindings(model, before, scope)).findings).map(([, print]) => print));
  return fingerprinted(findings).filter(([, print]) => !known.has(print)).map(([found]) => found);
}

async function judge(model: IntentsModel, scope: Scope, planCommits: PlanCommits): Promise<IntentsOutcome> {
  const { side, dir, loaded } = model;
  const hasPlan = loaded.findings.length > 0 || holdsRecords(loaded.plan);
  if (!hasPlan && side.config.intents.dir !== undefined && "fault" in await side.tree.list(dir)) {
    throw new Refusal(
      `intents.dir names ${dir}, which is not a directory here; correct it, or run \`countersign intent new ID\``,
    );
  }
  const asksForPlan = [side, scope.policies.forCommits].some(({ config }) => config.intents.paths?.length);
  const judged = [...loaded.plan.intents.keys()];
  if (!hasPlan && !asksForPlan) {
    return { plan: loaded.plan, commits: new Map(), isSigned: false, findings: [], notes: [], active: false, judged };
  }

  // The commits are the tip's, and say nothing of a tree before it.
  const isTip = side.tree === scope.tip.tree;
  const commits = isTip ? await commitsByIssue(scope, planCommits) : new Map<string, string[]>();
  const hasWork = isTip && (asksForPlan || commits.size > 0 || scope.message !== null || !scope.history);
  const work = hasWork ? await workOf(scope, planCommits) : [];
  const started = withStarted(loaded.plan, new Set([...commits.keys(), ...work.flatMap(({ named }) => named)]));
  const ofRecords = await recordFindings(model, started, scope);
  const own = scope.message
    ? await startedByMessage(model, ofRecords.findings, withStarted(loaded.plan, new Set(commits.keys())), scope)
    : ofRecords.findings;
  const { repository } = scope.workspace;
  const past = repository && pastPlans(repository, dir, side.cache);
  const ofWork = loaded.complete
    ? [...await workFindings(work, started, past), ...past ? await landingFindings(work, started, past) : []]
    : [];
  const findings = [...own, ...withTargets(started, ofWork)].sort(byPlace);
  return { ...ofRecords, commits, findings, active: true, judged };
}

export function intentsCheck(planCommits: PlanCommits): Check<IntentsModel, IntentsOutcome> {
  return {
    load,
    loadUnhidden,
    judge: (model, scope) => judge(model, scope, planCommits),
    compare: (before, after) => lostPlanFindings(before.loaded.plan, after.loaded).sort(byPlace),
  };
}
