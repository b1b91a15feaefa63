// Which commits of a range are at or before `since`, and so owe nothing.

import type { Policy } from "../../config/policy.ts";
import { findSince, sinceWasSetAt, unknownSince } from "../../config/since.ts";
import { commitsIn } from "../../git/history/ancestry.ts";
import type { Commit } from "../../git/history/commits.ts";
import { revisionsOf } from "../../git/history/range.ts";
import type { RangeScope, Scope } from "../check.ts";

export interface BeforeSince {
  has(commit: Commit): boolean;
  readonly notes: readonly string[];
}

const NONE: BeforeSince = { has: () => false, notes: [] };

export async function commitsBeforeSince(scope: Scope, { repository, range }: RangeScope): Promise<BeforeSince> {
  const { since } = scope.policies.forCommits.config.verdicts;
  if (since === undefined) return NONE;
  const found = await findSince(repository, since);
  if (found === null) {
    // A shallow clone that holds the whole range cannot hold an ancestor of a commit it lacks.
    const isRepaired = scope.tip.config.verdicts.since !== since;
    if (repository.shallow || isRepaired) return NONE;
    throw unknownSince(since);
  }
  const after = (commit: string): Promise<string[]> => commitsIn(repository, [...revisionsOf(range), `^${commit}`]);
  const later = new Set(await after(found.commit));
  const byCommit = later.size;
  // A tag can be moved, so it reaches no further than the commit whose config first named it.
  const holder = scope.policies.isFirst ? range.tips[0] : range.base ?? range.tips[0];
  const setter = found.isTag && holder ? await sinceWasSetAt(repository, holder, since) : null;
  for (const id of setter ? await after(setter) : []) later.add(id);
  const moved = `the tag ${since} has moved past the config that names it as since; it excuses no later commit`;
  return { has: ({ id }) => !later.has(id), notes: later.size > byCommit ? [moved] : [] };
}

/** Whether a landing itself moved `since` to where it is now. It cannot excuse its own commits that way. */
export function movedSince({ before, after }: { before: Policy; after: Policy }, since: string | undefined): boolean {
  return before.written && after.config.verdicts.since === since && before.config.verdicts.since !== since;
}
