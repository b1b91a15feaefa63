// What a source file holds, as offsets into its text. Plain data, so that it can be cached.

export const STATUSES = ["ordinary", "todo", "not_applicable"] as const;
export type Status = typeof STATUSES[number];

export interface Extent {
  readonly from: number;
  readonly to: number;
}

/** What is wrong at a place in a specification or source file. */
export interface Flaw {
  readonly code: "anchor_malformed" | "anchor_end_unmatched" | "region_unbalanced" | "marker_ignored";
  /** Null for the file itself. */
  readonly subject: string | null;
  readonly message: string;
  readonly offset: number;
}

/** How a rule is pointed at. */
export interface Pointer {
  readonly id: string;
  /** In another tool's notation: its name, with the prefix if it has one. */
  readonly notation?: string;
  readonly version?: number;
  /** It may be something else that looks alike, so it is no fault if no rule has this id. */
  readonly isDoubtful?: boolean;
}

/** A pointer that only refers to a rule, and is no evidence. */
export interface Mention extends Pointer {
  readonly offset: number;
}

export interface RunnerName {
  /** Outermost first. */
  readonly titles: readonly string[];
  /** Whether the last is a group too, which stands for every test in it. */
  readonly isGroup: boolean;
}

/** A marker, and the lines it captures. */
export interface MarkedCode extends Extent, Pointer {
  readonly role: "site" | "test";
  /** Where the marker itself stands. */
  readonly offset: number;
  /** What people call the item. For display only: renaming its class is no change. */
  readonly name: string;
  readonly region: boolean;
  readonly status: Status;
  readonly explanation: string | null;
  /** The `cfg` attributes, `#if` lines and build tags it stands under; for a test, run-time conditions too. */
  readonly conditions: readonly string[];
  /** Why a marked test does not count; null when it does. */
  readonly idle: string | null;
  /** For a test: what a runner calls the groups around it, then the test itself. Empty where that is unknown. */
  readonly titles?: readonly string[];
  /** For a test: the same, with the titles that are not strings. No record holds it, so it may follow the runners. */
  readonly runnerName?: RunnerName;
  /** Of a marker on a row: the whole statement, which records that are not narrow have captured. */
  readonly wide?: Extent & { readonly name: string };
}

/** A named function, class or constant. The span is its whole lines. */
export interface Definition extends Extent {
  /** Its name behind those of the classes and modules around it, joined by dots. */
  readonly name: string;
  /** Where it starts with its attributes, where with its doc comments too, and where it ends. */
  readonly exact: readonly [number, number, number];
}

export interface Outline {
  readonly marks: readonly MarkedCode[];
  readonly definitions: readonly Definition[];
  readonly mentions: readonly Mention[];
  readonly flaws: readonly Flaw[];
}
