// A commit as something to judge: the questions about its change, answered from git.

import { writtenPolicy } from "../../config/past_policy.ts";
import { type Change, touches, within } from "../../git/change.ts";
import type { ChangeOf, Commit } from "../../git/history/commits.ts";
import type { Repository } from "../../git/repository.ts";
import { memoized, once } from "../../runtime/memoized.ts";
import { findGate } from "./demands.ts";
import { loadDiary } from "./lazy.ts";
import type { Message } from "./message/message.ts";
import type { Candidate } from "./rules/trailer_rules.ts";
import { blobsOf, fitOf } from "./token/fit.ts";

export function candidates(
  repository: Repository,
  changeOf: ChangeOf,
): (commit: Commit, message: Message) => Candidate {
  const read = blobsOf(repository);
  const differences = once(async () => (await loadDiary()).diaryDifferences(repository));
  const gatesAt = memoized(async (commit: string) => {
    const policy = await writtenPolicy(repository, commit);
    return "fault" in policy ? [] : policy.config.verdicts.gates;
  });

  /**
   * A token was issued under the paths its author's config gave the gate, which may not be the ones in force now.
   * It still holds if it covers at least the files that these require.
   */
  async function otherScopes(commit: Commit, change: Change, gate: string, required: Change | null): Promise<Change[]> {
    const configs = await Promise.all([commit.id, ...commit.parents.slice(0, 1)].map(gatesAt));
    const scopes = [...configs.map((gates) => within(change, findGate(gates, gate)?.paths ?? [])), change];
    return scopes.filter((scope) => {
      const covered = new Set(scope.files);
      return required === null ||
        (covered.size > required.files.length && required.files.every((file) => covered.has(file)));
    });
  }

  return (commit, message) => ({
    message,
    place: { commit: commit.id },
    time: commit.time,
    owes: async (paths) => touches(await changeOf(commit), paths),
    async fit(gate, verdict, paths) {
      const change = await changeOf(commit);
      const scope = within(change, paths ?? []);
      return await fitOf(gate, verdict, [scope], read) ??
        await fitOf(gate, verdict, await otherScopes(commit, change, gate, paths && scope), read);
    },
    differences: async (_gate, verdict, paths) =>
      (await differences())(verdict, [within(await changeOf(commit), paths)]),
  });
}
