// `run validations`: every anchor that needs a review, through start and record.

import type { Anchor } from "../checks/validations/anchor.ts";
import { checkValidations, existingChecklist, type ValidationsOutcome } from "../checks/validations/check.ts";
import { configOf } from "../config/policy.ts";
import { grouped } from "../runtime/grouped.ts";
import { Refusal } from "../runtime/refusal.ts";
import { didYouMean } from "../text/nearest.ts";
import { readText } from "../tree/tree.ts";
import { type Base, baseAt, localReviewer } from "./reviewer_choice.ts";
import type { Checklist } from "./rules/brief.ts";
import { leadFinder } from "./rules/leads.ts";
import { previewReview, recordReview, startReview, undoReview } from "./rules/lifecycle.ts";
import { owedAmongRules, type RuleChoice, workThrough } from "./rules/queue.ts";
import type { OpenRule } from "./rules/together.ts";
import type { Run } from "./run.ts";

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
  const leadsFor = leadFinder(tree, config.validations.dir);

  async function open(anchor: Anchor): Promise<OpenRule> {
    const { id } = anchor;
    const leads = await leadsFor(anchor);
    const started = run.printBrief ? null : await startReview(desk, id);
    const review = { id, attempt: started?.attempt ?? "ID" };
    return {
      briefing: started ?? await previewReview(desk, id),
      attempt: canCapture ? review.attempt : null,
      leads,
      record: (answer) => recordReview(desk, review, answer),
      // What was replaced was not passing, so putting it back cannot turn the check green.
      ...started && { undo: () => undoReview(desk, review, started.replaced) },
    };
  }

  return workThrough(run, { chosen, checklist, open }, owedAmongRules(anchors, choice), choice.limit);
}
