// What the three checks have in common: each loads a tree, judges it, and compares two.

import type { Config } from "../config/config.ts";
import type { Finding } from "../findings/finding.ts";
import { Repository } from "../git/repository.ts";
import type { Tree } from "../tree/tree.ts";

/** A tree, with the settings to read it by. */
export interface Side {
  readonly tree: Tree;
  readonly config: Config;
  readonly cache: Cache;
}

/** What one run judges, resolved once from its flags. */
export interface Scope {
  /** The commit that the tip is, or stands on; null outside the top of a full clone. */
  readonly history: { readonly repository: Repository; readonly commit: string } | null;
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
