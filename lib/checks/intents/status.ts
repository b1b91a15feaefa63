// Where each intent stands, and whether work on it may start. The keys are those of `intent status --format json`.

import type { Finding } from "../../findings/finding.ts";
import { grouped } from "../../runtime/grouped.ts";
import { byText, counted, listed } from "../../text/wording.ts";
import {
  awaitedBy,
  intentsServed,
  isNamed,
  isRetired,
  type IssueStatus,
  observedSatisfied,
  type Plan,
  readable,
  statusOf,
} from "./plan.ts";
import { recordAt } from "./records/load.ts";
import type { Critique, Intent, Issue } from "./records/records.ts";

export interface IntentStatus {
  readonly id: string;
  readonly title: string;
  readonly retired: boolean;
  readonly criteria: readonly {
    readonly id: string;
    readonly criterion: string;
    /** What the gap says; null without a condition. */
    readonly state: string | null;
    readonly observed_satisfied: boolean;
    readonly issues: readonly {
      readonly id: string;
      readonly title: string;
      readonly status: IssueStatus;
      readonly commits: readonly string[];
      /** Of one that is blocked: the issues and milestones that are not done. */
      readonly waits_for: readonly string[];
    }[];
    readonly optional: boolean;
    readonly rules: readonly RuleProof[];
    /** Its issues are done, or it was observed satisfied, and its rules are accepted. */
    readonly proven: boolean;
  }[];
  readonly reviewed_by: string | null;
  readonly open_blockers: readonly {
    readonly id: string;
    readonly class: string;
    readonly subject: string;
    readonly finding: string;
  }[];
  /** The errors that stop it. */
  readonly errors: readonly Pick<Finding, "code" | "subject" | "file" | "line">[];
  readonly may_start: boolean;
  readonly reason: string;
  readonly finished: boolean;
  /** Once every issue is done: what is left to prove. */
  readonly unproven: readonly string[];
}

export interface RuleProof {
  readonly id: string;
  /** That of its review; `unknown` where there is no such rule, and `failing` if its tests were seen not to pass. */
  readonly state: string;
  readonly tests: readonly string[];
}

export interface Proof {
  readonly commits: ReadonlyMap<string, readonly string[]>;
  ruleOf(id: string): RuleProof;
}

const STALE = "its critique is of an earlier plan";

function lackOf(
  { id, issues, rules, observed_satisfied }: Omit<IntentStatus["criteria"][number], "proven">,
): string | null {
  const live = issues.filter(({ status }) => status !== "CANCELLED");
  const open = live.filter(({ status }) => status !== "DONE").map((issue) => `${issue.id} is ${issue.status}`);
  const unserved = live.length === 0 && !observed_satisfied ? ["no issue serves it"] : [];
  const lacks = [
    ...unserved,
    ...open,
    ...rules.filter(({ state }) => state !== "accepted").map((rule) =>
      `the rule ${rule.id} is ${rule.state.replace("_", " ")}`
    ),
  ];
  return lacks.length === 0 ? null : `${id}: ${listed(lacks)}`;
}

/** A finding whose resolution is unknown is not resolved. */
export const isResolved = ({ resolution }: Critique["findings"][number]): boolean =>
  resolution.state === "planned" || resolution.state === "rejected";

export const isOpenBlocker = (found: Critique["findings"][number]): boolean => found.blocking && !isResolved(found);

function obstacle(
  intent: Intent | null,
  critique: Critique | null | undefined,
  issues: readonly Issue[],
  errors: readonly Finding[],
): string | null {
  if (intent === null) return "its file cannot be read";
  if (isRetired(intent)) return intent.cancelled ? "it is cancelled" : `it is superseded by ${intent.superseded_by}`;
  if (critique === null) return "its critique cannot be read";
  if (critique === undefined) return "its plan has no critique";
  if (!isNamed(critique.reviewed_by)) return "its critique names no reviewer";
  const blockers = critique.findings.filter(isOpenBlocker).map(({ id }) => id);
  if (blockers.length > 0) {
    return `${counted(blockers.length, "blocking finding is", "blocking findings are")} open: ${listed(blockers)}`;
  }
  if (errors.length > 0) {
    return `its plan has ${counted(errors.length, "error")}: ${listed([...new Set(errors.map(({ code }) => code))])}`;
  }
  return issues.some((issue) => !issue.cancelled) ? null : "no live issue serves it";
}

/** Nothing says which intents an unreadable issue or directory belongs to. */
function couldConcernAnyIntent({ code, file }: Finding): boolean {
  if (code !== "record_malformed" || file === null) return false;
  const record = recordAt(file);
  return record === null || record.kind === "issue";
}

/** In order of id. `findings` are those of the whole plan, after levels and the baseline. */
export function intentStatuses(plan: Plan, findings: readonly Finding[], proof: Proof): IntentStatus[] {
  const issues = readable(plan.issues).sort((a, b) => byText(a.id, b.id));
  const byIntent = grouped(issues, intentsServed);
  const byCriterion = grouped(issues, ({ serves }) => serves);
  const byMilestone = grouped(issues, ({ milestone }) => [milestone]);
  const errors = findings.filter(({ level }) => level === "error");
  const errorsIn = grouped(errors, ({ file }) => [file ?? ""]);
  const ofIntent = grouped(errors, ({ target }) => target ? [target.id] : []);
  const stale = new Set(findings.filter(({ code }) => code === "critique_stale").map(({ subject }) => subject));
  const everywhere = errors.filter(couldConcernAnyIntent);

  return [...plan.intents].sort(([a], [b]) => byText(a, b)).map(([id, intent]) => {
    const gap = plan.gaps.get(id);
    const critique = plan.critiques.get(id);
    const serving = byIntent.get(id) ?? [];
    const underMilestones = intent?.milestones.flatMap((name) => byMilestone.get(name) ?? []) ?? [];
    const ofIssues = [...serving, ...underMilestones].flatMap(({ file }) => errorsIn.get(file) ?? []);
    const inOwnRecords = (ofIntent.get(id) ?? []).filter(({ file }) => recordAt(file ?? "")?.kind !== "issue");
    const own = [...new Set([...inOwnRecords, ...ofIssues, ...everywhere])];
    const reason = obstacle(intent, critique, serving, own);
    const satisfied = new Set(gap ? observedSatisfied(gap) : []);
    const states = new Map(gap?.conditions.map(({ criterion, state }) => [criterion, state]));
    const criteria = intent?.satisfaction.map(({ id: name, criterion, optional = false, anchors = [] }) => {
      const issues = (byCriterion.get(`${id}#${name}`) ?? []).map((issue) => {
        const status = statusOf(issue, plan);
        const commits = proof.commits.get(issue.id) ?? [];
        const waits_for = status === "BLOCKED" ? awaitedBy(issue, plan) : [];
        return { id: issue.id, title: issue.title, status, commits, waits_for };
      });
      const observed = { state: states.get(name) ?? null, observed_satisfied: satisfied.has(name) };
      const row = { id: name, criterion, ...observed, issues, optional, rules: anchors.map(proof.ruleOf) };
      return { ...row, proven: lackOf(row) === null };
    }) ?? [];
    const required = criteria.filter(({ optional }) => !optional);
    const hasWork = required.some(({ issues }) => issues.some(({ status }) => status === "DONE"));
    const isWorkedOff = (hasWork || required.every(({ proven }) => proven)) && required.length > 0 && intent !== null &&
      !isRetired(intent) &&
      required.every(({ issues }) => issues.every(({ status }) => status === "DONE" || status === "CANCELLED"));
    const errorCodes = [...new Set(own.map(({ code }) => code))].filter((code) => code !== "criterion_unproven");
    const unproven = isWorkedOff
      ? [
        ...required.flatMap((row) => lackOf(row) ?? []),
        ...stale.has(id) && errorCodes.length === 0 ? [STALE] : [],
        ...errorCodes.length > 0 ? [`its plan has errors: ${listed(errorCodes)}`] : [],
      ]
      : [];
    return {
      id,
      title: intent?.title ?? "",
      retired: intent !== null && isRetired(intent),
      criteria,
      reviewed_by: critique && isNamed(critique.reviewed_by) ? critique.reviewed_by : null,
      open_blockers: critique?.findings.filter(isOpenBlocker).map(({ id, class: kind, subject, finding }) => ({
        id,
        class: kind,
        subject,
        finding,
      })) ?? [],
      errors: own.map(({ code, subject, file, line }) => ({ code, subject, file, line })),
      may_start: reason === null,
      reason: reason ??
        (stale.has(id)
          ? `no blocking finding is open, but ${STALE}`
          : "its plan is critiqued and holds together, and no blocking finding is open"),
      finished: isWorkedOff && unproven.length === 0,
      unproven,
    };
  });
}
