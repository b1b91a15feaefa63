// Rule 14.6: runs that take back some of what they did. That may be another request's reviewed work.

import type { Context, JudgedSpan } from "./context.ts";
import type { Cover } from "./cover.ts";
import { isSameChange } from "./earlier_landing.ts";
import type { SignedEntry } from "./entries.ts";
import { isInTime } from "./findings.ts";
import { GateLine, indexesFrom, type Stretch } from "./gate_line.ts";
import { isOfGate } from "./gates.ts";
import { lineSumOf, modulo, NetChange } from "./net_change.ts";

/** For a covered run that changes something. */
export function isDetour(line: GateLine, { from, end, cover: { span, entries } }: Stretch): boolean {
  const { context, gate } = line;
  if (entries.some(({ entry }) => entry.base === span.base && entry.head === span.head)) return false;
  const steps = indexesFrom(from, end).map(line.filesAt).filter((files) => files.length > 0);
  const touched = steps.flat().map(({ path }) => path);
  if (new Set(touched).size > span.files.length) return true;
  if (touched.length === span.files.length) return false;

  /** By the line sum of the steps before it: the index of each step. */
  const starts = new Map<number, number[]>();
  const whole = lineSumOf(span.files, context.ask);
  let sum = 0;
  for (const [last, files] of steps.entries()) {
    starts.set(sum, [...starts.get(sum) ?? [], last]);
    sum = modulo(sum + lineSumOf(files, context.ask));
    for (const first of Number.isNaN(sum) ? [] : starts.get(modulo(sum - whole)) ?? []) {
      const part = new NetChange(gate.name);
      for (const step of steps.slice(first, last + 1)) part.addLater(step);
      if (last - first + 1 < steps.length && isSameChange(context, gate.name, part.files, span.files)) return true;
    }
  }
  return false;
}

/** The entries of these covers that count against a detour. */
export function notUndone(context: Context, span: JudgedSpan, covers: readonly Cover[]): SignedEntry[] {
  const { facts, ask } = context;
  const entries = [...new Set(covers.filter(({ state }) => state !== "missing").flatMap(({ entries }) => entries))]
    .filter(({ entry }) => entry.about === undefined)
    .filter(({ entry }) => entry.major === 0 || entry.target !== undefined);
  if (entries.length === 0 || !facts.buckets.has(0)) return entries;
  const ofEmpty = ask.bucket(0).byDigest.get(facts.exactDigest(span.gate.name, [])) ?? [];
  const undoings = ofEmpty.filter((signed) => isOfGate(signed, span.gate) && isInTime(context, span, signed));
  const named = new Set(undoings.flatMap(({ entry }) => entry.undoes ?? []));
  return entries.filter(({ id }) => !named.has(id));
}

const isOfOneRequest = (one: SignedEntry, other: SignedEntry): boolean =>
  one === other || one.entry.follows === other.file || other.entry.follows === one.file ||
  (one.entry.request !== null && one.entry.request === other.entry.request);

/** `work` is what covers or blocks the detour's landings in any other way. */
export function takesBackOthers(context: Context, { span, entries }: Cover, work: readonly Cover[]): boolean {
  if (work.some(({ state, trailers }) => state !== "missing" && trailers.length > 0)) return true;
  const against = notUndone(context, span, work);
  const own = new Set(entries);
  for (const known of own) for (const signed of against) if (isOfOneRequest(known, signed)) own.add(signed);
  return against.some((signed) => !own.has(signed));
}
