// A main whose ledger has one of everything: a block that was mended, a waiver, a late review, and no review.

import { as, counts, ledgerConfig, squash, withLedger } from "./ledger.ts";
import { PLAN } from "./plan.ts";
import { accept } from "./project.ts";
import { script } from "./reviewer.ts";
import { FILES } from "./ruled.ts";

const PLANNED = {
  [`${PLAN}/intents/s.yaml`]:
    "id: s\nmilestones: [m]\nsatisfaction:\n  - { id: small, criterion: Queues stay small, anchors: [limit] }\n",
  [`${PLAN}/milestones/m.yaml`]: "id: m\n",
  [`${PLAN}/issues/S1.yaml`]: "id: S1\nmilestone: m\nserves: [s#small]\nevidence_required: [test]\n",
  [`${PLAN}/issues/S2.yaml`]: "id: S2\nmilestone: m\nserves: [s#small]\ndepends_on: [S1]\n",
  [`${PLAN}/critiques/s.yaml`]: "intent: s\nreviewed_by: scripted\nfindings: []\n",
};

export const FORMULA = "=1+1";

export function auditedProject() {
  const { "countersign.yaml": _, ...ruled } = FILES;
  const project = withLedger(ledgerConfig(), { ...ruled, ...PLANNED });
  const on = (day) => Object.assign(project.env, { GIT_COMMITTER_DATE: `2099-${day}T12:00:00Z` });
  const major = { severity: "major", message: "It calls eval", file: "src/a.txt", line: 1 };
  script(project, { "verdict.standards.1": { findings: [major] }, "verdict.standards.2": { findings: [] } });
  const review = () => project.run("run", "verdicts", "--range", "main..topic", "--request", "7", ...as("ci"));

  on("03-31");
  accept(accept(project, "limit"), "order", ["a.txt"]).commit("Try\n\nPlan-Issue: S1", { "src/a.txt": "eval\n" });
  review();
  project.commit("Mend", { "src/a.txt": "mended\n", "logo.png": new Uint8Array([137, 80, 0, 0, 1]) });
  review();
  const mended = squash(project);
  on("04-01");
  const waived = project.commit("Hurry", { "src/a.txt": "mended\nwaived\n" });
  project.ok("waive", "standards", "--rev", "HEAD", "--reason", FORMULA, ...as("lead"));
  on("06-30");
  const late = project.commit("@Late", { "src/a.txt": "mended\nwaived\nlate\n" });
  project.ok("attest", "standards", "--rev", "HEAD", ...as("ci"), ...counts());
  on("07-01");
  const missing = project.commit("Sneak", { "src/a.txt": "mended\nwaived\nlate\nmissing\n" });
  return Object.assign(project, { commits: { mended, waived, late, missing } });
}
