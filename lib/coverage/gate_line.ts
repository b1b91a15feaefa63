// One gate along one line.

import { memoized } from "../runtime/memoized.ts";
import type { Context, JudgedLanding, JudgedLine, JudgedSpan, Position } from "./context.ts";
import type { Cover } from "./cover.ts";
import type { ChangedFile, GateTerms } from "./facts.ts";
import { filesFor } from "./gates.ts";
import { lineOf } from "./history.ts";

/** By commit. A landing shares its cover with the commits that it brings, unless those have their own. */
export type Covers = Map<string, Cover>;

/** Some landings in a row, by their indexes, with what the entries say about them together. */
export interface Stretch {
  readonly from: number;
  readonly end: number;
  readonly cover: Cover;
}

export const indexesFrom = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, offset) => first + offset);

export class GateLine {
  constructor(readonly context: Context, readonly line: JudgedLine, readonly gate: GateTerms) {}

  at(index: number): JudgedLanding {
    const landing = this.line.landings[index];
    if (!landing) throw new Error(`no landing has the index ${index}`);
    return landing;
  }

  readonly filesAt: (index: number) => readonly ChangedFile[] = memoized((index) =>
    filesFor(this.gate, this.at(index).commit.files)
  );

  spanOf(from: number, end: number, files: readonly ChangedFile[]): JudgedSpan {
    const { commit, terms } = this.at(from);
    const start = { line: this.line, index: from };
    return { gate: this.gate, base: commit.parents[0] ?? null, head: this.at(end).commit.id, files, terms, start };
  }

  shared(index: number, cover: Cover): Covers {
    const { commit, brought } = this.at(index);
    return new Map([commit, ...brought].map(({ id }) => [id, cover]));
  }

  /** The line of `tip`, as far as these landings bring it. It is judged as the first of them is. */
  side(from: number, end: number, tip: string): GateLine {
    const brought = new Set(indexesFrom(from, end).flatMap((index) => this.at(index).brought.map(({ id }) => id)));
    return new GateLine(this.context, sideOf(this.context, { line: this.line, index: from }, tip, brought), this.gate);
  }
}

/** The line of `tip`, as far as it is among these commits. It is judged as the landing at `outer` is. */
export function sideOf(context: Context, outer: Position, tip: string, among: ReadonlySet<string>): JudgedLine {
  const terms = outer.line.landings[outer.index]?.terms;
  if (!terms) throw new Error("a side has no landing");
  const landings = lineOf(context.facts.commits, tip, (id) => among.has(id)).map((landing) => {
    const branches = [...terms.branches, ...context.othersWith(landing.commit.id)];
    return { ...landing, terms: { ...terms, branches } };
  });
  return { landings, outer };
}
