// Loops among records that depend on one another.

import { byText } from "../../text/wording.ts";
import { readable, type Records } from "./plan.ts";

interface Node {
  readonly id: string;
  readonly depends_on?: readonly string[] | undefined;
}

type Edges<T> = (node: T) => readonly T[];

/** The groups of nodes that all reach each other (Tarjan's algorithm, without recursion: chains can be long). */
function knotsOf<T extends Node>(nodes: readonly T[], edgesOf: Edges<T>): T[][] {
  const knots: T[][] = [];
  const order = new Map<T, number>();
  const open: T[] = [];
  const enter = (node: T) => {
    const index = order.size;
    order.set(node, index);
    return { index, low: index, depth: open.push(node) - 1, edges: edgesOf(node).values() };
  };
  for (const start of nodes) {
    const path = order.has(start) ? [] : [enter(start)];
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const { value: next } = step.edges.next();
      if (next && !order.has(next)) path.push(enter(next));
      else if (next) step.low = Math.min(step.low, order.get(next) ?? Infinity);
      else {
        path.pop();
        const parent = path.at(-1);
        if (parent) parent.low = Math.min(parent.low, step.low);
        if (step.low < step.index) continue;
        const knot = open.splice(step.depth);
        for (const node of knot) order.set(node, Infinity);
        if (knot.length > 1) knots.push(knot);
      }
    }
  }
  return knots;
}

/** The shortest loop through a node, within its knot. */
function loopThrough<T extends Node>(start: T, knot: ReadonlySet<T>, edgesOf: Edges<T>): string[] {
  const reachedFrom = new Map<T, T>();
  const queue = [start];
  for (const node of queue) {
    for (const next of edgesOf(node)) {
      if (!knot.has(next) || reachedFrom.has(next)) continue;
      reachedFrom.set(next, node);
      queue.push(next);
    }
  }
  const loop = [start.id];
  for (let node = reachedFrom.get(start); node && node !== start; node = reachedFrom.get(node)) {
    loop.push(node.id);
  }
  return [...loop, start.id].reverse();
}

/** For each knot: its first record, the dependency that leads into its loop, and that loop in words. */
export function loopsIn<T extends Node>(records: Records<T>): { start: T; index: number; shown: string }[] {
  const edgesOf: Edges<T> = (node) =>
    node.depends_on?.toSorted(byText).flatMap((id) => (id === node.id ? null : records.get(id)) ?? []) ?? [];
  return knotsOf(readable(records), edgesOf).map((knot) => {
    const start = knot.reduce((least, node) => node.id < least.id ? node : least);
    const loop = loopThrough(start, new Set(knot), edgesOf);
    const shown = loop.length > 20 ? [...loop.slice(0, 10), `(${loop.length - 15} more)`, ...loop.slice(-5)] : loop;
    return { start, index: start.depends_on?.indexOf(loop[1] ?? "") ?? 0, shown: shown.join(" -> ") };
  });
}
