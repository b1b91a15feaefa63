// The commits that the flags name.

import type { RangeScope } from "../../checks/check.ts";
import { timelineOf } from "../../config/timeline.ts";
import { isAncestor, mergeBases } from "../../git/history/ancestry.ts";
import { commitLog } from "../../git/history/commit_log.ts";
import { type Range, resolveRange } from "../../git/history/range.ts";
import { Repository } from "../../git/repository.ts";
import { once } from "../../runtime/memoized.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { loadCiRange } from "../lazy.ts";
import { defaultBranchTips, looksLikeRequest } from "./landed.ts";

export interface NamedRange {
  readonly range: Range;
  /** Null when a CI run says that it is none, and undefined when nothing says. */
  readonly request?: { readonly id: string | null; readonly title: string | null } | null;
}

/** A range as `--range` takes it, `auto` included. `id` is that of `--request`. */
export async function namedRange(
  repository: Repository,
  written: string,
  id: string | undefined,
  notes: string[],
): Promise<NamedRange> {
  const { ciRange, isRequest } = await loadCiRange();
  const { env } = repository.shell;
  const found = written === "auto" ? await ciRange(repository, env) : null;
  if (found) notes.push(found.note);
  const range = await resolveRange(repository, found?.range ?? written);
  const [tip, another] = range.tips;
  if (id !== undefined && (range.base === null || another)) {
    throw new Refusal("--request needs a range such as TARGET..HEAD");
  }
  const request = id === undefined ? found?.request : { id, title: found?.request?.title ?? null };
  if ((request || isRequest(env)) && range.base && tip && !another && await isAncestor(repository, tip, range.base)) {
    throw new Refusal(
      `${range.text} is empty, though this run is for a request: its tip is not the request's head, or its base is ` +
        "not the target; pass --range auto with the target branch fetched, unless the request has already landed",
    );
  }
  return { range, request: request ?? (found ? null : undefined) };
}

export function rangeScope(repository: Repository, { range, request }: NamedRange, signal?: AbortSignal): RangeScope {
  const log = commitLog(repository, range, signal);
  const mains = once(() => defaultBranchTips(repository));
  return {
    repository,
    range,
    log,
    timeline: once(async () => timelineOf(repository, range, await log.read())),
    isRequest: once(async () =>
      request === undefined ? looksLikeRequest(repository, range, await mains()) : request !== null
    ),
    request: request ?? null,
    defaultBranch: async () => (await mains())[0] ?? null,
  };
}

/** The commits that the range's tip shares with what it leaves out. */
export async function startsOf({ repository, range, log }: RangeScope): Promise<string[]> {
  const [tip] = range.tips;
  if (!range.explicit || range.base === null || tip === undefined) return [];
  const starts = await mergeBases(repository, tip, range.excluded);
  const incomplete = starts.length === 0 || repository.shallow ? await log.incompleteness() : null;
  if (incomplete) throw new Refusal(incomplete);
  return starts;
}
