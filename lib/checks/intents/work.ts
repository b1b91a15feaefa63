// The work that a run judges: commits, or one that is about to be made, and the issues that they name.

import { type Config, DEFAULT_PLAN_DIR } from "../../config/config.ts";
import type { FileChange } from "../../git/change.ts";
import { messagesWith } from "../../git/files/grep.ts";
import type { Commit } from "../../git/history/commits.ts";
import { landedSpans, requestSpan } from "../../git/history/spans.ts";
import { upcomingCommit } from "../../git/next_commit/upcoming.ts";
import { pathspecMatcher } from "../../git/pathspec.ts";
import { grouped } from "../../runtime/grouped.ts";
import { memoized } from "../../runtime/memoized.ts";
import { lossyText } from "../../text/encoding.ts";
import { type GitPath, textOfPath } from "../../text/git_path.ts";
import { isUnder } from "../../text/paths.ts";
import type { Place } from "../../text/place.ts";
import type { NamedFile, RangeScope, Scope } from "../check.ts";

export function issuesNamedIn(message: string): string[] {
  const lines = message.matchAll(/^[ \t*>-]*Plan-Issue:[ \t]*([^\s,]+(?:[ \t]*,[ \t]*[^\s,]+)*)/gim);
  return [...new Set([...lines].flatMap(([, ids = ""]) => ids.split(/[\s,]+/)))];
}

export interface ReviewedSpan {
  /** Its last commit first. */
  readonly commits: readonly string[];
  /** Those that its entries name. */
  readonly issues: readonly string[];
}

/** The commits that a plan answers for. Neither is worked out where there is no plan. */
export interface PlanCommits {
  /** The scope's range, or the default one where that has none. */
  range(): Promise<RangeScope | null>;
  /** What the ledger covers of it. */
  reviewedSpans(): Promise<readonly ReviewedSpan[]>;
}

export interface Work {
  /** Null for a message. */
  readonly commit: string | null;
  readonly place: Place;
  readonly named: readonly string[];
  /** What its span names. */
  readonly inherited: readonly string[];
  /** The files of `intents.paths` that it changes. */
  readonly files: readonly GitPath[];
  /** The commit that it landed by, whose plan it may be held to. Null if it has not landed. */
  readonly landing: string | null;
  /** The tip of the branch that it is to land on, where it is part of a request. */
  readonly onto: string | null;
}

/** For each issue, the commits up to the tip that name it, newest first. */
export async function commitsByIssue(
  { history, tip: { cache } }: Scope,
  { reviewedSpans }: PlanCommits,
): Promise<Map<string, string[]>> {
  const { repository, commit } = history ?? {};
  const messages = repository && commit
    ? await cache.through("plan issues", "", commit, async () => {
      const found = await messagesWith(repository, "Plan-Issue:", [commit]);
      return found.map(({ id, text }) => ({ commits: [id], issues: issuesNamedIn(text) }));
    })
    : [];
  const byIssue = grouped([...messages, ...await reviewedSpans()], ({ issues }) => issues);
  return new Map(
    [...byIssue].map(([id, spans]) => [id, [...new Set(spans.flatMap(({ commits }) => commits.slice(0, 1)))]]),
  );
}

/** The plan's own files need no plan. */
const plannedFiles = memoized((configs: readonly Config[]) => {
  const matchers = configs.flatMap(({ intents: { paths = [] } }) => paths.length > 0 ? [pathspecMatcher(paths)] : []);
  const dirs = configs.map(({ intents }) => intents.dir ?? DEFAULT_PLAN_DIR).slice(0, 1);
  return (files: readonly FileChange[]): GitPath[] =>
    files.map(({ path }) => path).filter((path) =>
      matchers.some((fits) => fits(path)) && !dirs.some((dir) => isUnder(textOfPath(path), dir))
    );
}, (configs) => JSON.stringify(configs.map(({ intents }) => intents)));

/** What the commits of a branch that has not landed name. */
async function namedOnBranch({ repository, defaultBranch }: RangeScope, tip: string | null): Promise<string[]> {
  const main = (await defaultBranch())?.tip ?? null;
  const commits = main === null || tip === null ? [] : await messagesWith(repository, "Plan-Issue:", [tip, `^${main}`]);
  return commits.flatMap(({ text }) => issuesNamedIn(text));
}

async function ofMessage(
  { tip, workspace: { repository } }: Scope,
  file: NamedFile,
  within: RangeScope | null,
): Promise<Work[]> {
  const [text = ""] = lossyText(file.bytes).split(/^\S -{24} >8 -{24}$/m);
  const asks = repository && within && tip.config.intents.paths?.length;
  const files = asks ? plannedFiles([tip.config])((await upcomingCommit(repository)).pending.change.files) : [];
  const inherited = within && files.length > 0 ? await namedOnBranch(within, within.repository.head) : [];
  // The commit that it is folded into answers for it.
  const waits = /^(?:fixup|squash|amend)! /.test(text);
  return [{
    commit: null,
    place: { file: file.name },
    named: issuesNamedIn(text),
    inherited,
    files: waits ? [] : files,
    landing: null,
    onto: null,
  }];
}

interface Group {
  /** Its last commit first. */
  readonly commits: readonly Commit[];
  readonly configs: readonly Config[];
  readonly landing: string | null;
  readonly onto: string | null;
  /** Its net change. */
  files(): Promise<readonly FileChange[]>;
}

async function groupsOf(scope: Scope, within: RangeScope): Promise<Group[]> {
  const { repository, range: { base, tips: [tip] } } = within;
  if (base !== null && tip !== undefined && await within.isRequest()) {
    const files = async () => (await requestSpan(repository, base, tip)).files;
    return [{
      commits: await within.log.read(),
      configs: [scope.policies.forCommits.config, scope.tip.config],
      landing: null,
      onto: base,
      files,
    }];
  }
  return (await within.timeline()).landings.map(({ commit, brought, before }) => ({
    commits: [commit, ...brought],
    configs: [before.config],
    landing: commit.id,
    onto: null,
    files: async () => (await landedSpans(repository, [commit]))[0]?.files ?? [],
  }));
}

/** What the commits name that a merge brings in, where the range holds the merge alone. */
async function namedBehind([merge, ...brought]: readonly Commit[], { repository }: RangeScope): Promise<string[]> {
  const [first, ...others] = merge?.parents ?? [];
  if (brought.length > 0 || others.length === 0) return [];
  const commits = await messagesWith(repository, "Plan-Issue:", [...others, `^${first}`]);
  return commits.flatMap(({ text }) => issuesNamedIn(text));
}

export async function workOf(scope: Scope, { range, reviewedSpans }: PlanCommits): Promise<Work[]> {
  const within = await range();
  if (scope.message) return ofMessage(scope, scope.message, within);
  if (!within) return [];
  const ofLedger = grouped(await reviewedSpans(), ({ commits }) => commits);
  const ofBranch = within.range.explicit ? [] : await namedOnBranch(within, within.range.tips[0] ?? null);
  const work: Work[] = [];
  for (const { commits, configs, landing, onto, files } of await groupsOf(scope, within)) {
    const planned = plannedFiles(configs);
    const recorded = commits.flatMap(({ id }) => ofLedger.get(id) ?? []).flatMap(({ issues }) => issues);
    const written = commits.flatMap(({ text }) => issuesNamedIn(text));
    const inherited = [...new Set([...written, ...recorded, ...ofBranch, ...await namedBehind(commits, within)])];
    const own = new Set(commits.flatMap((commit) => commit.files.map(({ path }) => path)));
    const hasMerge = commits.some(({ parents }) => parents.length > 1) &&
      configs.some(({ intents }) => intents.paths?.length);
    // A merge may change files of its own.
    const merged = hasMerge ? planned(await files()).filter((path) => !own.has(path)) : [];
    for (const [index, { id, text, files }] of commits.entries()) {
      const named = [...new Set([...issuesNamedIn(text), ...index === 0 && written.length === 0 ? recorded : []])];
      work.push({
        commit: id,
        place: { commit: id },
        named,
        inherited,
        files: [...planned(files), ...index === 0 ? merged : []],
        landing,
        onto,
      });
    }
  }
  return work;
}
