// Intents for the report.

import { type IntentStatus, isOpenBlocker } from "../checks/intents/status.ts";
import type { Finding } from "../findings/finding.ts";
import type { CheckDetails } from "../project/run_checks.ts";
import { grouped } from "../runtime/grouped.ts";
import { type FindingsAbout, type Mark, markOf, ranked, type Weighed } from "../trail/marks.ts";
import type { PlanRow } from "./model.ts";

function standingOf({ retired, finished, unproven, may_start }: IntentStatus): Mark {
  if (retired) return { word: "retired", tone: "plain" };
  if (finished) return { word: "finished", tone: "good" };
  if (unproven.length > 0) return { word: "unproven", tone: "warn" };
  if (may_start) return { word: "may start", tone: "good" };
  return { word: "may not start", tone: "warn" };
}

const keyOf = ({ code, subject, file, line }: Pick<Finding, "code" | "subject" | "file" | "line">): string =>
  JSON.stringify([code, subject, file, line]);

export function planRows(checked: CheckDetails, about: FindingsAbout, idOf: (found: Weighed) => string): PlanRow[] {
  const plan = checked.intents?.plan;
  const byKey = grouped(checked.findings, (found) => [keyOf(found)]);
  return checked.planStatuses().map((status) => {
    const [gap, critique] = [plan?.gaps.get(status.id), plan?.critiques.get(status.id)];
    const stopping = status.errors.flatMap((error) => byKey.get(keyOf(error)) ?? []);
    const concerns = [...new Set<Weighed>([...about("intent", status.id), ...stopping])];
    const marks = concerns.map(markOf);
    const own = standingOf(status);
    const isBelied = own.tone === "good" && marks.some(({ tone }) => tone === "bad");
    return {
      ...status,
      statement: plan?.intents.get(status.id)?.statement ?? "",
      observedAt: gap?.observed_at ?? null,
      observations: gap?.observations ?? [],
      conditions: gap?.conditions ?? [],
      isCritiqueUnreadable: critique === null,
      findings: critique?.findings.map((found) => ({ ...found, openBlocker: isOpenBlocker(found) })) ?? [],
      marks: ranked(
        isBelied ? marks : [
          ...marks,
          own,
          ...own.word === "may not start" && status.open_blockers.length > 0 ? [{ ...own, word: "blocked" }] : [],
        ],
      ),
      concerns: concerns.map(idOf),
    };
  });
}
