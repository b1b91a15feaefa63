// The verdicts check on a message file, against the index.

import { keepsVerdictsInLedger } from "../../config/config.ts";
import { touches, within } from "../../git/change.ts";
import { committingIn } from "../../git/next_commit/committing.ts";
import { type Upcoming, upcomingCommit } from "../../git/next_commit/upcoming.ts";
import type { Repository } from "../../git/repository.ts";
import { memoized } from "../../runtime/memoized.ts";
import { Refusal } from "../../runtime/refusal.ts";
import type { MessageFile, Scope } from "../check.ts";
import { type Demands, demandsOf } from "./demands.ts";
import { loadDiary } from "./lazy.ts";
import { awaitsAutosquash, rewordsAnother, titleOf } from "./message/message.ts";
import { cleanedFile, messageBytes, saysNothing } from "./message/message_file.ts";
import { rebasedNote, type VerdictsOutcome } from "./outcome.ts";
import { pendingGates } from "./pending_gates.ts";
import { type Candidate, coauthorFindings, judge } from "./rules/trailer_rules.ts";
import { blobsOf, fitOf } from "./token/fit.ts";

type Questions = Pick<Candidate, "owes" | "fit" | "differences" | "amends">;

/** Where the hook cannot tell an amend from a new commit, a token may fit either. */
function ofIndex(repository: Repository, { pending: { change }, amends, other }: Upcoming): Questions {
  const scopes = async (paths: readonly string[] | null) =>
    [change, await other()].flatMap((found) => found ? [within(found, paths ?? [])] : []);
  const read = blobsOf(repository);
  return {
    amends: amends ?? change.files.length === 0,
    async owes(paths) {
      const mayReword = change.files.length === 0 && Boolean((await other())?.merged.length);
      return touches((mayReword && await other()) || change, paths);
    },
    fit: async (gate, verdict, paths) =>
      await fitOf(gate, verdict, [within(change, paths ?? [])], read) ??
        await fitOf(gate, verdict, [...await scopes(paths), ...await scopes([])], read),
    differences: async (_gate, verdict, paths) =>
      (await loadDiary()).diaryDifferences(repository)(verdict, await scopes(paths)),
  };
}

/** Outside a repository the change is unknown: every gate is owed, and no token can be held against it. */
function ofNothing(demands: Demands, notes: Set<string>): Questions {
  return {
    owes: () => true,
    differences: () => Promise.resolve(null),
    fit() {
      if (demands.tokens === "bound" || demands.signers) {
        throw new Refusal(
          "a bound token can be verified only against a repository's index; run this at the top of one",
        );
      }
      notes.add("outside a repository the change is unknown, so tokens were not held against it");
      return Promise.resolve("unknown");
    },
  };
}

export async function judgeMessage({ workspace, policies, gates }: Scope, file: MessageFile): Promise<VerdictsOutcome> {
  const policy = policies.forCommits;
  const inLedger = keepsVerdictsInLedger(policy.config);
  const { repository } = workspace;
  const own = await demandsOf(policy, gates);
  const raw = messageBytes(file.name, file.bytes);
  const gatesOn = memoized((parent: string | null) => pendingGates(repository, own.gates, parent));
  const [how, upcoming] = await Promise.all([
    committingIn(workspace.shell, repository),
    repository && !inLedger ? upcomingCommit(repository) : null,
    // Most commits are made on HEAD.
    inLedger ? null : gatesOn(repository?.head ?? null),
  ]);
  const parent = upcoming?.pending.parents[0] ?? null;
  const demands = inLedger ? own : { ...own, gates: await gatesOn(parent) };
  const notes = new Set<string>();
  const questions = repository && upcoming ? ofIndex(repository, upcoming) : ofNothing(demands, notes);
  const message = cleanedFile(file.name, raw, how);
  const [title, time] = [titleOf(message), Math.floor(Date.now() / 1000)];
  const isAborted = how.needsMessage === true && saysNothing(message, how);
  if (isAborted) notes.add("the message says nothing, so git will abort the commit");
  const waits = awaitsAutosquash(message);
  if (waits && demands.gates.length > 0) {
    notes.add(`a ${title.split(" ")[0]} commit needs no verdict yet; the commit it is folded into will`);
  }
  const candidate = { ...questions, ...waits && { owes: () => false }, message, time, place: { file: file.name } };
  const judgement = inLedger || isAborted || rewordsAnother(message)
    ? { gates: [], findings: coauthorFindings(candidate, demands) }
    : await judge(candidate, demands);
  const commits = [{ id: null, time, author: "", title, history: false, gates: judgement.gates }];
  const active = demands.gates.length > 0 || judgement.gates.length > 0;
  return {
    commits,
    findings: judgement.findings,
    notes: [...notes, ...rebasedNote(commits)],
    active,
    judged: [file.name],
  };
}
