// Generated work for the intents check: a plan with no findings.

import { DEFAULT_PLAN_DIR } from "../../lib/config/config.ts";
import type { Site } from "./site.ts";

const CRITERIA = [0, 1, 2, 3];
const ISSUES = 20;
/** An intent, its milestone, its gap, its critique and its issues. */
const RECORDS_PER_INTENT = 4 + ISSUES;

export async function generatePlan(site: Site, records: number): Promise<void> {
  site.write("notes.txt", "Observed.\n");
  const commit = await site.commitAll();
  const write = (kind: string, id: string, lines: string[]): void =>
    site.write(`${DEFAULT_PLAN_DIR}/${kind}s/${id}.yaml`, `${lines.join("\n")}\n`);
  const each = (entry: (index: number) => string): string[] => CRITERIA.map(entry);
  for (let index = 0; index < records / RECORDS_PER_INTENT; index++) {
    const id = `goal-${index}`;
    write("milestone", id, [`id: ${id}`, `title: ${site.words(6)}`, `outcome: ${site.words(25)}`]);
    write("intent", id, [
      `id: ${id}\ntitle: ${site.words(8)}\nstatement: "${site.words(60)}"\nmilestones:\n  - ${id}\nsatisfaction:`,
      ...each((n) => `  - id: c${n}\n    criterion: "${site.words(30)}"\n    evidence: test`),
    ]);
    write("gap", id, [
      `intent: ${id}\nobserved_at: "${commit}"\nrecorded_by: generated\nobservations:`,
      ...each((n) => `  - id: o${n}\n    statement: "${site.words(30)}"\n    source: file:notes.txt`),
      "conditions:",
      ...each((n) => `  - criterion: c${n}\n    state: ${n ? "missing" : "satisfied"}\n    observations: [o${n}]`),
    ]);
    write("critique", id, [
      `intent: ${id}\nreviewed_at: "${commit}"\nreviewed_by: generated\nfindings:`,
      ...each((n) =>
        `  - id: f${n}\n    class: regression_risk\n    finding: "${site.words(45)}"\n    blocking: true\n` +
        `    resolution:\n      state: planned\n      issue: I${index}-${n}`
      ),
    ]);
    for (let issue = 0; issue < ISSUES; issue++) {
      const stamp = '"2026-03-02T10:00:00Z"';
      write("issue", `I${index}-${issue}`, [
        `id: I${index}-${issue}\nmilestone: ${id}\ntitle: ${site.words(8)}\npriority: p${site.below(3)}`,
        `objective: "${site.words(45)}"\nserves:\n  - ${id}#c${issue % CRITERIA.length}\nscope:\n  - src/part${issue}`,
        `depends_on: [${issue ? `I${index}-${issue - 1}` : ""}]\nevidence_required:\n  - tests`,
        `acceptance_criteria:\n  - ${site.words(14)}\n  - ${site.words(14)}`,
        issue < ISSUES / 2
          ? `started_at: ${stamp}\ncompleted_at: ${stamp}\nevidence:\n  - covers: tests\n    type: test`
          : "",
      ]);
    }
  }
}
