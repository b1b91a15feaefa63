// Lines, landings, and which commit holds which.

import { memoized } from "../runtime/memoized.ts";
import type { CommitFacts } from "./facts.ts";

type Commits = ReadonlyMap<string, CommitFacts>;

export interface LandedCommit {
  readonly commit: CommitFacts;
  /** The commits that it brings, if it is a merge. */
  readonly brought: readonly CommitFacts[];
}

/** The line of `tip`, oldest first, as far as its commits are among those that `isNew` accepts. */
export function lineOf(commits: Commits, tip: string, isNew: (id: string) => boolean = () => true): LandedCommit[] {
  const newCommit = (id = ""): CommitFacts | undefined => isNew(id) ? commits.get(id) : undefined;
  const line: CommitFacts[] = [];
  for (let commit = newCommit(tip); commit; commit = newCommit(commit.parents[0])) line.push(commit);
  const taken = new Set(line);
  return line.reverse().map((commit) => {
    const brought: CommitFacts[] = [];
    const waiting = commit.parents.slice(1);
    for (const id of waiting) {
      const found = newCommit(id);
      if (!found || taken.has(found)) continue;
      taken.add(found);
      brought.push(found);
      waiting.push(...found.parents);
    }
    return { commit, brought };
  });
}

/** Numbers the commits so that each comes after its parents. */
function inOrder(commits: Commits): Map<string, number> {
  const order = new Map<string, number>();
  const waiting = [...commits.keys()].reverse();
  for (let id; (id = waiting.at(-1)) !== undefined;) {
    const parent = commits.get(id)?.parents.find((parent) => commits.has(parent) && !order.has(parent));
    if (parent !== undefined) waiting.push(parent);
    else {
      if (!order.has(id)) order.set(id, order.size);
      waiting.pop();
    }
  }
  return order;
}

/** Whether `newer` holds `older`. False for a commit that is not among the commits. */
export type Holds = (newer: string | null, older: string) => boolean;

/** It answers at once for a commit on one of these lines, and searches for any other. */
export function ancestryOf(commits: Commits, lines: readonly (readonly LandedCommit[])[]): Holds {
  const order = inOrder(commits);
  const places = new Map(lines.flatMap((line) => line.map(({ commit }, index) => [commit.id, { line, index }])));
  /** For each commit, the index of the newest landing of the line that it holds. */
  const newestHeld = memoized((line: readonly LandedCommit[]) => {
    const held = new Map(line.map(({ commit }, index) => [commit.id, index]));
    for (const id of order.keys()) {
      const parents = commits.get(id)?.parents ?? [];
      if (!held.has(id)) held.set(id, Math.max(-1, ...parents.map((parent) => held.get(parent) ?? -1)));
    }
    return held;
  });
  return (newer, older) => {
    const mayHold = (id: string): boolean => (order.get(id) ?? -1) >= (order.get(older) ?? Infinity);
    if (newer === null || !mayHold(newer)) return false;
    const place = places.get(older);
    if (place) return (newestHeld(place.line).get(newer) ?? -1) >= place.index;
    const found = new Set([newer]);
    for (const id of found) {
      if (id === older) return true;
      for (const parent of commits.get(id)?.parents ?? []) if (mayHold(parent)) found.add(parent);
    }
    return false;
  };
}
