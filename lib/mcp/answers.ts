// What each tool answers, and the type of that answer.

import * as z from "zod";
import type { Evidence } from "../checks/validations/anchor.ts";
import { excuseOf } from "../checks/validations/rules/review_rules.ts";
import { holdOf, holdsIn } from "../checks/validations/watchers.ts";
import { withStandingBlocks } from "../ci/branch_status.ts";
import { isCode } from "../findings/codes.ts";
import { placedRemarkText } from "../output/summary.ts";
import { currentRules } from "../project/anchors.ts";
import { planStatus } from "../project/plans.ts";
import { Project } from "../project/project.ts";
import { CODES } from "../project/rules.ts";
import { runChecks } from "../project/run_checks.ts";
import { type CheckOptions, isPlain } from "../project/scope/options.ts";
import { inBatches } from "../runtime/batches.ts";
import { Refusal } from "../runtime/refusal.ts";
import { didYouMean } from "../text/nearest.ts";
import { linesOf } from "../text/place.ts";
import { singleSpaced } from "../text/spacing.ts";
import { clipped } from "../text/wording.ts";
import { pathFromRoot } from "../tree/path_from_root.ts";
import { readText } from "../tree/tree.ts";

const MOST = 30;
const where = { file: z.string().nullable(), line: z.number().nullable() };

export const CHECKED = {
  /** The work tree that was judged. */
  root: z.string(),
  ok: z.boolean(),
  errors: z.number(),
  warnings: z.number(),
  findings: z.array(
    z.object({
      code: z.string(),
      level: z.string(),
      subject: z.string(),
      message: z.string(),
      help: z.string(),
      ...where,
    }),
  ),
  left_out: z.number(),
  notes: z.array(z.string()),
  /** What reviewers found that does not block. */
  remarks: z.array(z.string()),
};

export async function checked(project: Project, options: CheckOptions) {
  const result = await runChecks(project, options);
  const { ok, findings, notes, ledger } = isPlain(options) ? await withStandingBlocks(project, result) : result;
  const [errors = [], warnings = []] = ["error", "warning"].map((wanted) =>
    findings.filter(({ level }) => level === wanted)
  );
  const shown = [...errors, ...warnings].slice(0, MOST).map(({ code, level, subject, message, remedy, file, line }) => (
    { code, level, subject, message: clipped(message, 600), help: remedy, file, line }
  ));
  const counts = { errors: errors.length, warnings: warnings.length, left_out: findings.length - shown.length };
  const remarks = ledger?.remarks.slice(0, MOST).map(placedRemarkText) ?? [];
  return {
    root: project.root,
    ok,
    ...counts,
    findings: shown,
    remarks,
    notes: notes.slice(0, 10).map((note) => clipped(note, 300)),
  };
}

export const REQUEST_STATUS = {
  request: z.string().nullable(),
  target: z.string(),
  target_is_guessed: z.boolean(),
  head: z.string(),
  state: z.enum(["passed", "waiting", "blocked"]),
  findings: z.array(
    z.object({ id: z.string().nullable(), severity: z.string(), message: z.string(), blocks: z.boolean(), ...where }),
  ),
  errors: z.array(z.object({ code: z.string(), message: z.string() })),
};

export const EXPLAINED = { code: z.string(), level: z.string(), what: z.string(), why: z.string(), mend: z.string() };

export function explained(code: string) {
  if (!isCode(code)) {
    throw new Refusal(`no finding is called '${clipped(code)}'${didYouMean(code, Object.keys(CODES))}`);
  }
  const { level, what, why, mend } = CODES[code];
  return { code, level, what, why, mend };
}

const hold = z.object({ role: z.string(), name: z.string(), file: z.string(), first: z.number(), last: z.number() });

export const RULES_FOR = {
  rules: z.array(z.object({ id: z.string(), state: z.string(), claim: z.string(), holds: z.array(hold) })),
  left_out: z.number(),
};

export async function rulesFor(project: Project, written: string, line: number | undefined) {
  const path = pathFromRoot(project.root, project.root, written);
  if (!path) throw new Refusal(`${clipped(written)} is no file of this repository`);
  const text = await readText(project.asEdited(), path);
  if (typeof text !== "string") throw new Refusal(`cannot read ${clipped(written)}: ${text.fault}`);
  const file = { path, lines: linesOf(text) };
  const held = await inBatches(await currentRules(project), async (rule) => ({ rule, all: await holdsIn(rule, file) }));
  const rules = held.flatMap(({ rule, all }) => {
    const holds = all.filter(({ first, last }) => line === undefined || (first <= line && line <= last));
    const { anchor: { id, claim }, review: { state } } = rule;
    return holds.length > 0 ? [{ id, state, claim: clipped(singleSpaced(claim), 300), holds: holds.slice(0, 5) }] : [];
  });
  return { rules: rules.slice(0, MOST), left_out: Math.max(0, rules.length - MOST) };
}

export const RULE = {
  id: z.string(),
  claim: z.string(),
  ...where,
  state: z.string(),
  sites: z.array(hold),
  tests: z.array(hold),
  reviewer: z.string().nullable(),
  report: z.string().nullable(),
  requested_edits: z.array(z.string()),
  excuse: z.string().nullable(),
  changes: z.array(z.string()),
};

export async function rule(project: Project, id: string) {
  const rules = await currentRules(project);
  const found = rules.find(({ anchor }) => anchor.id === id);
  if (!found) {
    throw new Refusal(`no rule is called ${clipped(id)}${didYouMean(id, rules.map(({ anchor }) => anchor.id))}`);
  }
  const { anchor, review: { state, output, drifts } } = found;
  const held = (all: readonly Evidence[]) => all.slice(0, MOST).map((one) => holdOf(one.role, one.name, one.file, one));
  return {
    id,
    claim: clipped(anchor.claim, 4000),
    file: anchor.file.path,
    line: anchor.file.lines.lineAt(anchor.offset),
    state,
    sites: held(anchor.sites),
    tests: held(anchor.tests),
    reviewer: output?.reviewer ?? null,
    report: output && clipped(output.report, 2000),
    requested_edits: output?.requested_edits.slice(0, MOST).map((edit) => clipped(edit, 600)) ?? [],
    excuse: excuseOf(found.review),
    changes: drifts.slice(0, 10).map(({ what }) => what),
  };
}

export const PLAN_STATUS = {
  intents: z.array(z.object({
    id: z.string(),
    title: z.string(),
    may_start: z.boolean(),
    reason: z.string(),
    finished: z.boolean(),
    unproven: z.array(z.string()),
    /** Only for an intent that is asked for by name, or the only one. */
    criteria: z.array(
      z.object({
        id: z.string(),
        criterion: z.string(),
        proven: z.boolean(),
        issues: z.array(z.string()),
        rules: z.array(z.string()),
      }),
    ).optional(),
    open_blockers: z.array(z.string()),
  })),
  left_out: z.number(),
};

export async function plans(project: Project, wanted: string | undefined) {
  const all = (await planStatus(project, wanted)).filter(({ retired }) => wanted !== undefined || !retired);
  const intents = all.slice(0, MOST).map((
    { id, title, may_start, reason, finished, unproven, criteria, open_blockers },
  ) => ({
    id,
    title: clipped(title),
    may_start,
    reason,
    finished,
    unproven: [...unproven],
    criteria: all.length > 1 ? undefined : criteria.map(({ id, criterion, proven, issues, rules }) => ({
      id,
      criterion: clipped(criterion, 300),
      proven,
      issues: issues.map(({ id, status }) => `${id} ${status}`),
      rules: rules.map(({ id, state }) => `${id} ${state}`),
    })),
    open_blockers: open_blockers.slice(0, 10).map(({ id, finding }) => `${id}: ${clipped(finding, 300)}`),
  }));
  return { intents, left_out: all.length - intents.length };
}
