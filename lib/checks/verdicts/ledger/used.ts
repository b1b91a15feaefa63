// An entry covers one landing in a history, so that what was reverted does not come back on its old review.

import { commitsOf, landedSpans } from "../../../git/history/spans.ts";
import { Repository } from "../../../git/repository.ts";
import { bucketOfFile } from "../../../ledger/bucket.ts";
import { memoized } from "../../../runtime/memoized.ts";
import { cutTo, exactOf, type Lookup, patchOf } from "./cover.ts";
import { runsEndingAt } from "./runs.ts";

/** Whether an entry's change landed on the first-parent line of `tip`, at any time since the entry's base. */
export function landedBefore(repository: Repository, tip: string | null): Lookup["isUsed"] {
  const spansSince = memoized(async (base: string | null) => {
    if (tip === null || base === tip) return [];
    const known = base && await repository.commitOf(base);
    const commits = await commitsOf(repository, ["--first-parent", tip, ...known ? [`^${known}`] : []]);
    return landedSpans(repository, commits.reverse());
  });
  return async ({ file, entry }, gate) => {
    const spans = (await spansSince(entry.base)).map((span) => cutTo(gate, span));
    const bucket = bucketOfFile(file);
    for (const [end, { files }] of spans.entries()) {
      for (const run of files.length > 0 ? runsEndingAt(gate.name, spans, end) : []) {
        if (run.bucket !== bucket) continue;
        const span = run.span();
        if (exactOf(gate, span) === entry.exact || await patchOf(repository, gate, span) === entry.patch) return true;
      }
    }
    return false;
  };
}
