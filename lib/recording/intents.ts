// `run intents`: each gap that is missing or stale, then each such critique.

import { type IntentsOutcome, planDirOf } from "../checks/intents/check.ts";
import { isNamed, isRetired, liveIntents, type Plan } from "../checks/intents/plan.ts";
import { ANSWERS, isScaffold, planBrief, recordText, type ReviewKind } from "../checks/intents/records/brief.ts";
import { fileOf, loadPlan } from "../checks/intents/records/load.ts";
import { parseRecord } from "../checks/intents/records/parse.ts";
import type { Critique } from "../checks/intents/records/records.ts";
import { withOpenBlockers, withResolutions } from "../checks/intents/records/rounds.ts";
import { requireIntent } from "../checks/intents/records/scaffolds.ts";
import { judgedPlans, revisionOf } from "../checks/intents/revision.ts";
import { critiqueFindings } from "../checks/intents/rules/critique_rules.ts";
import { SIGN_IT } from "../checks/intents/rules/execution_rules.ts";
import { gapFindings } from "../checks/intents/rules/gap_rules.ts";
import { isOpenBlocker } from "../checks/intents/status.ts";
import { configOf } from "../config/policy.ts";
import type { Code } from "../findings/codes.ts";
import { runChecks } from "../project/run_checks.ts";
import { ask, type Question } from "../reviewer/ask.ts";
import { writeRecord } from "../runtime/files.ts";
import { LIMITS } from "../runtime/limits.ts";
import { Refusal } from "../runtime/refusal.ts";
import { suggester } from "../text/nearest.ts";
import { counted } from "../text/wording.ts";
import { pathToWrite } from "../tree/path_to_write.ts";
import { requireHead } from "../tree/workspace.ts";
import { baseAt, localReviewer } from "./reviewer_choice.ts";
import { BLOCKED, type Ending, FAILED, PASSED, rehearsed, reviewing, type Run, worstOf } from "./run.ts";

/** What keeps a record from holding together, or null. */
export function recordFault(kind: ReviewKind, file: string, text: string, plan: Plan): string | null {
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

export function ending(done: string, critique: Pick<Critique, "findings"> | null | undefined): Ending {
  const details = critique?.findings.filter(isOpenBlocker).map(({ id, finding }) => `${id}: ${finding}`) ?? [];
  return details.length
    ? { status: BLOCKED, outcome: `${done}, with ${counted(details.length, "open blocker")}`, details }
    : { status: PASSED, outcome: done };
}

const OUTDATING: Record<ReviewKind, readonly Code[]> = {
  gap: ["gap_stale", "gap_criterion_unanswered", "gap_unknown_criterion"],
  critique: ["critique_stale", "critique_not_stamped"],
};

/** Whatever the levels and the baseline say. */
async function judgedNow({ project }: Run): Promise<IntentsOutcome> {
  const { intents } = await runChecks(project, { only: ["intents"], baseline: false });
  if (!intents) throw new Error("the plan was not judged");
  return intents;
}

/** Where only signed critiques count, nobody is asked: their findings are written out, to be resolved. */
function writeSigned(run: Run, dir: string, own: Plan, signed: Plan, id: string): number {
  const [label, critique] = [`critique ${id}`, signed.critiques.get(id)];
  if (!critique) {
    run.progress.end(
      label,
      critique === null ? "its file cannot be read; mend or delete it" : `none is signed; ${SIGN_IT}`,
    );
    return FAILED;
  }
  const { reviewed_at, reviewed_by, reviewed_revision, findings } = critique;
  const file = own.critiques.get(id)?.file ?? fileOf(dir, "critique", id);
  const isWritten = run.printBrief !== null ||
    JSON.stringify(own.critiques.get(id)?.findings) === JSON.stringify(findings);
  if (!isWritten) {
    writeRecord(
      pathToWrite(run.project.root, file),
      recordText("critique", id, reviewed_at, reviewed_by, { findings }, reviewed_revision),
      LIMITS.yamlBytes,
    );
  }
  const { status, outcome, details } = ending(
    isWritten ? "already recorded" : `wrote the signed findings into ${file}`,
    critique,
  );
  run.progress.end(label, outcome, details);
  return status;
}

export async function runIntents(run: Run, named: readonly string[]): Promise<number> {
  const { project } = run;
  const config = await configOf(project.onDisk());
  const dir = planDirOf(config);
  const load = async (): Promise<Plan> => (await loadPlan(project.onDisk(), dir)).plan;
  let plan = await load();
  let judged = await judgedNow(run);
  const chosen = await localReviewer(run, await baseAt(project, project.enclosing?.head), project.onDisk());

  async function review(kind: ReviewKind, id: string): Promise<number> {
    const [label, existing] = [`${kind} ${id}`, plan[`${kind}s`].get(id)];
    if (kind === "critique" && judged.isSigned) return writeSigned(run, dir, plan, judged.plan, id);
    const isStale = judged.findings.some(({ code, target }) => OUTDATING[kind].includes(code) && target?.id === id);
    if (existing === null || (existing && !isScaffold(existing) && !isStale)) {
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
    const earlier = existing && "findings" in existing ? existing.findings : [];
    const briefFor = (current: Plan): Promise<string> =>
      planBrief(kind, requireIntent(current, id), current, project.onDisk(), earlier);
    const file = existing?.file ?? fileOf(dir, kind, id);
    const asked: Question<object> = { kind, subject: id, brief: await briefFor(plan), ...ANSWERS[kind] };
    if (rehearsed(run, chosen, [asked])) return PASSED;
    const commit = requireHead(project, `a ${kind}`);
    return reviewing(run, chosen, label, async (reviewer) => {
      const revision = revisionOf(judgedPlans(plan)(requireIntent(plan, id)));
      const textOf = (answer: object): string => recordText(kind, id, commit, reviewer.name, answer, revision);
      const { answer } = await ask(reviewer, {
        ...asked,
        fault: (answer) => recordFault(kind, file, textOf(answer), plan),
      });
      plan = await load();
      const now = plan[`${kind}s`].get(id);
      if (JSON.stringify(now) !== JSON.stringify(existing) && !(now && isScaffold(now))) {
        throw new Refusal(`${file} was written during the review`);
      }
      await project.enclosing?.refresh();
      if (await briefFor(plan) !== asked.brief || project.enclosing?.head !== commit) {
        throw new Refusal("the plan or the commit changed during the review");
      }
      const found = kind === "critique" ? parseRecord(kind, file, textOf(answer)).record?.findings : undefined;
      const kept = found ? { findings: withResolutions(withOpenBlockers(found, earlier), earlier, id, plan) } : answer;
      writeRecord(pathToWrite(project.root, file), textOf(kept), LIMITS.yamlBytes);
      plan = await load();
      if (kind === "gap") judged = await judgedNow(run);
      return ending(`wrote ${file}`, kind === "critique" ? plan.critiques.get(id) : null);
    });
  }

  const statuses = [];
  const intents = named.length
    ? named.map((id) => requireIntent(plan, id)).filter((intent) => !isRetired(intent))
    : liveIntents(plan);
  for (const { id } of intents) {
    // A new gap would outdate a signed critique.
    const gap = judged.isSigned && judged.plan.critiques.get(id) ? PASSED : await review("gap", id);
    statuses.push(gap === PASSED ? await review("critique", id) : gap);
  }
  return worstOf(statuses);
}
