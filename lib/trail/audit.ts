// What an auditor is told. The page, the table and the JSON all come from this.

import { reviewNotes } from "../checks/verdicts/ledger/reviews.ts";
import type { Finding } from "../findings/finding.ts";
import { isAllHistory } from "../git/history/range.ts";
import { ledgerTips } from "../ledger/branch/files.ts";
import { rootOf } from "../ledger/branches.ts";
import { type PolicyChange, policyNote } from "../project/policy/changes.ts";
import type { Project } from "../project/project.ts";
import { type CheckDetails, runChecks } from "../project/run_checks.ts";
import type { CheckOptions } from "../project/scope/options.ts";
import { passes, setAsideOf } from "../project/set_aside.ts";
import { byText } from "../text/wording.ts";
import { requireRepository } from "../tree/workspace.ts";
import { type ChangeTrail, trailOf } from "./changes.ts";
import { isoTime, type LandedChange, landedChangesOf } from "./landed_changes.ts";
import { boundsOf, type Period } from "./period.ts";
import { type ReviewerFigures, reviewerFigures } from "./reviewer_figures.ts";
import { approvalsIn, type SigningRight, signingRights } from "./signers.ts";

/** The keys are those of `report --format json`. */
export interface AuditFacts {
  /** Each change is in one of the last two. */
  readonly summary: { readonly changes: number; readonly reviewed_before_landing: number; readonly exceptions: number };
  /** None for a request, which has not landed. */
  readonly branches: readonly { readonly name: string; readonly commit: string }[];
  readonly root: string | undefined;
  /** Where this clone's copies of the ledger are. */
  readonly ledger_commits: readonly string[];
  readonly changes: readonly LandedChange[];
  readonly signers: readonly SigningRight[];
  readonly policy: readonly (PolicyChange & { readonly time: string | null; readonly approval: string | null })[];
  readonly reviewers: readonly ReviewerFigures[];
}

export interface Audit {
  /** Of all its branches, cut down to the period. */
  readonly result: CheckDetails;
  readonly commits: readonly ChangeTrail[];
  readonly facts: AuditFacts;
}

interface BranchAudit {
  readonly checked: CheckDetails;
  readonly commits: readonly ChangeTrail[];
  readonly changes: readonly LandedChange[];
}

/** `known` are the commits that an earlier branch has. Each commit gets the time at which its change landed. */
async function branchAudit(checked: CheckDetails, known: ReadonlySet<string | null>): Promise<BranchAudit> {
  const own = (await trailOf(checked)).filter(({ id }) => !known.has(id));
  const changes = await landedChangesOf(checked, own);
  const times = new Map(changes.flatMap(({ commits, landed_at }) => commits.map((id) => [id, landed_at])));
  const commits = own.map((trail) => {
    const landed = times.get(trail.id ?? "");
    return landed ? { ...trail, time: Date.parse(landed) / 1000 } : trail;
  });
  return { checked, commits, changes };
}

const isWholeHistory = ({ coverage, ran }: CheckDetails): boolean =>
  coverage !== null && ran.includes("verdicts") && coverage.history.branch.isDefault &&
  isAllHistory(coverage.within.range);

async function branchesOf(audits: readonly BranchAudit[]): Promise<AuditFacts["branches"]> {
  const branches = [];
  for (const { checked: { scope: { within } } } of audits) {
    const commit = within?.range.tips[0];
    if (within && commit) branches.push({ name: await within.branch(), commit });
  }
  return branches;
}

/** All of the default branch's history stands for the kept branches too. */
async function branchAudits(project: Project, options: CheckOptions): Promise<[BranchAudit, ...BranchAudit[]]> {
  const first = await branchAudit(await runChecks(project, options), new Set());
  const kept = isWholeHistory(first.checked) ? first.checked.coverage?.history.kept ?? [] : [];
  const known = new Set(first.commits.map(({ id }) => id));
  const others = [];
  for (const { name, tip } of kept) {
    if (!await rootOf(requireRepository(project, "report"), tip)) continue;
    const { root, gates, strict, cache } = options;
    const other = await branchAudit(
      await runChecks(project, { range: tip, rev: tip, target: name, only: ["verdicts"], root, gates, strict, cache }),
      known,
    );
    for (const { id } of other.commits) known.add(id);
    others.push(other);
  }
  return [first, ...others];
}

/** What `check` notes about reviews and the policy is about all history, and the audit says it in its own way. */
function generalNotes({ notes, ledger, policyChanges }: CheckDetails): string[] {
  const told = new Set([...reviewNotes(ledger?.reviews ?? []), ...policyChanges.map(policyNote)]);
  return notes.filter((note) => !told.has(note) && !note.startsWith("the ledger's root of trust"));
}

export async function auditOf(project: Project, options: CheckOptions, period: Period): Promise<Audit> {
  const { start, end } = boundsOf(period);
  const secondsOf = (time: string | null | undefined): number | null => time ? Date.parse(time) / 1000 : null;
  const isInside = (time: number | null): boolean => time === null || (start <= time && time < end);
  const audits = await branchAudits(project, options);
  const [{ checked }, ...others] = audits;
  const { coverage, ledger, scope: { within } } = checked;

  const all = audits.flatMap(({ commits }) => commits);
  const timeOf = new Map(all.map(({ id, time }) => [id, isoTime(time)]));
  const commits = all.filter(({ time }) => isInside(time));
  const outside = new Set(all.filter(({ time }) => !isInside(time)).map(({ id }) => id));
  const changes = audits.flatMap((one) => one.changes).filter(({ landed_at }) => isInside(secondsOf(landed_at)))
    .sort((a, b) => byText(b.landed_at ?? "", a.landed_at ?? ""));
  // What is found about files stays, whatever the period.
  const stays = ({ commit, code }: Finding): boolean => !outside.has(commit) || code === "gate_bypassed";
  const merged = <T extends Finding>(of: (one: CheckDetails) => readonly T[]): T[] =>
    [
      ...of(checked),
      ...others.flatMap((other) =>
        of(other.checked).filter(({ commit }) => other.commits.some(({ id }) => id === commit))
      ),
    ].filter(stays);
  const [findings, excused] = [merged((one) => one.findings), merged((one) => one.excused)];
  const hasPeriod = period.from !== null || period.to !== null;
  const isJudgedAtEnd = hasPeriod && checked.ran.some((name) => name !== "verdicts");

  const rights = coverage
    ? await signingRights(coverage, ledger?.reviews ?? [], (commit) => timeOf.get(commit) ?? undefined)
    : [];
  const approvalOf = coverage && approvalsIn(coverage, ledger?.reviews ?? []);
  const hasLanded = within && !await within.isRequest() && checked.ran.includes("verdicts");
  const branches = hasLanded ? await branchesOf(audits) : [];
  const unaudited = coverage && isWholeHistory(checked)
    ? coverage.history.kept.filter(({ name }) => !branches.some((branch) => branch.name === name))
    : [];
  const exceptions = changes.filter((change) => change.exceptions.length > 0).length;
  return {
    result: {
      ...checked,
      ok: passes(findings, checked.strict),
      checked: {
        ...checked.checked,
        commits: hasPeriod || others.length > 0 ? commits.length : checked.checked.commits,
      },
      findings,
      excused,
      setAside: setAsideOf(excused),
      notes: [
        ...isJudgedAtEnd ? ["rules and plans are judged at the end of the range, whatever the period"] : [],
        ...unaudited.map(({ name }) => `${name} branched off before the ledger began, so it is not audited`),
        ...generalNotes(checked),
      ],
    },
    commits,
    facts: {
      summary: { changes: changes.length, reviewed_before_landing: changes.length - exceptions, exceptions },
      branches,
      root: ledger?.root,
      ledger_commits: coverage ? await ledgerTips(coverage.within.repository) : [],
      changes,
      signers: rights.filter(({ from, to }) =>
        (secondsOf(from.time) ?? start) < end && (secondsOf(to?.time) ?? Infinity) >= start
      ),
      policy: checked.policyChanges.filter(({ commit }) => !outside.has(commit)).map((change) => (
        { ...change, time: timeOf.get(change.commit) ?? null, approval: approvalOf?.(change.commit) ?? null }
      )),
      reviewers: reviewerFigures(changes),
    },
  };
}
