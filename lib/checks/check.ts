// What the three checks have in common: each loads a tree, judges it, and compares two.

import type { Config } from "../config/config.ts";
import type { Policy } from "../config/policy.ts";
import type { Timeline } from "../config/timeline.ts";
import type { Finding } from "../findings/finding.ts";
import type { CommitLog } from "../git/history/commit_log.ts";
import type { Commit } from "../git/history/commits.ts";
import type { Range } from "../git/history/range.ts";
import { Repository } from "../git/repository.ts";
import type { NamedBranch } from "../ledger/branches.ts";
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
  /** Its folder in that repository. Default: the top. */
  readonly root?: string;
}

export type MessageFile = NamedFile;

export interface NamedFile {
  /** What findings call it. */
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** What the forge says of a request, where that is known. People are accounts, such as `@lead#1234`. */
export interface RequestFacts {
  readonly id: string | null;
  readonly title: string | null;
  readonly description?: string | null;
  readonly author?: string;
  readonly pusher?: string;
  /** Nothing of it is reviewed any more. */
  readonly isClosed?: boolean;
  /** It has landed as this commit, and is taken against its target as that was just before. */
  readonly landedAs?: string;
}

/** The commits that a run judges. */
export interface RangeScope {
  readonly repository: Repository;
  readonly range: Range;
  readonly log: CommitLog;
  timeline(): Promise<Timeline>;
  /** Whether it is yet to land, as a branch or a pull request is. */
  isRequest(): Promise<boolean>;
  readonly request: RequestFacts | null;
  defaultBranch(): Promise<NamedBranch | null>;
  /** The name of the branch that it landed on, or that a request is for. */
  branch(): Promise<string>;
  /** Where trust begins, if the caller says. */
  readonly root: string | undefined;
}

/** What a range started from: a commit that its tip shares with its base. */
export interface Before extends Side {
  readonly commit: string;
  readonly policy: Policy;
}

/** The tree that is judged. */
export interface Tip extends Side {
  readonly source: "the work tree" | "the index" | "a commit" | "a commit message";
  /** The commit that it is, or stands on. */
  readonly commit: string | null;
}

/** Which policy decides what. lib/project/scope/policies.ts chooses them all. */
export interface Policies {
  /** The tip's own: what will hold once it has landed. */
  readonly proposed: Policy;
  /** The base's own, with the defaults if it has no config. Null when there is no base. */
  readonly base: Policy | null;
  /** What commits are held to: the base's, or where there is none the tip's. */
  readonly forCommits: Policy;
  /** What files are held to: the same if a range with a base was asked for, and else the tip's. */
  readonly forFiles: Policy;
  /** The base has no config, so the tip's stands in. It may add findings, and excuse only what the base had. */
  readonly isFirst: boolean;
  /** For a message: HEAD's, since CI will judge the commit by the levels that were committed before it. */
  committed(): Promise<Policy | null>;
}

/** Where only some commits are asked about, the others need not be judged, nor their files listed. */
export interface Focus {
  /** The files that `isWanted` looks for in a commit. */
  readonly paths: readonly string[];
  readonly isWanted: Promise<(commit: Commit) => boolean>;
}

/** What one run judges, and by whose policy. It is resolved once, from the flags. */
export interface Scope {
  readonly workspace: Workspace;
  readonly tip: Tip;
  /** The tip's commit with its repository; null outside the top of a full clone. */
  readonly history: { readonly repository: Repository; readonly commit: string } | null;
  readonly message: MessageFile | null;
  /** JUnit XML, each of one run. */
  readonly testResults: readonly NamedFile[];
  readonly within: RangeScope | null;
  /** Empty unless a range with a base was asked for. A criss-cross of merges has several. */
  readonly befores: readonly Before[];
  readonly policies: Policies;
  /** The gates of `--gate`. */
  readonly gates: readonly string[];
  readonly focus?: Focus;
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
