// Anchors as a tree by dotted name, with counts at every level.

import type { Status } from "../../source/outline.ts";
import type { ReviewState } from "./rules/review_rules.ts";

type Entries = readonly { readonly status: Status; readonly idle: string | null }[];

export interface Tallied {
  readonly id: string;
  readonly sites: Entries;
  readonly tests: Entries;
  readonly state: ReviewState;
}

/** Anchors with each kind of entry. One that has code and a TODO counts under both. */
export interface SideCounts {
  implemented: number;
  todo: number;
  not_applicable: number;
  missing: number;
}

export interface Tally {
  /** The full dotted name; empty for the root. */
  readonly name: string;
  /** Null for a name that only groups others. */
  state: ReviewState | null;
  anchors: number;
  readonly code: SideCounts;
  readonly tests: SideCounts;
  readonly reviews: Record<ReviewState, number>;
  readonly children: Tally[];
}

const emptyTally = (name: string): Tally => ({
  name,
  state: null,
  anchors: 0,
  code: { implemented: 0, todo: 0, not_applicable: 0, missing: 0 },
  tests: { implemented: 0, todo: 0, not_applicable: 0, missing: 0 },
  reviews: { accepted: 0, stale: 0, edits_requested: 0, unfinished: 0, missing: 0, invalid: 0, unsupported: 0 },
  children: [],
});

function count(side: SideCounts, all: Entries): void {
  const entries = all.filter(({ idle }) => idle === null);
  if (entries.length === 0) side.missing++;
  for (const status of new Set(entries.map(({ status }) => status))) {
    side[status === "ordinary" ? "implemented" : status]++;
  }
}

/** `anchors` are in order of id. */
export function tallyOf(anchors: readonly Tallied[]): Tally {
  const root = emptyTally("");
  const byName = new Map<string, Tally>();
  for (const anchor of anchors) {
    const parts = anchor.id.split(".");
    let node = root;
    for (let depth = 0;; depth++) {
      node.anchors++;
      node.reviews[anchor.state]++;
      count(node.code, anchor.sites);
      count(node.tests, anchor.tests);
      if (depth === parts.length) break;
      const name = parts.slice(0, depth + 1).join(".");
      const child = byName.get(name) ?? emptyTally(name);
      if (!byName.has(name)) node.children.push(child);
      byName.set(name, child);
      node = child;
    }
    node.state = anchor.state;
  }
  return root;
}
