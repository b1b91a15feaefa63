// The validations check.

import { type Config, DEFAULT_CHECKLIST } from "../../config/config.ts";
import { policyOf } from "../../config/policy.ts";
import { byPlace, type Finding } from "../../findings/finding.ts";
import { counted } from "../../text/wording.ts";
import type { Tree } from "../../tree/tree.ts";
import type { Workspace } from "../../tree/workspace.ts";
import type { Check, Outcome, Scope, Side } from "../check.ts";
import { type Governance, governanceOf, requires, signedOnly } from "../signed_only.ts";
import { adoptionNotes, type ChangeStart, withWaiting } from "./adoption.ts";
import { type Inventory, inventoryOf } from "./inventory.ts";
import { holdsRecord } from "./records/directory.ts";
import { SAGE_CHECKLIST, SAGE_SPECS } from "./records/sage.ts";
import { judgeReviews, type ReviewedAnchor } from "./reviews.ts";
import { unreadableFinding, unreadFinding } from "./rules/file_rules.ts";
import { markerFindings, unmarkedFindings } from "./rules/marker_rules.ts";
import { lostAnchorFindings, lostRecordFindings } from "./rules/removal_rules.ts";
import { resultFindings } from "./rules/result_rules.ts";
import { judgeSignedReviews } from "./signed_reviews.ts";
import { requireFit, unhiddenView, type View, viewOf } from "./view.ts";

/** What the records hold is no part of it: only `judge` needs that, and reads them. */
export interface ValidationsModel {
  readonly side: Side;
  readonly view: View;
  readonly inventory: Inventory;
  /** The folders of records, where another tool's format is on. */
  readonly recorded: ReadonlySet<string>;
}

export interface ValidationsOutcome extends Outcome {
  /** In order of id. */
  readonly anchors: readonly ReviewedAnchor[];
  /** Directories of records whose anchor is gone. */
  readonly orphans: readonly string[];
  /** Whether only signed records counted. */
  readonly isSigned?: boolean;
}

async function checklistOf(tree: Tree, settings: Config["validations"]): Promise<string> {
  if (settings.checklist) return settings.checklist;
  const found = await Promise.all([tree.read(SAGE_CHECKLIST), tree.list(SAGE_SPECS)]);
  return found.some((result) => !("fault" in result)) ? SAGE_CHECKLIST : DEFAULT_CHECKLIST;
}

/** The checklist to point a reviewer to, if there is one to read. */
export async function existingChecklist(tree: Tree, settings: Config["validations"]): Promise<string | null> {
  const path = await checklistOf(tree, settings);
  return "fault" in await tree.read(path) ? null : path;
}

async function modelOf(side: Side, view: View): Promise<ValidationsModel> {
  const folders = view.formats.length > 0 ? await side.tree.list(view.recordsDir) : [];
  const recorded = new Set("fault" in folders ? [] : folders.map(({ name }) => name));
  return { side, view, inventory: await inventoryOf(side, view), recorded };
}

async function load(side: Side): Promise<ValidationsModel> {
  return modelOf(side, await viewOf(side.tree, side.config.validations));
}

async function loadUnhidden(side: Side, base: Config): Promise<ValidationsModel | null> {
  const view = await unhiddenView(side.tree, side.config.validations, base.validations);
  return view && modelOf(side, view);
}

async function judge(
  { side, view, inventory }: ValidationsModel,
  governance: Governance,
  start: ChangeStart,
): Promise<ValidationsOutcome> {
  requireFit(view);
  const unread = inventory.documents.map(unreadFinding).sort(byPlace);
  const inUse = inventory.marked || view.configured.length + view.formats.length > 0 ||
    await holdsRecord(side.tree, view.recordsDir);
  if (!inUse) return { anchors: [], orphans: [], findings: unread, notes: [], active: unread.length > 0, judged: [] };

  const checklist = await checklistOf(side.tree, side.config.validations);
  const signed = await signedOnly("validations", governance, side.cache);
  const { anchors: all, orphans, findings: ofReviews, notes } = signed
    ? await judgeSignedReviews(side, signed, inventory, checklist)
    : { ...await judgeReviews(side, view.recordsDir, inventory, checklist), notes: [] };
  const anchors = await withWaiting(all, inventory, side, start);
  const waiting = new Set(anchors.filter(({ review }) => review.canWait).map(({ anchor }) => anchor.id));
  const findings = [
    ...unread,
    ...inventory.unreadable.map(unreadableFinding),
    ...markerFindings(inventory),
    ...unmarkedFindings(inventory),
    ...ofReviews.filter(({ code, subject }) => code !== "validation_missing" || !waiting.has(subject)),
  ].sort(byPlace);
  const judged = anchors.map(({ anchor }) => anchor.id);
  const unused = view.formats.filter(({ format }) => !anchors.some(({ anchor }) => anchor.format === format.name))
    .map(({ format }) => `validations.formats names ${format.name}, and no rule was found in ${format.home}`);
  return {
    anchors,
    orphans,
    findings,
    notes: [...notes, ...adoptionNotes(anchors), ...unused],
    active: true,
    judged,
    isSigned: signed !== null,
  };
}

const NOT_SEEN_TO_RUN = "the rules' tests were not seen to run; `--test-results FILE` shows that they did";

async function withResults(
  outcome: ValidationsOutcome,
  { side }: ValidationsModel,
  scope: Scope,
): Promise<ValidationsOutcome> {
  // The results are of the tip, and say nothing of the tree before it.
  if (side.tree !== scope.tip.tree) return outcome;
  if (scope.testResults.length === 0) {
    const hasTests = outcome.anchors.some(({ anchor }) => anchor.tests.some(({ status }) => status === "ordinary"));
    return hasTests ? { ...outcome, notes: [...outcome.notes, NOT_SEEN_TO_RUN] } : outcome;
  }
  const ofResults = await resultFindings(
    outcome.anchors.map(({ anchor }) => anchor),
    scope.testResults,
    side.tree,
  );
  return { ...outcome, findings: [...outcome.findings, ...ofResults].sort(byPlace) };
}

/** Nobody can have signed what is not yet committed. */
function beforeCommit(outcome: ValidationsOutcome, { tip: { source } }: Scope): ValidationsOutcome {
  const isOwed = ({ code }: Finding): boolean => code === "validation_missing" || code === "validation_stale";
  const owed = outcome.isSigned && source === "the index" ? outcome.findings.filter(isOwed).length : 0;
  if (owed === 0) return outcome;
  const note = `${counted(owed, "rule")} will need a signed review before this lands`;
  return { ...outcome, findings: outcome.findings.filter((found) => !isOwed(found)), notes: [...outcome.notes, note] };
}

const startOf = ({ befores: [before], tip: { commit } }: Scope): ChangeStart =>
  before ? { base: before.commit } : { commit };

export const validationsCheck: Check<ValidationsModel, ValidationsOutcome> = {
  load,
  loadUnhidden,
  judge: async (model, scope) =>
    withResults(beforeCommit(await judge(model, governanceOf(scope), startOf(scope)), scope), model, scope),
  compare: (before, after) =>
    [
      ...lostAnchorFindings(before.inventory, after.inventory),
      ...requires(after.side.config, "validations")
        ? []
        : lostRecordFindings(after.inventory, before.recorded, after.recorded),
    ].sort(byPlace),
};

/** One tree, by its own settings. */
export async function checkValidations(workspace: Workspace, own: Side): Promise<ValidationsOutcome> {
  const side = { ...own, repository: workspace.enclosing, root: workspace.root };
  const repository = workspace.repository;
  const governance = {
    repository,
    policy: await policyOf(side.tree),
    commit: repository?.head ?? null,
    tip: side.config,
    defaultBranch: () => Promise.resolve(null),
  };
  return judge(await load(side), governance, { commit: workspace.enclosing?.head ?? null });
}
