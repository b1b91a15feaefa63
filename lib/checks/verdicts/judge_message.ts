// The verdicts check on a message file, against the index.

import { keepsVerdictsInLedger } from "../../config/config.ts";
import { touches, within } from "../../git/change.ts";
import type { Repository } from "../../git/repository.ts";
import { commentSetting } from "../../git/settings.ts";
import { amendedChange, stagedChange } from "../../git/staged.ts";
import { once } from "../../runtime/memoized.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { fromByteString } from "../../text/encoding.ts";
import type { MessageFile, Scope } from "../check.ts";
import { type Demands, demandsOf } from "./demands.ts";
import { titleOf } from "./message/message.ts";
import { cleanedFile, messageBytes } from "./message/message_file.ts";
import { rebasedNote, type VerdictsOutcome } from "./outcome.ts";
import { pendingGates } from "./pending_gates.ts";
import { diaryDifferences } from "./records/diary.ts";
import { type Candidate, coauthorFindings, judge } from "./rules/trailer_rules.ts";
import { blobsOf, fitOf } from "./token/fit.ts";

type Questions = Pick<Candidate, "owes" | "fit" | "differences" | "rewords">;

/** A hook cannot tell an amend from a new commit, so a token may fit either. */
function ofIndex(repository: Repository): Questions {
  const staged = once(() => stagedChange(repository));
  const amended = once(() => amendedChange(repository));
  const scopes = async (pending: typeof amended, paths: readonly string[] | null) =>
    [await pending()].flatMap((found) => found ? [within(found.change, paths ?? [])] : []);
  return {
    rewords: async () => repository.head !== null && (await staged()).change.files.length === 0,
    owes: async (paths) => touches((await staged()).change, paths),
    fit: async (gate, verdict, paths) =>
      await fitOf(gate, verdict, await scopes(staged, paths), blobsOf(repository)) ??
        await fitOf(gate, verdict, await scopes(amended, paths), blobsOf(repository)) ??
        await fitOf(gate, verdict, [...await scopes(staged, []), ...await scopes(amended, [])], blobsOf(repository)),
    async differences(_gate, verdict, paths) {
      return diaryDifferences(repository)(verdict, [...await scopes(staged, paths), ...await scopes(amended, paths)]);
    },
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

export async function judgeMessage({ workspace, policy, gates }: Scope, file: MessageFile): Promise<VerdictsOutcome> {
  const inLedger = keepsVerdictsInLedger(policy.config);
  const own = await demandsOf(policy, gates);
  const demands = inLedger ? own : { ...own, gates: await pendingGates(workspace.repository, own.gates) };
  const notes = new Set<string>();
  const questions = workspace.repository ? ofIndex(workspace.repository) : ofNothing(demands, notes);
  // Git lists the staged change meanwhile. If that fails, it fails again for the gate that needs it.
  const listing = Promise.allSettled(demands.gates.slice(0, 1).map(({ paths }) => questions.owes(paths)));
  const [comment] = await Promise.all([commentSetting(workspace.root), listing]);
  const message = cleanedFile(file.name, fromByteString(messageBytes(file.name, file.bytes)), comment);
  const [title, time] = [titleOf(message), Math.floor(Date.now() / 1000)];
  // It is meant to vanish in a rebase. If it does not, the range check refuses it.
  const fixup = title.startsWith("fixup! ");
  if (fixup && demands.gates.length > 0) {
    notes.add("a fixup! commit needs no verdict yet; the commit it is folded into will");
  }
  const candidate = { ...questions, ...fixup && { owes: () => false }, message, time, place: { file: file.name } };
  const judgement = inLedger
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
