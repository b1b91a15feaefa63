// `verdicts.since`: the last commit of the history that owes nothing.

import { changersOf } from "../git/history/ancestry.ts";
import { commitOfRef } from "../git/refs.ts";
import { Repository } from "../git/repository.ts";
import { Refusal } from "../runtime/refusal.ts";
import { CONFIG_FILE } from "./config.ts";
import { pastPolicy } from "./past_policy.ts";

export interface Since {
  readonly commit: string;
  /** A tag can be moved, and an id cannot. */
  readonly isTag: boolean;
}

/** A branch or HEAD moves with every commit, so neither is taken. */
export async function findSince(repository: Repository, since: string): Promise<Since | null> {
  const byId = await repository.commitWithId(since);
  const commit = byId ?? await commitOfRef(repository, `refs/tags/${since}`);
  return commit === null ? null : { commit, isTag: byId === null };
}

export const unknownSince = (since: string): Refusal =>
  new Refusal(
    `verdicts.since is '${since}', which is no commit id or tag here; fetch it, or name the last commit of history`,
  );

/** The commit since which a tip's config has had this value; null when it does not have it. */
export async function sinceWasSetAt(repository: Repository, tip: string, since: string): Promise<string | null> {
  let setter: string | null = null;
  for (const commit of await changersOf(repository, tip, [CONFIG_FILE])) {
    if ((await pastPolicy(repository, commit)).config.verdicts.since !== since) break;
    setter = commit;
  }
  return setter;
}
