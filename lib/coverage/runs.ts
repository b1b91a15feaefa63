// Rules 14.4 and 14.5: several landings that are judged together.

import { LIMITS } from "../runtime/limits.ts";
import { coverOf, isCovered, withoutEntries } from "./cover.ts";
import { isDetour } from "./detours.ts";
import { isFor } from "./findings.ts";
import { type Covers, GateLine, indexesFrom, type Stretch } from "./gate_line.ts";
import { hasGate } from "./gates.ts";
import { lineSumOf, NetChange, undone } from "./net_change.ts";

/** Null unless each landing of a side is green. */
export type JudgeSide = (side: GateLine) => Covers | null;

/** False where no entry fits. */
function mayFit({ context: { facts, ask } }: GateLine, net: NetChange): boolean {
  if (net.size === 0 || !facts.buckets.has(net.bucket)) return false;
  const { size, lineSums } = ask.bucket(net.bucket);
  return size > 0 && (lineSums.has(undefined) || lineSums.has(lineSumOf(net.files, ask)));
}

/** Rule 14.5. */
function* fromOldTip(
  line: GateLine,
  from: number,
  merge: number,
  oldTip: string,
  judgeSide: JudgeSide,
): Generator<Stretch> {
  const { context, gate } = line;
  const { id, parents: [fork] } = line.at(from).commit;
  if (context.holds(oldTip, id) || (from > 0 && !context.holds(oldTip, line.at(from - 1).commit.id))) return;
  const side = line.side(from, merge, oldTip);
  const { landings } = side.line;
  if (landings[0]?.commit.parents[0] !== fork) return;

  // From the old tip back to the fork, and then along the line.
  const net = new NetChange(gate.name);
  for (const index of landings.keys()) net.addEarlier(side.filesAt(index).map(undone));
  for (const end of indexesFrom(from, lastEnd(line, from))) {
    net.addLater(line.filesAt(end));
    if (end < merge || !mayFit(line, net)) continue;
    const start = { line: side.line, index: landings.length };
    const cover = coverOf(context, { ...line.spanOf(from, end, net.files), base: oldTip, start });
    // Only an entry shows that this parent was the branch's tip.
    const wasTip = cover.entries.some((signed) =>
      signed.entry.base === oldTip && signed.entry.target !== undefined &&
      cover.span.terms.branches.some((branch) => isFor(signed, branch))
    );
    if (wasTip && isCovered(cover) && judgeSide(side)) yield { from, end, cover };
  }
}

const lastEnd = ({ line }: GateLine, from: number): number =>
  Math.min(from + LIMITS.runCommits, line.landings.length) - 1;

export interface JudgedRun extends Stretch {
  /** Rule 14.6 has yet to allow it. */
  readonly isDetour: boolean;
}

/**
 * The runs that start here, and are empty or have an entry that fits. Between them it gives the index of each landing at
 * which an answer was lacking.
 */
export function* runsFrom(line: GateLine, from: number, judgeSide: JudgeSide): Generator<JudgedRun | number> {
  const { context, gate } = line;
  if (!hasGate(context, line.at(from).terms, gate)) return;
  const net = new NetChange(gate.name);
  const canStart = line.filesAt(from).length > 0;
  for (let end = from; end <= lastEnd(line, from); end++) {
    const [files, lacked] = [line.filesAt(end), context.ask.lacked];
    if (canStart) net.addLater(files);
    if (canStart && end > from && files.length > 0 && (net.size === 0 || mayFit(line, net))) {
      const span = line.spanOf(from, end, net.files);
      const cover = net.size === 0 ? withoutEntries(span, "empty") : coverOf(context, span);
      const piece = { from, end, cover };
      const isRelevant = net.size === 0 || cover.entries.length > 0 || cover.silent.size > 0;
      if (isRelevant) yield { ...piece, isDetour: net.size === 0 || (isCovered(cover) && isDetour(line, piece)) };
    }
    for (const parent of line.at(end).commit.parents.slice(1)) {
      for (const piece of fromOldTip(line, from, end, parent, judgeSide)) yield { ...piece, isDetour: false };
    }
    if (context.ask.lacked > lacked) yield end;
  }
}
