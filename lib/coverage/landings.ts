// Rule 14: which landings of a line are green, for one gate. Pieces are laid end to end, and never overlap.

import { type Cover, isCovered } from "./cover.ts";
import { type Covers, GateLine, indexesFrom, type Stretch } from "./gate_line.ts";
import { lineSumOf } from "./net_change.ts";
import { isGreen, Pieces } from "./pieces.ts";

/** How far pieces reach. Each number is the index of the landing that comes next. */
class Laying {
  /** The run that holds each landing which is not green by itself. */
  readonly given = new Map<number, Cover>();
  readonly #starts = new Set<number>();
  /** Every way of laying pieces has been tried from each landing before this one. */
  #tried = 0;
  /** The farthest landing at which a piece is known to be able to start. */
  reach = 0;

  constructor(private readonly pieces: Pieces) {}

  lay({ from, end, cover }: Stretch): void {
    const isSaidAgain = (index: number): boolean =>
      this.pieces.own(index)?.entries.some((signed) => cover.entries.includes(signed)) ?? false;
    const open = indexesFrom(from, end).filter((index) =>
      !this.given.has(index) && (!isGreen(this.pieces.alone(index)) || isSaidAgain(index))
    );
    const blocked = open.flatMap((index) => this.pieces.own(index) ?? []).filter(({ state }) => state === "blocked");
    const shared = { ...cover, overtaken: blocked.flatMap(({ entries }) => entries) };
    for (const index of open) this.given.set(index, shared);
    this.reach = Math.max(this.reach, end + 1);
  }

  /** Tries every way, from the last landing that no run reaches into: a piece can start there whatever came before. */
  tryAllTo(last: number): void {
    const { pieces } = this;
    const isCrossed = (index: number): boolean =>
      pieces.runsOver(index, index - 1).some(({ cover }) => isCovered(cover));
    let first = last;
    while (first > this.#tried && isCrossed(first)) first--;
    if (first > this.#tried || first === 0) this.#starts.add(first);
    const found: Stretch[] = [];
    let farthest = -1;
    for (const from of indexesFrom(first, last)) {
      const runs = this.#starts.has(from) ? pieces.runs(from).filter(pieces.isPiece) : [];
      for (const run of runs) {
        found.push(run);
        this.#starts.add(run.end + 1);
        farthest = Math.max(farthest, run.end);
      }
      const isRed = from > farthest && !this.given.has(from) && !isGreen(pieces.alone(from));
      if (isRed || (this.#starts.has(from) && isGreen(pieces.alone(from)))) this.#starts.add(from + 1);
    }
    // The shortest says most about a landing.
    for (const run of found.sort((a, b) => (a.end - a.from) - (b.end - b.from))) this.lay(run);
    this.#tried = last + 1;
    if (this.#starts.has(last + 1)) this.reach = Math.max(this.reach, last + 1);
  }
}

/** Has the answers fetched that the shortest pieces need, by guessing that each run which lacks one is a piece. */
function askAhead(pieces: Pieces, wanted: readonly number[]): void {
  let next = 0;
  for (const index of wanted) {
    if (index < next || isGreen(pieces.alone(index))) continue;
    for (const run of pieces.scan(index)) {
      if (typeof run !== "number" && !isCovered(run.cover)) continue;
      next = (typeof run === "number" ? run : run.end) + 1;
      break;
    }
  }
  // Many runs of one file share a bucket. A wrong guess must not cost a round of asking for each.
  const { ask } = pieces.line.context;
  if (!ask.lacksSums) return;
  for (const index of wanted) if (!isGreen(pieces.alone(index))) lineSumOf(pieces.line.filesAt(index), ask);
}

function shortestPiece(pieces: Pieces, from: number): Stretch | null {
  for (const run of pieces.scan(from)) if (typeof run !== "number" && pieces.isPiece(run)) return run;
  return null;
}

/** For a landing that is missing: a run that says more about why. */
function explanation(pieces: Pieces, index: number): Cover | undefined {
  const own = pieces.own(index);
  if (own?.state !== "missing") return undefined;
  const covers = pieces.runsOver(index, index).map(({ cover }) => cover).filter((cover) => !isCovered(cover));
  return covers.findLast(({ state }) => state === "blocked") ?? covers.findLast(({ entries }) => entries.length > 0) ??
    (own.entries.length + own.silent.size === 0 ? covers.at(-1) : undefined);
}

export const piecesOf = (line: GateLine): Pieces =>
  new Pieces(line, (side) => {
    const covers = coverLine(side, [...side.line.landings.keys()]);
    return isGreen(covers) ? covers : null;
  });

/**
 * For each of the wanted landings that owes one, and the commits that it brings: its cover. Each step is taken only once
 * the one before it lacks no answer, so that none is fetched in vain.
 */
export function coverLine(line: GateLine, wanted: readonly number[]): Covers {
  const { ask } = line.context;
  const pieces = piecesOf(line);
  const lacked = ask.lacked;
  const isWaiting = (): boolean => ask.lacked > lacked;
  const owns = wanted.map((index) => [index, pieces.own(index)] as const);
  if (!isWaiting()) wanted.forEach((index) => pieces.alone(index));
  if (!isWaiting()) askAhead(pieces, wanted);
  if (isWaiting()) return new Map(owns.flatMap(([index, own]) => own ? [...line.shared(index, own)] : []));

  const laying = new Laying(pieces);
  for (const index of wanted) {
    if (index < laying.reach) continue;
    const canStart = index === laying.reach;
    if (isGreen(pieces.alone(index))) {
      if (canStart) laying.reach++;
      continue;
    }
    const piece = canStart && shortestPiece(pieces, index);
    if (piece) laying.lay(piece);
    else laying.tryAllTo(index);
  }
  return new Map(wanted.flatMap((index) => {
    const cover = laying.given.get(index) ?? (isGreen(pieces.alone(index)) ? undefined : explanation(pieces, index));
    return [...cover ? line.shared(index, cover) : pieces.alone(index)];
  }));
}
