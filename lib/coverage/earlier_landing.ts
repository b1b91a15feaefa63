// Rule 7: whether a change has landed before.

import type { Context, JudgedSpan, Position } from "./context.ts";
import type { ChangedFile } from "./facts.ts";
import { lineSumOf, modulo, NetChange } from "./net_change.ts";

/** How many landings to ask about at once. A change that comes and goes is found long before the line's start. */
const BATCH = 250;

export function isSameChange(
  { facts, ask }: Context,
  gate: string,
  one: readonly ChangedFile[],
  other: readonly ChangedFile[],
): boolean {
  if (one.length !== other.length || lineSumOf(one, ask) !== lineSumOf(other, ask)) return false;
  const [first, second] = [facts.exactDigest(gate, one), facts.exactDigest(gate, other)];
  return first === second || ask.patch(first, gate, one) === ask.patch(second, gate, other);
}

/** Whether it has landed on this line, or on one that it is a side of, at a commit that is not known. */
export function hasLanded(context: Context, span: JudgedSpan, isKnown: (id: string) => boolean): boolean {
  for (let position: Position | null = span.start; position; position = position.line.outer) {
    if (hasLandedBefore(context, span, position, isKnown)) return true;
  }
  return false;
}

function hasLandedBefore(
  context: Context,
  span: JudgedSpan,
  { line, index }: Position,
  isKnown: (id: string) => boolean,
): boolean {
  const { ask } = context;
  const { name } = span.gate;
  const paths = new Set(span.files.map(({ path }) => path));
  const cut = (files: readonly ChangedFile[]): ChangedFile[] => files.filter(({ path }) => paths.has(path));

  const isSame = (files: readonly ChangedFile[]): boolean => isSameChange(context, name, files, span.files);

  /** What each landing did to those files, newest first. */
  const steps: ChangedFile[][] = [];
  /** By the line sum of the steps after it: the index of each step that some landings in a row could end with. */
  const ends = new Map<number, number[]>();
  let sum = 0;
  for (let landing; (landing = line.landings[--index]) && !isKnown(landing.commit.id);) {
    const { commit, brought } = landing;
    const files = cut(commit.files);
    if (files.length === 0) continue;
    ends.set(sum, [...ends.get(sum) ?? [], steps.length]);
    steps.push(files);
    sum = modulo(sum + lineSumOf(files, ask));
    if (Number.isNaN(sum) && steps.length % BATCH === 0) break;
    const wanted = modulo(sum - lineSumOf(span.files, ask));
    for (const end of Number.isNaN(wanted) ? [] : ends.get(wanted) ?? []) {
      const net = new NetChange(name);
      for (const step of steps.slice(end)) net.addEarlier(step);
      if (isSame(net.files)) return true;
    }
    if (brought.some(({ id, parents, files }) => parents.length < 2 && !isKnown(id) && isSame(cut(files)))) return true;
  }
  return false;
}
