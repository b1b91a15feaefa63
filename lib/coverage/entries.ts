// An entry about a change, as docs/ledger.md describes it. The optional keys are absent from the oldest entries.

export interface EntryFinding {
  readonly severity: "major" | "moderate" | "minor";
  readonly message: string;
  readonly file?: string | null;
  readonly line?: number | null;
  /** `F1`, `F2`: one for the life of its request. */
  readonly id?: string;
  /** Digests of the changed lines that a major finding is about. They decide nothing. */
  readonly lines?: readonly string[];
}

/** A major finding, with where it was raised. */
export interface RaisedFinding extends EntryFinding {
  readonly id: string;
  /** The id of that entry, and the bucket that it is in. */
  readonly entry: string;
  readonly bucket: number;
  readonly reviewer: string;
  readonly by: "model" | "person";
}

export interface Entry {
  readonly kind: "verdict" | "waiver" | "policy" | "withdrawal" | "upholding" | "overruling" | "undoing";
  readonly gate: string;
  readonly exact: string;
  readonly patch: string;
  readonly line_sum?: number;
  readonly base: string | null;
  readonly head: string;
  readonly request: string | null;
  readonly target?: string;
  readonly to_default?: boolean;
  readonly seen?: readonly { readonly branch: string; readonly commit: string }[];
  readonly for_target_only?: boolean;
  /** A block whose reviewer did not get through the whole change. */
  readonly incomplete?: boolean;
  readonly author?: string | null;
  readonly pusher?: string | null;
  readonly follows: string | null;
  readonly reviewer: string;
  readonly by?: "model" | "person";
  readonly witness?: { readonly name: string; readonly link: string; readonly writes: boolean; readonly bot: boolean };
  readonly major: number;
  readonly moderate: number;
  readonly minor: number;
  readonly findings: readonly EntryFinding[];
  readonly standing?: readonly RaisedFinding[];
  /** Each is `ENTRY#FINDING`. */
  readonly fixed?: readonly string[];
  /** What the author said, where a withdrawal or an upholding answers a dispute. */
  readonly disputed?: string;
  /** The agent, its version, the model, tokens and cost; and a digest of the brief. */
  readonly usage?: Readonly<
    Partial<
      & Record<"agent" | "agent_version" | "model", string>
      & Record<"input_tokens" | "output_tokens" | "cost_usd", number>
    >
  >;
  readonly brief?: string;
  /** What a withdrawal, an upholding or an overruling names: `ENTRY#FINDING`, or `ENTRY` for a pass. */
  readonly about?: string;
  /** The ids of the entries that an undoing names. */
  readonly undoes?: readonly string[];
  readonly reason: string | null;
  readonly rubric: string | null;
  readonly unread: readonly string[];
  readonly paths: readonly string[];
  /** Of a model's round, whose commits a squash takes away: their titles, and each file with the start of its blob's id. */
  readonly titles?: readonly string[];
  readonly files?: readonly (readonly [string, string])[];
  readonly plan_issues: readonly string[];
  readonly time: string;
  readonly signed_at?: string;
  /** The change had landed when its review began. */
  readonly landed?: boolean;
}

/** An entry whose signature fits its text. */
export interface SignedEntry {
  /** A digest of what was signed, so that a copy of the file is the same entry. */
  readonly id: string;
  readonly file: string;
  readonly bucket: number;
  readonly entry: Entry;
  /** The key's fingerprint. */
  readonly key: string;
}

export const givenBy = ({ by, rubric }: Entry): "model" | "person" => by ?? (rubric === null ? "person" : "model");

export const nameOfFinding = ({ entry, id }: RaisedFinding): string => `${entry}#${id}`;

/** An entry's own major findings. Those that it counts and does not list are one more. */
export function raisedBy({ id, bucket, entry }: SignedEntry): RaisedFinding[] {
  if (entry.major === 0) return [];
  const from = { entry: id, bucket, reviewer: entry.reviewer, by: givenBy(entry) };
  const listed = entry.findings
    .map((finding, index) => ({ ...finding, id: finding.id ?? `F${index + 1}`, ...from }))
    .filter(({ severity }) => severity === "major");
  const isWhole = listed.length >= entry.major || (listed.length > 0 && from.by === "person");
  return isWhole ? listed : [...listed, { severity: "major", message: "", id: "F0", ...from }];
}
