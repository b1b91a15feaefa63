// `run verdicts`: each gate that the staged change touches, in order, up to the first that blocks.

import type { Side } from "../checks/check.ts";
import { findGate, withGates } from "../checks/verdicts/demands.ts";
import { renderTrailer, type Verdict } from "../checks/verdicts/message/grammar.ts";
import {
  attest,
  committedChange,
  lastOfRound,
  latestFitting,
  requireReviewerName,
} from "../checks/verdicts/records/attest.ts";
import { readDiary } from "../checks/verdicts/records/diary.ts";
import { countsOf } from "../checks/verdicts/records/remarks.ts";
import { parseToken } from "../checks/verdicts/token/token.ts";
import { type Config, CONFIG_FILE, FIRST_GATE, type Gate } from "../config/config.ts";
import { configOf } from "../config/policy.ts";
import { touches, within } from "../git/change.ts";
import { type Pending, requireAmended, stagedChange } from "../git/next_commit/staged.ts";
import { requireCommit } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import { Refusal } from "../runtime/refusal.ts";
import { TOKEN_NAMESPACE } from "../signing/namespaces.ts";
import { sign } from "../signing/sign.ts";
import { commitTree, indexTree } from "../tree/stored_tree.ts";
import type { Tree } from "../tree/tree.ts";
import { requireRepository } from "../tree/workspace.ts";
import { gatesFor } from "./attest.ts";
import { verdictBriefs } from "./brief/brief.ts";
import { rubricOf } from "./brief/rubric.ts";
import { endingOf, reviewChange, roomFor, withCost } from "./change_review.ts";
import { localProposal } from "./proposals.ts";
import { baseAt, identityOf, localReviewer } from "./reviewer_choice.ts";
import { PASSED, rehearsed, reviewing, type Run } from "./run.ts";
import { verdictQuestion } from "./verdict_question.ts";

export interface VerdictsRun {
  readonly gates: readonly string[];
  readonly amend: boolean;
  readonly rev: string | undefined;
  /** The key of `--key`, or else the one that a config names. */
  keyOf(config: Config): string | undefined;
  printTrailer(line: string): void;
}

export async function runVerdicts(
  run: Run,
  { gates: extra, amend, rev, keyOf, printTrailer }: VerdictsRun,
): Promise<number> {
  const { project } = run;
  const config = await configOf(project.onDisk());
  const settings = config.verdicts;
  const key = keyOf(config);
  const repository = requireRepository(project, "run verdicts");
  const declared = withGates(await gatesFor(project, repository, { rev, amend }), extra);
  // Someone who is trying it out has no gate yet.
  const gates = declared.length === 0 && run.flags.agent ? withGates([], [FIRST_GATE]) : declared;
  if (gates.length === 0) throw new Refusal(`no gate is declared; pass --gate NAME, or add one to ${CONFIG_FILE}`);
  const pendingIn = (current: Repository): Promise<Pending> =>
    rev !== undefined ? committedChange(current, rev) : amend ? requireAmended(current) : stagedChange(current);
  const pending = await pendingIn(repository);
  if (pending.change.files.length === 0 && pending.change.merged.length === 0) {
    throw new Refusal("nothing is staged; `git add` the change, or pass --amend to review the last commit");
  }
  const diary = await readDiary(repository);
  const [parent = null] = pending.parents;
  const base = await baseAt(project, parent);
  const commit = rev === undefined ? null : await requireCommit(repository, rev);
  const proposed = commit === null
    ? indexTree(repository, repository.top)
    : commitTree(repository, repository.top, commit);
  const before = parent === null ? null : commitTree(repository, repository.top, parent);
  const rubricSources = [...before ? [before] : [], project.onDisk()];
  const withSettings = (tree: Tree): Side => ({
    tree,
    config: base?.config ?? config,
    cache: project.cache,
    repository,
  });
  const hasPassed = (verdict: Verdict): boolean =>
    verdict.major === 0 && (!(key ?? settings.signers) || Boolean(parseToken(verdict.token)?.signature));

  async function requireUnchanged(gate: Gate): Promise<void> {
    await repository.refresh();
    const now = await pendingIn(repository);
    const seen = ({ parents, change }: Pending): string => JSON.stringify([parents, within(change, gate.paths)]);
    if (seen(now) !== seen(pending)) throw new Refusal("the staged change changed during the review");
  }

  async function review(gate: Gate): Promise<number> {
    const chosen = { ...await localReviewer(run, base, proposed, gate), keyFile: key };
    const rubric = await rubricOf(gate, rubricSources);
    const earlier = await latestFitting(repository, diary, gate, pending.change, settings.rebased);
    if (
      earlier?.rubric === rubric.digest && hasPassed(earlier.verdict) && earlier.asked === identityOf(chosen)
    ) {
      run.progress.end(gate.name, "already passed for this change");
      if (!run.printBrief) printTrailer(renderTrailer(gate.name, earlier.verdict));
      return PASSED;
    }
    const proposal = await localProposal(repository, {
      change: within(pending.change, gate.paths),
      base: parent,
      commit,
      described: amend ? repository.head : commit,
      last: await lastOfRound(repository, diary, gate, pending),
    }, {
      before: before && withSettings(before),
      after: withSettings(proposed),
      conventions: gate.rubric.length > 0 ? null : before,
    });
    const briefsIn = (room: number) => verdictBriefs(repository, gate, rubric, proposal, room);
    const parts = await briefsIn(roomFor(gate, chosen));
    if (rehearsed(run, chosen, parts.briefs.map((brief) => verdictQuestion(gate, brief)))) return PASSED;
    if (settings.signers && key === undefined) {
      throw new Refusal("verdicts.signers is set, so the verdict must be signed; pass --key FILE, or set reviewer.key");
    }
    return reviewing(run, chosen, gate.name, async (reviewer) => {
      // A name or key that cannot be used is found out before the review is paid for.
      const name = requireReviewerName(reviewer.name);
      if (key !== undefined) await sign(TOKEN_NAMESPACE, "", { file: key, env: project.shell.env });
      const expected = { trees: [proposed, ...before ? [before] : []], open: [], needsEarlier: false };
      const asked = { repository, reviewer, gate, keyFile: key, expected, briefsIn };
      const { findings, unread, transcript, usage, forgetParts } = await reviewChange(run, asked, parts);
      await requireUnchanged(gate);
      const verdict = await attest(repository, gate, pending, {
        reviewer: name,
        ...countsOf(findings),
        findings,
        transcript,
        rubric: rubric.digest,
        unread,
        asked: reviewer.identity,
      }, key);
      forgetParts();
      printTrailer(renderTrailer(gate.name, verdict));
      return withCost(endingOf(verdict, findings, unread), usage);
    });
  }

  for (const gate of gates.filter(({ paths }) => touches(pending.change, paths))) {
    const status = await review({
      ...findGate(base?.config.verdicts.gates ?? [], gate.name) ?? gate,
      paths: gate.paths,
    });
    if (status !== PASSED) return status;
  }
  return PASSED;
}
