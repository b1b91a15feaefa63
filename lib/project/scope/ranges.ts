// The commits that the flags name.

import type { Focus, RangeScope, RequestFacts } from "../../checks/check.ts";
import { policyLog } from "../../config/policy_log.ts";
import { timelineOf } from "../../config/timeline.ts";
import { isAncestor, mergeBases } from "../../git/history/ancestry.ts";
import { commitLog } from "../../git/history/commit_log.ts";
import { type Range, resolveRange, revisionsOf } from "../../git/history/range.ts";
import { branchMeantBy, commitsOfBranch } from "../../git/refs.ts";
import { Repository } from "../../git/repository.ts";
import { branchNamed } from "../../ledger/branches.ts";
import { once } from "../../runtime/memoized.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { loadCiRange } from "../lazy.ts";
import { HeadIsGone } from "./head_is_gone.ts";
import { branchOfRange, defaultNameOf, looksLikeRequest } from "./landed.ts";
import type { CheckOptions } from "./options.ts";

export interface NamedRange {
  readonly range: Range;
  /** Null when a CI run says that it is none, and undefined when nothing says. */
  readonly request?: RequestFacts | null;
  /** The branch that a CI run says it is about. */
  readonly branch?: string;
}

/** A range as `--range` takes it, `auto` included. */
export async function namedRange(
  repository: Repository,
  written: string,
  named: CheckOptions["request"],
  notes: string[],
): Promise<NamedRange> {
  const { ciRange, isRequest } = await loadCiRange();
  const { env } = repository.shell;
  const found = written === "auto" ? await ciRange(repository, env) : null;
  if (found) notes.push(found.note);
  const [, target, head] = /^(\S+)\.\.([0-9a-f]{40,64})$/.exec(written) ?? [];
  const given = typeof named === "string" ? { title: null, ...found?.request, id: named } : named;
  if (given && target && head && !await repository.commitOf(head)) {
    const lost = { base: target, request: given, branch: undefined };
    throw new HeadIsGone(`the request's head ${head} is not in this clone; fetch it`, lost);
  }
  const range = await resolveRange(repository, found?.range ?? written);
  const [tip, another] = range.tips;
  if (given && (range.base === null || another)) {
    throw new Refusal("--request needs a range such as TARGET..HEAD");
  }
  const request = given === undefined ? found?.request : given;
  if ((request || isRequest(env)) && range.base && tip && !another && await isAncestor(repository, tip, range.base)) {
    throw new Refusal(
      `${range.text} is empty, though this run is for a request: its tip is not the request's head, or its base is ` +
        "not the target; pass --range auto with the target branch fetched, unless the request has already landed",
    );
  }
  return { range, request: found ? request ?? null : request, branch: found?.branch };
}

export function rangeScope(
  repository: Repository,
  { range, request, branch }: NamedRange,
  { target, root, signal }: Pick<CheckOptions, "target" | "root" | "signal">,
  focus?: Pick<Focus, "paths">,
): RangeScope {
  const log = commitLog(
    repository,
    range,
    signal,
    focus && (() => policyLog(repository, revisionsOf(range), focus.paths)),
  );
  const mainName = once(() => defaultNameOf(repository));
  const defaultBranch = once(async () => {
    const name = await mainName();
    return name === null ? null : await branchNamed(repository, name);
  });
  const isRequest = once(async () => {
    if (request !== undefined) return request !== null;
    const name = await mainName();
    return looksLikeRequest(repository, range, name === null ? [] : await commitsOfBranch(repository, name));
  });
  return {
    repository,
    range,
    log,
    timeline: once(async () => timelineOf(repository, range, await log.read())),
    isRequest,
    request: request ?? null,
    defaultBranch,
    branch: once(async () =>
      target !== undefined
        ? await branchMeantBy(repository, target) ?? target
        : branch ?? branchOfRange(repository, range, await isRequest(), await defaultBranch())
    ),
    root: root ?? (repository.shell.env.get("COUNTERSIGN_ROOT") || undefined),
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
