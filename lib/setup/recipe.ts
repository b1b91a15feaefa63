// How the two CI jobs are run on one kind of forge.

export interface Site {
  readonly defaultBranch: string;
  /** The patterns of `ledger.branches`. */
  readonly branches: readonly string[];
  /** `OWNER/NAME`. Null where origin does not say. */
  readonly repository: string | null;
  /** Shell commands that put countersign into the folder `$bin`. */
  readonly install: string;
  /** They build it. */
  readonly isBuilt: boolean;
  /** Those that install the agents that review. Empty where there is none. */
  readonly installReviewer: string;
  /** The variables that hold the model's key. */
  readonly modelKeys: readonly string[];
  /** What the team added to the job that reviews. */
  readonly ownSteps: readonly object[];
  readonly ownVariables: Readonly<Record<string, unknown>>;
  /** By job: where it runs, and for how long. */
  readonly ownSettings: Readonly<Record<string, object>>;
}

export interface Recipe {
  readonly name: string;
  /** Of the file with the two jobs. */
  readonly path: string;
  /** By their paths. */
  files(site: Site): ReadonlyMap<string, string>;
  /** What a person must set by hand. `key` says where the private signing key is. */
  settings(site: Site, key: string): string[];
}

export const indented = (lines: string, depth: number): string => lines.replace(/^(?=.)/gm, " ".repeat(depth));

export const EMPTY_CLONE = `git init --quiet clone
cd clone
git remote add origin "$FORGE_URL/$REPOSITORY.git"`;
