// The net changes of runs of commits, as "rebase and merge" lands a request.

import type { FileChange } from "../../../git/change.ts";
import type { Span } from "../../../git/history/spans.ts";
import { type GitPath, textOfPath } from "../../../git/path.ts";
import { withoutPath, withPath } from "../../../ledger/bucket.ts";
import { isBlock } from "../../../ledger/entry.ts";
import type { SignedEntry } from "../../../ledger/ledger.ts";
import { grouped } from "../../../runtime/grouped.ts";
import { LIMITS } from "../../../runtime/limits.ts";

export interface CommitRun {
  /** The index of its first commit. */
  readonly from: number;
  readonly bucket: number;
  readonly isEmpty: boolean;
  /** Valid until the next run is asked for. */
  span(): Span;
}

/** Each run that ends at `end` and starts with a change, shortest first. The spans are cut to the gate's paths. */
export function* runsEndingAt(gate: string, spans: readonly Span[], end: number, earliest = 0): Generator<CommitRun> {
  const head = spans[end]?.head ?? "";
  const net = new Map<GitPath, FileChange>();
  let bucket = 0;
  let changed = 0;
  const differs = (file: FileChange): boolean => file.oldId !== file.newId || file.oldMode !== file.newMode;
  for (let from = end; from >= earliest && end - from < LIMITS.runCommits; from--) {
    const span = spans[from];
    if (!span || (from < end && spans[from + 1]?.base !== span.head)) return;
    for (const file of span.files) {
      const later = net.get(file.path);
      const whole = later ? { ...later, oldMode: file.oldMode, oldId: file.oldId } : file;
      const was = later !== undefined && differs(later);
      net.set(file.path, whole);
      if (was === differs(whole)) continue;
      bucket = was ? withoutPath(bucket, gate, file.path) : withPath(bucket, gate, file.path);
      changed += was ? -1 : 1;
    }
    if (span.files.length === 0) continue;
    yield {
      from,
      bucket,
      isEmpty: changed === 0,
      span: () => ({ base: span.base, head, files: [...net.values()].filter(differs) }),
    };
  }
}

/** How far back a run that ends at `end` can start, and still lie within the paths of one block. */
export function blockReach(entries: readonly SignedEntry[]): (spans: readonly Span[], end: number) => number {
  const pathSets = entries.filter(({ entry }) => isBlock(entry)).map(({ entry }) => new Set(entry.paths));
  const byPath = grouped(pathSets, (paths) => [...paths]);
  return (spans, end) => {
    const [first] = spans[end]?.files ?? [];
    let blocks = first && byPath.get(textOfPath(first.path)) || [];
    for (let from = end; from >= 0 && end - from < LIMITS.runCommits; from--) {
      const paths = spans[from]?.files.map(({ path }) => textOfPath(path)) ?? [];
      blocks = blocks.filter((block) => paths.every((path) => block.has(path)));
      if (blocks.length === 0) return Math.min(from + 1, end);
    }
    return Math.max(0, end - LIMITS.runCommits + 1);
  };
}
