// What the decision is made from. docs/coverage.md defines the words.

import type { GitPath } from "../text/git_path.ts";
import type { Bucket } from "./bucket.ts";
import type { SignedEntry } from "./entries.ts";

export interface ChangedFile {
  readonly path: GitPath;
  readonly oldMode: string;
  readonly oldId: string;
  readonly newMode: string;
  readonly newId: string;
}

export interface GateTerms {
  readonly name: string;
  /** The same for two gates that have one name and the same paths. */
  readonly scope: string;
  readonly paths: readonly string[];
  readonly reviewers: readonly string[];
  readonly approvals: number;
  covers(path: GitPath): boolean;
}

/** What a policy with a ledger says. */
export interface LedgerPolicy {
  readonly version: number;
  readonly gates: readonly GateTerms[];
  readonly owners: readonly string[];
  readonly witnesses: readonly string[];
  readonly revoked: readonly string[];
  readonly refusesRebased: boolean;
  /** The same for two policies that have the same people (rule 5). */
  readonly people: string;
  /** Whether the signers file has this key for this name. */
  lists(name: string, key: string): boolean;
  /** Whether a file is part of the policy. */
  guards(path: GitPath): boolean;
}

export interface CommitFacts {
  readonly id: string;
  /** The line goes on through the first. */
  readonly parents: readonly string[];
  /** Against that parent. */
  readonly files: readonly ChangedFile[];
  /** That parent's policy, and its own. Null for one with no ledger. */
  readonly before: LedgerPolicy | null;
  readonly after: LedgerPolicy | null;
  /** `verdicts.since` holds it. */
  readonly isExcused: boolean;
  /** Its message may have a trailer of ours. */
  readonly mentionsVerdict: boolean;
}

export interface Branch {
  readonly name: string;
  readonly isDefault: boolean;
  readonly tip: string;
  /** At its tip. */
  readonly policy: LedgerPolicy | null;
}

export interface OpenRequest {
  readonly id: string | null;
  /** Who opened it and who last pushed to it, as far as the forge has said. */
  readonly authors: readonly string[];
  /** At its head. */
  readonly policy: LedgerPolicy | null;
  /** From its merge base with the target to its head. */
  readonly ownFiles: readonly ChangedFile[];
}

/** One change to judge: an open request, or some commits that have landed. */
export interface AskedChange {
  readonly base: string | null;
  readonly head: string;
  readonly files: readonly ChangedFile[];
  readonly commits: ReadonlySet<string>;
  /** Null for what has landed. */
  readonly request: OpenRequest | null;
  /** For a caller that is going to add a round. */
  readonly wantsRounds: boolean;
}

export interface SignedTrailer {
  readonly reviewer: string;
  readonly key: string;
  readonly major: number;
  readonly moderate: number;
  readonly minor: number;
}

/** What costs too much to work out for every commit. */
export interface Answers {
  readonly bucket: Map<number, Bucket>;
  /** A request's rounds, and perhaps other entries. */
  readonly rounds: Map<string, readonly SignedEntry[]>;
  /** A change's patch digest, by its exact one. */
  readonly patch: Map<string, string>;
  /** A blob's line sum. */
  readonly sum: Map<string, number>;
  /** Whether a merge adds nothing in a gate's paths to git's own merge. */
  readonly isClean: Map<string, boolean>;
  readonly trailers: Map<string, readonly SignedTrailer[]>;
}

/** An answer that the caller must put under `key`, before it asks again. */
export type Need =
  | { readonly kind: "bucket"; readonly key: number }
  | { readonly kind: "rounds" | "sum"; readonly key: string }
  | { readonly kind: "patch"; readonly key: string; readonly gate: string; readonly files: readonly ChangedFile[] }
  | { readonly kind: "isClean" | "trailers"; readonly key: string; readonly gate: GateTerms; readonly commit: string };

export interface Facts {
  readonly root: { readonly id: string; readonly policy: LedgerPolicy };
  /** All that these branches and the request hold, and the root does not. */
  readonly commits: ReadonlyMap<string, CommitFacts>;
  readonly defaultBranch: Branch;
  /** The other kept branches. */
  readonly kept: readonly Branch[];
  /** The one that is judged, or that the request is for. */
  readonly branch: Branch;
  /** One change, or else the commits of the branch whose result is wanted. */
  readonly asked: AskedChange | ReadonlySet<string>;
  /** The buckets that hold anything. */
  readonly buckets: { has(bucket: number): boolean };
  readonly answers: Answers;
  exactDigest(gate: string, files: readonly ChangedFile[]): string;
}
