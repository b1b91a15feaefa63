// `ci status`: what the ledger, as it was last fetched, says about the branch that is checked out.

import { keepsVerdictsInLedger } from "../config/config.ts";
import type { EntryFinding } from "../coverage/entries.ts";
import type { Finding } from "../findings/finding.ts";
import { commitsIn, isAncestor } from "../git/history/ancestry.ts";
import { branchMeantBy, commitsOfBranch, defaultBranchName, requireCommit } from "../git/refs.ts";
import { FETCH_THE_BRANCHES } from "../git/remedies.ts";
import type { Repository } from "../git/repository.ts";
import { branchNamed, keptBranches, type NamedBranch } from "../ledger/branches.ts";
import { byTime, FETCH_THE_LEDGER, openLedger, textsOfRounds } from "../ledger/ledger.ts";
import type { Project } from "../project/project.ts";
import { type CheckDetails, runChecks } from "../project/run_checks.ts";
import { gatesOfChange, NO_LEDGER, subjectOf } from "../recording/signed/subject.ts";
import { Refusal } from "../runtime/refusal.ts";
import { requireRepository } from "../tree/workspace.ts";
import { stateOf } from "./request_state.ts";

export interface BranchFinding extends Required<Pick<EntryFinding, "severity" | "message" | "file" | "line">> {
  readonly id: string | null;
  readonly blocks: boolean;
}

export interface BranchStatus {
  readonly request: string | null;
  readonly target: string;
  /** Neither a review nor the caller has named the target. */
  readonly target_is_guessed: boolean;
  readonly head: string;
  readonly state: "passed" | "waiting" | "blocked";
  readonly findings: readonly BranchFinding[];
  /** The other errors of `check`, such as a review that is owed. */
  readonly errors: readonly { readonly code: string; readonly message: string }[];
}

/** The last round of the branch's request. An amended branch is known by what was last pushed of it. */
async function lastRoundOf(project: Project, repository: Repository, main: string, number: string | undefined) {
  const ledger = await openLedger(repository, project.cache);
  if (!ledger.exists) throw new Refusal(FETCH_THE_LEDGER);
  const branch = number === undefined ? await branchMeantBy(repository, "HEAD") : null;
  const tips = number === undefined ? [...branch ? await commitsOfBranch(repository, branch) : [], "HEAD"] : [];
  const commits = (await Promise.all(tips.map((tip) => commitsIn(repository, [tip, `^${main}`])))).flat();
  if (number === undefined && commits.length === 0) return undefined;
  const rounds = (await ledger.saying(textsOfRounds(number, new Set(commits))))
    .filter(({ entry }) => entry.request !== null && !entry.landed).sort(byTime).map(({ entry }) => entry);
  if (number !== undefined) return rounds.findLast(({ request }) => request === number);
  return commits.map((commit) => rounds.findLast(({ head }) => head === commit)).find((round) => round !== undefined);
}

/** A backport whose pass carried over has no round to name its target. */
async function nearestKept(repository: Repository, main: NamedBranch, head: string): Promise<string> {
  let nearest = { name: main.name, ahead: Infinity };
  for (const { name, tip } of [main, ...await keptBranches(repository, main)]) {
    const ahead = (await commitsIn(repository, [head, `^${tip}`])).length;
    const isNearer = ahead < nearest.ahead ||
      (ahead === nearest.ahead && await isAncestor(repository, tip, head) &&
        !await isAncestor(repository, main.tip, head));
    if (isNearer) nearest = { name, ahead };
  }
  return nearest.name;
}

interface Asked {
  readonly request?: string;
  readonly target?: string;
  readonly root?: string;
}

async function requestOfBranch(project: Project, asked: Asked) {
  const repository = requireRepository(project, "ci status");
  await project.catchUp();
  const head = await requireCommit(repository, "HEAD");
  const main = await branchNamed(repository, await defaultBranchName(repository) ?? "");
  if (!main) throw new Refusal(`the default branch is not in this clone; ${FETCH_THE_BRANCHES}`);
  const round = await lastRoundOf(project, repository, main.tip, asked.request);
  const name = asked.target
    ? await branchMeantBy(repository, asked.target) ?? asked.target
    : round?.target ?? await nearestKept(repository, main, head);
  // A stacked request's target is deleted once it has landed.
  const target = await branchNamed(repository, name) ?? (asked.target ? null : main);
  if (!target) throw new Refusal(`--target names no branch of this clone: '${name}'; fetch it, or check its spelling`);
  if (await isAncestor(repository, head, target.tip)) {
    throw new Refusal(`${target.name} has every commit of HEAD; switch to the request's branch`);
  }
  const request = asked.request ?? round?.request ?? null;
  const choice = {
    range: `${target.tip}..${head}`,
    // With no number, the approvals of any request would count.
    request: { id: request ?? "unknown", title: null, author: round?.author ?? undefined },
    target: target.name,
    root: asked.root,
  };
  return { head, round, request, target, choice };
}

/**
 * What blocks the branch that is checked out. A plain check reads only the commits that are not pushed, and would miss
 * it. Once there is a commit that the reviewer has not seen, there is nothing to do but push.
 */
export async function standingBlocks(project: Project, plain: CheckDetails): Promise<Finding[]> {
  if (!keepsVerdictsInLedger(plain.scope.tip.config) || !project.repository) return [];
  try {
    const { head, round, choice } = await requestOfBranch(project, {});
    if (round?.head !== head) return [];
    const { findings } = await runChecks(project, { ...choice, rev: head, only: ["verdicts"] });
    return findings.filter(({ code, level }) => code === "verdict_blocked" && level === "error");
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}

export async function withStandingBlocks(project: Project, plain: CheckDetails): Promise<CheckDetails> {
  const isKnown = plain.findings.some(({ code }) => code === "verdict_blocked");
  const blocks = isKnown ? [] : await standingBlocks(project, plain);
  return blocks.length === 0 ? plain : { ...plain, ok: false, findings: [...blocks, ...plain.findings] };
}

export async function branchStatus(project: Project, asked: Asked): Promise<BranchStatus> {
  const { head, round, request, target, choice } = await requestOfBranch(project, asked);
  const subject = await subjectOf(project, choice);
  if (!subject) throw new Refusal(NO_LEDGER);
  const result = await runChecks(project, { ...choice, rev: head });
  const { outcome, blocking, remarks, gates } = stateOf(result, await gatesOfChange(subject));
  // Under version 1 a new push clears the block, and its reviewer is still asked about those findings.
  const earlier = outcome === "waiting" ? gates.flatMap(({ standing }) => standing) : [];
  const shown = (blocks: boolean) => ({ id, severity, message, file, line }: EntryFinding): BranchFinding => (
    { id: id ?? null, severity, message, file: file ?? null, line: line ?? null, blocks }
  );
  return {
    request,
    target: target.name,
    target_is_guessed: !asked.target && round?.target !== target.name,
    head,
    state: outcome,
    findings: [...blocking.map(shown(true)), ...[...earlier, ...remarks].map(shown(false))],
    errors: result.findings.filter(({ level, code }) =>
      level === "error" && (code !== "verdict_blocked" || blocking.length === 0)
    )
      .map(({ code, sentence }) => ({ code, message: sentence })),
  };
}
