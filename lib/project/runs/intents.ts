// `run intents`: each missing gap, then the missing critique.

import { planDirOf } from "../../checks/intents/check.ts";
import { isNamed, isRetired, liveIntents, type Plan } from "../../checks/intents/plan.ts";
import { ANSWERS, isBlank, planBrief, recordText, type ReviewKind } from "../../checks/intents/records/brief.ts";
import { fileOf, loadPlan } from "../../checks/intents/records/load.ts";
import { parseRecord } from "../../checks/intents/records/parse.ts";
import type { Critique } from "../../checks/intents/records/records.ts";
import { requireIntent } from "../../checks/intents/records/scaffolds.ts";
import { critiqueFindings } from "../../checks/intents/rules/critique_rules.ts";
import { gapFindings } from "../../checks/intents/rules/gap_rules.ts";
import { isOpenBlocker } from "../../checks/intents/status.ts";
import { configOf } from "../../config/policy.ts";
import { ask, type Question } from "../../reviewer/ask.ts";
import { writeAtomically } from "../../runtime/files.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { suggester } from "../../text/nearest.ts";
import { counted } from "../../text/wording.ts";
import { pathToWrite } from "../../tree/path_to_write.ts";
import { requireHead } from "../../tree/workspace.ts";
import { baseAt, localAppointment } from "./appointment.ts";
import { BLOCKED, type Ending, FAILED, PASSED, rehearsed, reviewing, type Run, worstOf } from "./run.ts";

/** What keeps a record from holding together, or null. */
function recordFault(kind: ReviewKind, file: string, text: string, plan: Plan): string | null {
  const { record, findings } = parseRecord(kind, file, text);
  const broken = !record
    ? findings
    : "conditions" in record
    ? gapFindings(record, plan, suggester())
    : critiqueFindings(record, plan, suggester());
  return [...broken].filter(({ level }) => level === "error").map(({ code, message }) => `${code}: ${message}`).join(
    "; ",
  ) || null;
}

function ending(done: string, critique: Critique | null | undefined): Ending {
  const details = critique?.findings.filter(isOpenBlocker).map(({ id, finding }) => `${id}: ${finding}`) ?? [];
  return details.length
    ? { status: BLOCKED, outcome: `${done}, with ${counted(details.length, "open blocker")}`, details }
    : { status: PASSED, outcome: done };
}

export async function runIntents(run: Run, named: readonly string[]): Promise<number> {
  const { project } = run;
  const config = await configOf(project.onDisk());
  const dir = planDirOf(config);
  const load = async (): Promise<Plan> => (await loadPlan(project.onDisk(), dir)).plan;
  let plan = await load();
  const appointment = await localAppointment(run, await baseAt(project, project.enclosing?.head), project.onDisk());

  async function review(kind: ReviewKind, id: string): Promise<number> {
    const [label, existing] = [`${kind} ${id}`, plan[`${kind}s`].get(id)];
    if (existing === null || (existing && !isBlank(existing))) {
      const critique = kind === "critique" ? plan.critiques.get(id) : undefined;
      const unusable = existing === null
        ? "cannot be read"
        : critique && !isNamed(critique.reviewed_by)
        ? "has findings but no reviewer"
        : null;
      const { status, outcome, details } = unusable
        ? { status: FAILED, outcome: `its file ${unusable}, and is never overwritten; mend or delete it`, details: [] }
        : ending("already recorded", critique);
      if (status !== PASSED) run.progress.end(label, outcome, details);
      return status;
    }
    const briefFor = (current: Plan): Promise<string> =>
      planBrief(kind, requireIntent(current, id), current, project.onDisk());
    const file = existing?.file ?? fileOf(dir, kind, id);
    const asked: Question<object> = { kind, subject: id, brief: await briefFor(plan), ...ANSWERS[kind] };
    if (rehearsed(run, appointment, [asked])) return PASSED;
    const commit = requireHead(project, `a ${kind}`);
    return reviewing(run, appointment, label, async (reviewer) => {
      const textOf = (answer: object): string => recordText(kind, id, commit, reviewer.name, answer);
      const { answer } = await ask(reviewer, {
        ...asked,
        fault: (answer) => recordFault(kind, file, textOf(answer), plan),
      });
      plan = await load();
      const now = plan[`${kind}s`].get(id);
      if (now === null || (now && !isBlank(now))) throw new Refusal(`${file} was written during the review`);
      await project.enclosing?.refresh();
      if (await briefFor(plan) !== asked.brief || project.enclosing?.head !== commit) {
        throw new Refusal("the plan or the commit changed during the review");
      }
      writeAtomically(pathToWrite(project.root, file), textOf(answer));
      plan = await load();
      return ending(`wrote ${file}`, kind === "critique" ? plan.critiques.get(id) : null);
    });
  }

  const statuses = [];
  const intents = named.length
    ? named.map((id) => requireIntent(plan, id)).filter((intent) => !isRetired(intent))
    : liveIntents(plan);
  for (const { id } of intents) {
    const gap = await review("gap", id);
    statuses.push(gap === PASSED ? await review("critique", id) : gap);
  }
  return worstOf(statuses);
}
