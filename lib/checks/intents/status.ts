// Where each intent stands, and whether work on it may start. The keys are those of `intent status --format json`.

import type { Finding } from "../../findings/finding.ts";
import { grouped } from "../../runtime/grouped.ts";
import { byText, counted, listed } from "../../text/wording.ts";
import {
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
    readonly issues: readonly { readonly id: string; readonly title: string; readonly status: IssueStatus }[];
  }[];
  readonly reviewed_by: string | null;
  readonly open_blockers: readonly {
    readonly id: string;
    readonly class: string;
    readonly subject: string;
    readonly finding: string;
  }[];
  readonly may_start: boolean;
  readonly reason: string;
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

/** In order of id. `findings` are those of the whole plan. */
export function intentStatuses(plan: Plan, findings: readonly Finding[]): IntentStatus[] {
  const issues = readable(plan.issues).sort((a, b) => byText(a.id, b.id));
  const byIntent = grouped(issues, intentsServed);
  const byCriterion = grouped(issues, ({ serves }) => serves);
  const byMilestone = grouped(issues, ({ milestone }) => [milestone]);
  const errors = findings.filter(({ level }) => level === "error");
  const errorsIn = grouped(errors, ({ file }) => [file ?? ""]);
  const ofIntent = grouped(errors, ({ target }) => target ? [target.id] : []);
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
    return {
      id,
      title: intent?.title ?? "",
      retired: intent !== null && isRetired(intent),
      criteria: intent?.satisfaction.map(({ id: name, criterion }) => ({
        id: name,
        criterion,
        state: states.get(name) ?? null,
        observed_satisfied: satisfied.has(name),
        issues: (byCriterion.get(`${id}#${name}`) ?? []).map((issue) => ({
          id: issue.id,
          title: issue.title,
          status: statusOf(issue, plan),
        })),
      })) ?? [],
      reviewed_by: critique && isNamed(critique.reviewed_by) ? critique.reviewed_by : null,
      open_blockers: critique?.findings.filter(isOpenBlocker).map(({ id, class: kind, subject, finding }) => ({
        id,
        class: kind,
        subject,
        finding,
      })) ?? [],
      may_start: reason === null,
      reason: reason ?? "its plan is critiqued and holds together, and no blocking finding is open",
    };
  });
}
