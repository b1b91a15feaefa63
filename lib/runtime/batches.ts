import { setImmediate } from "node:timers";

const BUSY_MS = 5;

/** Runs `work` over the items a few at a time: enough to keep git busy, few enough to bound memory. */
export async function inBatches<T, R>(items: readonly T[], work: (item: T) => Promise<R>, size = 32): Promise<R[]> {
  const results: R[] = [];
  for (let [at, since] = [0, Date.now()]; at < items.length; at += size) {
    results.push(...await Promise.all(items.slice(at, at + size).map(work)));
    if (Date.now() - since < BUSY_MS) continue;
    // Work that never waits would leave the other checks' git processes stuck on full pipes.
    await new Promise((resolve) => setImmediate(resolve));
    since = Date.now();
  }
  return results;
}
