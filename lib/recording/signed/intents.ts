// `run intents --range`: a signed critique of each plan that the tip lacks one for.

import { planDirOf } from "../../checks/intents/check.ts";
import { pastPlans } from "../../checks/intents/past_plans.ts";
import { isRetired, liveIntents } from "../../checks/intents/plan.ts";
import { ANSWERS, planBrief, recordText } from "../../checks/intents/records/brief.ts";
import { fileOf, loadPlan } from "../../checks/intents/records/load.ts";
import type { Critique, Intent } from "../../checks/intents/records/records.ts";
import { withOpenBlockers, withResolutions } from "../../checks/intents/records/rounds.ts";
import { requireIntent } from "../../checks/intents/records/scaffolds.ts";
import { judgedPlans } from "../../checks/intents/revision.ts";
import { issuedCritiques, resolvedIn } from "../../checks/intents/signed_critiques.ts";
import { signedOnly } from "../../checks/signed_only.ts";
import { ask } from "../../reviewer/ask.ts";
import { ending, recordFault } from "../intents.ts";
import { PASSED, rehearsed, reviewing, type Run, worstOf } from "../run.ts";
import { type RecordRun, signingFor } from "./signing.ts";
import { tipFor } from "./tip.ts";

export async function runLedgerIntents(run: Run, named: readonly string[], options: RecordRun): Promise<number> {
  const tip = await tipFor(run.project, options.choice);
  const signing = signingFor(run, tip, options);
  const { tree, config, cache } = tip.side;
  if (tip.subject.request?.isClosed) return PASSED;
  const signed = await signedOnly("intents", tip.governance, cache);
  if (!signed) {
    run.progress.note("ledger.required does not name intents, so no plan is critiqued here");
    return PASSED;
  }
  const dir = planDirOf(config);
  const { plan } = await loadPlan(tree, dir, cache);
  const issuedFor = issuedCritiques(signed, pastPlans(signed.repository, dir, cache));

  async function review(intent: Intent): Promise<number> {
    const { id } = intent;
    const [label, now, file] = [`critique ${id}`, judgedPlans(plan)(intent), plan.critiques.get(id)];
    const issued = await issuedFor(now);
    const earlier = issued ? resolvedIn(file, issued) : [];
    if (issued?.changes.length === 0) {
      const { status, outcome, details } = ending("already signed, and not asked again", { findings: earlier });
      if (status !== PASSED) run.progress.end(label, outcome, details);
      return status;
    }
    const question = {
      kind: "critique",
      subject: id,
      brief: await planBrief("critique", intent, plan, tree, earlier),
      ...ANSWERS.critique,
    } as const;
    if (rehearsed(run, signing.chosen, [question])) return PASSED;
    await signing.prepare();
    return reviewing(run, signing.chosen, label, async (reviewer) => {
      const textOf = (answer: object): string =>
        recordText("critique", id, tip.subject.span.head, reviewer.name, answer);
      const fault = (answer: object) => recordFault("critique", fileOf(dir, "critique", id), textOf(answer), plan);
      const { answer } = await ask<Pick<Critique, "findings">>(reviewer, { ...question, fault });
      const findings = withOpenBlockers(answer.findings, earlier);
      await signing.add({ kind: "critique", subject: id, record: { plan: now, findings } });
      return ending("signed", { findings: withResolutions(findings, earlier, id, plan) });
    });
  }

  const statuses = [];
  for (const intent of named.length > 0 ? named.map((id) => requireIntent(plan, id)) : liveIntents(plan)) {
    if (!isRetired(intent)) statuses.push(await review(intent));
  }
  return worstOf(statuses);
}
