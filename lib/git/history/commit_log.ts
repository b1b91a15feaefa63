// The commits of a range, read once for everything that needs them.

import { once } from "../../runtime/memoized.ts";
import { shortId } from "../../text/wording.ts";
import { mergeBases, trueParents } from "./ancestry.ts";
import { type Commit, readCommits } from "./commits.ts";
import { type Range, revisionsOf } from "./range.ts";
import { FETCH_THE_REST } from "../remedies.ts";
import { Repository } from "../repository.ts";

export interface CommitLog {
  /** Newest first. `early` sees each batch while git lists the next, if this is the call that starts the reading. */
  read(early?: (batch: readonly Commit[]) => Promise<void>): Promise<readonly Commit[]>;
  /** Why the commits found are not the whole range, or null. */
  incompleteness(): Promise<string | null>;
  /** Whether its commits list only some of their files. */
  readonly isThin: boolean;
}

/** `readThin` stands in for reading them whole. */
export function commitLog(
  repository: Repository,
  range: Range,
  signal?: AbortSignal,
  readThin?: () => Promise<Commit[]>,
): CommitLog {
  let reading: Promise<Commit[]> | undefined;

  async function readAll(early?: (batch: readonly Commit[]) => Promise<void>): Promise<Commit[]> {
    const commits: Commit[] = [];
    if (range.tips.length === 0) return commits;
    if (readThin) return readThin();
    for await (const batch of readCommits(repository, revisionsOf(range))) {
      signal?.throwIfAborted();
      for (const commit of batch) commits.push(commit);
      await early?.(batch);
    }
    return commits;
  }

  const read: CommitLog["read"] = (early) => reading ??= readAll(early);

  async function incompleteness(): Promise<string | null> {
    const roots = (await read()).filter(({ parents }) => parents.length === 0);
    for (const { id } of repository.shallow ? roots : []) {
      if ((await trueParents(repository, id)).length === 0) continue;
      return `this shallow clone cuts ${range.text} at ${shortId(id)}; ${FETCH_THE_REST}`;
    }
    if (roots.length === 0 || range.base === null) return null;
    if ((await mergeBases(repository, range.tips[0] ?? "HEAD", [range.base])).length > 0) return null;
    const remedy = repository.shallow ? FETCH_THE_REST : "fetch that branch";
    return `the ends of ${range.text} share no ancestor; name the branch it started from, or ${remedy}`;
  }

  return { read, incompleteness: once(incompleteness), isThin: readThin !== undefined };
}
