// `run validations`: every anchor that needs a review, through start and record.

import { checkValidations, existingChecklist, type ValidationsOutcome } from "../checks/validations/check.ts";
import { answerSchema } from "../checks/validations/records/formats.ts";
import { configOf } from "../config/policy.ts";
import { ask } from "../reviewer/ask.ts";
import { grouped } from "../runtime/grouped.ts";
import { Refusal } from "../runtime/refusal.ts";
import { didYouMean } from "../text/nearest.ts";
import { counted } from "../text/wording.ts";
import { readText } from "../tree/tree.ts";
import { type Base, baseAt, localReviewer } from "./reviewer_choice.ts";
import { type Checklist, validationBrief } from "./rules/brief.ts";
import type { Briefing } from "./rules/briefing.ts";
import { previewReview, recordReview, startReview, undoReview } from "./rules/lifecycle.ts";
import { type RuleChoice, workThrough } from "./rules/queue.ts";
import { BLOCKED, type Ending, PASSED, rehearsed, reviewing, type Run } from "./run.ts";

export async function checklistIn({ tree, config }: Pick<Base, "tree" | "config">): Promise<Checklist | null> {
  const path = await existingChecklist(tree, config.validations);
  if (path === null) return null;
  const text = await readText(tree, path);
  if (typeof text !== "string") throw new Refusal(`cannot read the checklist ${path}: ${text.fault}`);
  return { path, text };
}

export function requireAnchors(named: readonly string[], ids: readonly string[]): void {
  const unknown = named.find((id) => !ids.includes(id));
  if (unknown !== undefined) throw new Refusal(`no anchor is called ${unknown}${didYouMean(unknown, ids)}`);
}

export const validationQuestion = (briefing: Briefing, attempt: string | null, checklist: Checklist | null) =>
  ({
    kind: "validation",
    subject: briefing.watch.anchor.id,
    brief: validationBrief(briefing, attempt, checklist),
    schema: answerSchema,
    key: "requested_edits",
  }) as const;

export function endingWith(details: readonly string[]): Ending {
  if (details.length === 0) return { status: PASSED, outcome: "accepted" };
  return { status: BLOCKED, outcome: `${counted(details.length, "edit")} requested`, details };
}

/** The files that define or mark an anchor, or try to. */
function homesIn({ anchors, findings }: ValidationsOutcome): (id: string) => string[] {
  const byId = new Map(anchors.map(({ anchor }) => [anchor.id, anchor]));
  const flaws = grouped(
    findings.filter(({ code }) => code.startsWith("anchor_")),
    ({ subject }) => [subject.toLowerCase()],
  );
  return (id) => {
    const anchor = byId.get(id);
    const places = anchor ? [anchor, ...anchor.sites, ...anchor.tests, ...anchor.idle] : [];
    return [
      ...places.map(({ file }) => file.path),
      ...flaws.get(id.toLowerCase())?.flatMap(({ file }) => file ?? []) ?? [],
    ];
  };
}

export async function runValidations(run: Run, choice: RuleChoice): Promise<number> {
  const { project } = run;
  const config = await configOf(project.onDisk());
  const tree = project.onDisk();
  const outcome = await checkValidations(project, { tree, config, cache: project.cache });
  const { anchors, isSigned } = outcome;
  if (isSigned) throw new Refusal("only signed reviews count here; pass --range BASE..TIP, with --key or --entries");
  requireAnchors(choice.named, anchors.map(({ anchor }) => anchor.id));
  const survey = { listing: { files: tree.files, names: tree.names }, homesOf: homesIn(outcome) };
  const desk = { workspace: project, config, cache: project.cache, survey };
  const base = await baseAt(project, project.enclosing?.head);
  const chosen = await localReviewer(run, base, project.onDisk());
  const checklist = await checklistIn(base ?? { tree: project.onDisk(), config });
  // An agent runs read-only, and capturing writes.
  const canCapture = chosen.settings.agent === undefined;
  const questionFor = (briefing: Briefing, attempt: string) =>
    validationQuestion(briefing, canCapture ? attempt : null, checklist);

  async function review(id: string): Promise<number> {
    if (run.printBrief && rehearsed(run, chosen, [questionFor(await previewReview(desk, id), "ID")])) {
      return PASSED;
    }
    return reviewing(run, chosen, id, async (reviewer) => {
      const started = await startReview(desk, id);
      const open = { id, attempt: started.attempt };
      try {
        const { answer } = await ask(reviewer, questionFor(started, started.attempt));
        return endingWith(await recordReview(desk, open, answer));
      } catch (error) {
        // What was replaced was not passing, so putting it back cannot turn the check green.
        await undoReview(desk, open, started.replaced);
        throw error;
      }
    });
  }

  return workThrough(run, anchors, choice, ({ anchor }) => review(anchor.id));
}
