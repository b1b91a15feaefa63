// Rule 14: the pieces of a line. Each is worked out once, and only when it is asked for.

import { LIMITS } from "../runtime/limits.ts";
import { memoized } from "../runtime/memoized.ts";
import { type Cover, coverOf, isCovered } from "./cover.ts";
import { takesBackOthers } from "./detours.ts";
import { type Covers, GateLine, indexesFrom } from "./gate_line.ts";
import { owes, POLICY_APPROVAL } from "./gates.ts";
import { type JudgedRun, type JudgeSide, runsFrom } from "./runs.ts";

export const isGreen = (covers: Covers): boolean => [...covers.values()].every(isCovered);

export class Pieces {
  readonly #scans = new Map<
    number,
    { readonly found: (JudgedRun | number)[]; readonly rest: Iterator<JudgedRun | number> }
  >();

  constructor(readonly line: GateLine, private readonly judgeSide: JudgeSide) {}

  /** Rules 14.1 and 14.2. Null for a landing that owes nothing. */
  readonly own: (index: number) => Cover | null = memoized((index) => {
    const { line, line: { context, gate } } = this;
    if (!owes(context, line.at(index), gate)) return null;
    const { id, parents, mentionsVerdict } = line.at(index).commit;
    const mayHaveTrailers = mentionsVerdict && parents.length < 2 && gate !== POLICY_APPROVAL;
    const trailers = mayHaveTrailers ? context.ask.trailers(id, gate) : [];
    return coverOf(context, line.spanOf(index, index, line.filesAt(index)), trailers);
  });

  /** A landing by itself: those rules, and 14.3. */
  readonly alone: (index: number) => Covers = memoized((index) => {
    const { line, line: { context, gate } } = this;
    const own = this.own(index);
    if (!own) return new Map();
    const { id, parents } = line.at(index).commit;
    const sides = own.state === "missing"
      ? parents.slice(1).map((tip) => this.judgeSide(line.side(index, index, tip)))
      : [];
    const isBySides = sides.length > 0 && !sides.includes(null) && context.ask.isClean(id, gate);
    return isBySides ? new Map(sides.flatMap((side) => [...side ?? []])) : line.shared(index, own);
  });

  /** As `runsFrom` gives them. */
  *scan(from: number): Generator<JudgedRun | number> {
    const scan = this.#scans.get(from) ?? { found: [], rest: runsFrom(this.line, from, this.judgeSide) };
    this.#scans.set(from, scan);
    for (let index = 0;; index++) {
      const next = scan.found[index] ?? scan.rest.next().value;
      if (next === undefined) return;
      yield scan.found[index] = next;
    }
  }

  readonly runs: (from: number) => readonly JudgedRun[] = memoized((from) =>
    [...this.scan(from)].filter((run) => typeof run !== "number")
  );

  /** Those that hold any of these landings. */
  runsOver(from: number, end: number): JudgedRun[] {
    const starts = indexesFrom(Math.max(0, from + 1 - LIMITS.runCommits), end);
    return starts.flatMap((start) => this.runs(start)).filter((run) => run.end >= from);
  }

  /** Rule 14.6: what covers or blocks these landings, apart from detours. */
  workIn(from: number, end: number): Cover[] {
    const runs = this.runsOver(from, end).filter((run) =>
      !run.isDetour && run.end <= end && (run.from >= from || isCovered(run.cover))
    );
    return [
      ...indexesFrom(from, end).flatMap((index) => [...this.alone(index).values()]),
      ...runs.map(({ cover }) => cover),
    ];
  }

  readonly isPiece: (run: JudgedRun) => boolean = memoized(({ from, end, cover, isDetour }) =>
    isCovered(cover) && !(isDetour && takesBackOthers(this.line.context, cover, this.workIn(from, end)))
  );
}
