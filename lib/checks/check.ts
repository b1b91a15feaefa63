// What the three checks have in common: each loads a tree, judges it, and compares two.

import type { Config } from "../config/config.ts";
import type { Policy } from "../config/policy.ts";
import type { Timeline } from "../config/timeline.ts";
import type { Finding } from "../findings/finding.ts";
import type { CommitLog } from "../git/history/commit_log.ts";
import type { Commit } from "../git/history/commits.ts";
import type { Range } from "../git/history/range.ts";
import { Repository } from "../git/repository.ts";
import type { Cache } from "../tree/cache.ts";
import type { Tree } from "../tree/tree.ts";
import type { Workspace } from "../tree/workspace.ts";

/** A tree, with the settings to read it by. */
export interface Side {
  readonly tree: Tree;
  readonly config: Config;
  readonly cache: Cache;
  /** Where earlier versions of its files may be found. */
  readonly repository?: Repository | null;
}

export type MessageFile = NamedFile;

export interface NamedFile {
  /** What findings call it. */
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** The commits that a run judges. */
export interface RangeScope {
  readonly repository: Repository;
  readonly range: Range;
  readonly log: CommitLog;
  timeline(): Promise<Timeline>;
  /** Whether it is yet to land, as a branch or a pull request is. */
  isRequest(): Promise<boolean>;
  /** What the forge calls the request, where that is known. */
  readonly request: { readonly id: string | null; readonly title: string | null } | null;
  /** The tip of the default branch. */
  defaultBranch(): Promise<string | null>;
}

/** What a range started from: a commit that its tip shares with its base. */
export interface Before extends Side {
  readonly commit: string;
  readonly policy: Policy;
}

/** What one run judges, and by whose policy. It is resolved once, from the flags. */
export interface Scope {
  readonly workspace: Workspace;
  readonly tip: Side & { readonly policy: Policy };
  readonly source: "the work tree" | "the index" | "a commit" | "a commit message";
  /** The commit that the tip is, or stands on. */
  readonly commit: string | null;
  /** That commit with its repository; null outside the top of a full clone. */
  readonly history: { readonly repository: Repository; readonly commit: string } | null;
  readonly message: MessageFile | null;
  /** JUnit XML, each of one run. */
  readonly testResults: readonly NamedFile[];
  readonly within: RangeScope | null;
  /** Empty unless a range with a base was asked for. A criss-cross of merges has several. */
  readonly befores: readonly Before[];
  /** The base's; over all history, or with no range, the tip's. */
  readonly policy: Policy;
  /** The base's own, with the defaults if it has no config. Null when there is no base. */
  readonly basePolicy: Policy | null;
  /** The base has no config, so `policy` is the tip's. It may add findings, and excuse only what the base had. */
  readonly isFirstConfig: boolean;
  /** The commits that a plan answers for, where `within` is not asked for. */
  commits?(): Promise<RangeScope | null>;
  /** The spans that the ledger covers, each with its last commit first, and the issues that its entries name. */
  reviewedSpans?(): Promise<readonly { readonly commits: readonly string[]; readonly issues: readonly string[] }[]>;
  /** Where only these commits are asked about, the verdicts of the others need not be judged. */
  readonly focus?: Promise<(commit: Commit) => boolean>;
  /** The gates of `--gate`. */
  readonly gates: readonly string[];
  readonly notes: readonly string[];
}

export interface Outcome {
  readonly findings: readonly Finding[];
  readonly notes: readonly string[];
  /** Whether there was anything to judge, or anything was asked for. */
  readonly active: boolean;
  /** The ids of the commits, anchors or intents that were judged. */
  readonly judged: readonly string[];
}

export interface Check<Model, Result extends Outcome = Outcome> {
  /** Whatever the tree holds. Settings that do not fit it are refused only by `judge`, since a base cannot be mended. */
  load(side: Side): Promise<Model>;
  /** The tree with all that the base's settings would show and its own hide; null when they hide nothing. */
  loadUnhidden(side: Side, base: Config): Promise<Model | null>;
  judge(model: Model, scope: Scope): Promise<Result>;
  /** What was there before, and is gone or weaker after. */
  compare(before: Model, after: Model): Finding[];
}

/** False where it is certain, without asking git, that no ledger has a say. */
export function mayHaveLedger({ within, tip, policy }: Scope): boolean {
  return within !== null && Boolean(within.range.explicit || tip.config.ledger || policy.config.ledger);
}
