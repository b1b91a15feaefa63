// One call to the reviewer about a group of rules, and a record for each that it answers.

import type { Anchor } from "../../checks/validations/anchor.ts";
import { type Answer, answerSchema, answersSchema } from "../../checks/validations/records/formats.ts";
import { ask, type Question, roomIn } from "../../reviewer/ask.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { encodeText } from "../../text/encoding.ts";
import { counted } from "../../text/wording.ts";
import type { ReviewerChoice } from "../reviewer_choice.ts";
import { BLOCKED, type Ending, PASSED, rehearsed, reviewing, type Run } from "../run.ts";
import { type AskedRule, type Checklist, validationBrief } from "./brief.ts";
import type { RuleGroup } from "./groups.ts";
import type { Recorded } from "./wanted.ts";

export interface OpenRule extends AskedRule {
  record(answer: Answer): Promise<Recorded>;
  /** Leaves things as they were before it was opened. */
  undo?(): Promise<void>;
}

/** Where the records go: into the work tree, or the ledger. */
export interface RuleKeeper {
  readonly chosen: ReviewerChoice;
  readonly checklist: Checklist | null;
  /** In a dry run it writes nothing. */
  open(anchor: Anchor): Promise<OpenRule>;
}

export interface GroupResult {
  /** By id. The first rule always has one; any other that has none is still to be reviewed. */
  readonly statuses: ReadonlyMap<string, number>;
  /** The reviewer was asked about several rules, and answered for the first alone. */
  readonly wasIgnored: boolean;
}

type Opened = [OpenRule, ...OpenRule[]];

const idOfRule = ({ briefing }: OpenRule): string => briefing.watch.anchor.id;

function questionAbout(rules: Opened, checklist: Checklist | null): Question<Answers> {
  return {
    kind: "validation",
    subject: idOfRule(rules[0]),
    brief: validationBrief(rules, checklist),
    schema: rules.length > 1 ? answersSchema : answerSchema,
    key: "requested_edits",
  };
}

type Answers = ReturnType<typeof answersSchema.parse>;

function endingOf({ objections, notes }: Recorded): Ending {
  if (objections.length === 0) return { status: PASSED, outcome: "accepted", details: notes };
  return {
    status: BLOCKED,
    outcome: `${counted(objections.length, "edit")} requested`,
    details: [...objections, ...notes],
  };
}

/** A further rule that cannot be opened, or does not fit, is left for a call of its own. */
async function openAll({ open, chosen, checklist }: RuleKeeper, [first, ...others]: RuleGroup): Promise<Opened> {
  const rules: Opened = [await open(first)];
  const room = roomIn(chosen.settings.max_brief_bytes, answersSchema);
  for (const anchor of others) {
    const rule = await open(anchor).catch((error) => error instanceof Refusal ? null : Promise.reject(error));
    if (rule && encodeText(validationBrief([...rules, rule], checklist)).length <= room) rules.push(rule);
    else await rule?.undo?.();
  }
  return rules;
}

export async function reviewTogether(run: Run, keeper: RuleKeeper, group: RuleGroup): Promise<GroupResult> {
  const { chosen, checklist } = keeper;
  if (run.printBrief) {
    const rules = await openAll(keeper, group);
    rehearsed(run, chosen, [questionAbout(rules, checklist)]);
    return { statuses: new Map(rules.map((rule) => [idOfRule(rule), PASSED])), wasIgnored: false };
  }
  const unrecorded = new Set<OpenRule>();
  const further = new Map<OpenRule, Answer>();
  const statuses = new Map<string, number>();
  let wasIgnored = false;

  async function recorded(rule: OpenRule, answer: Answer): Promise<Ending> {
    const ending = endingOf(await rule.record(answer));
    unrecorded.delete(rule);
    return ending;
  }

  try {
    const status = await reviewing(run, chosen, group[0].id, async (reviewer) => {
      const rules = await openAll(keeper, group);
      for (const rule of rules) unrecorded.add(rule);
      const { answer: { also, ...answer } } = await ask(reviewer, questionAbout(rules, checklist));
      for (const rule of rules.slice(1)) {
        const [own, second] = also?.filter((one) => one.rule === idOfRule(rule)) ?? [];
        if (own && !second) further.set(rule, { ...own, reviewer: answer.reviewer });
      }
      wasIgnored = rules.length > 1 && further.size === 0;
      return recorded(rules[0], answer);
    });
    statuses.set(group[0].id, status);
    for (const [rule, answer] of further) {
      statuses.set(idOfRule(rule), await reviewing(run, chosen, idOfRule(rule), () => recorded(rule, answer)));
    }
  } finally {
    for (const rule of unrecorded) await rule.undo?.();
  }
  return { statuses, wasIgnored };
}
