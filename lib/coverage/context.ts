// What each part of the decision is handed: the facts, the answers so far, and where a change stands.

import { type Bucket, indexed } from "./bucket.ts";
import type { SignedEntry } from "./entries.ts";
import type {
  Answers,
  Branch,
  ChangedFile,
  Facts,
  GateTerms,
  LedgerPolicy,
  Need,
  OpenRequest,
  SignedTrailer,
} from "./facts.ts";
import type { Holds, LandedCommit } from "./history.ts";

/** Looks answers up. For one that is lacking it notes the need, and gives a stand-in: that result is thrown away. */
export class Asking {
  readonly needs = new Map<string, Need>();

  /** How often a stand-in has been given. */
  lacked = 0;
  lacksSums = false;

  constructor(private readonly answers: Answers) {}

  get isWaiting(): boolean {
    return this.needs.size > 0;
  }

  bucket(key: number): Bucket {
    return this.answers.bucket.get(key) ?? this.#lacking({ kind: "bucket", key }, indexed([]));
  }

  rounds(key: string): readonly SignedEntry[] {
    return this.answers.rounds.get(key) ?? this.#lacking({ kind: "rounds", key }, []);
  }

  patch(exact: string, gate: string, files: readonly ChangedFile[]): string {
    return this.answers.patch.get(exact) ?? this.#lacking({ kind: "patch", key: exact, gate, files }, exact);
  }

  sum(key: string): number {
    return this.answers.sum.get(key) ?? this.#lacking({ kind: "sum", key }, NaN);
  }

  isClean(commit: string, gate: GateTerms): boolean {
    const key = `${commit} ${gate.scope}`;
    return this.answers.isClean.get(key) ?? this.#lacking({ kind: "isClean", key, commit, gate }, false);
  }

  trailers(commit: string, gate: GateTerms): readonly SignedTrailer[] {
    const key = `${commit} ${gate.scope}`;
    return this.answers.trailers.get(key) ?? this.#lacking({ kind: "trailers", key, commit, gate }, []);
  }

  #lacking<T>(need: Need, standIn: T): T {
    this.needs.set(`${need.kind} ${need.key}`, need);
    this.lacked++;
    this.lacksSums ||= need.kind === "sum";
    return standIn;
  }
}

export interface AcceptedPolicy {
  readonly policy: LedgerPolicy | null;
  /** The commit that brought it, and the one that replaced it. */
  readonly since: string;
  readonly until: string | null;
}

export interface Context {
  readonly facts: Facts;
  readonly ask: Asking;
  readonly holds: Holds;
  /** Oldest first. */
  readonly accepted: readonly AcceptedPolicy[];
  readonly revoked: readonly string[];
  /** The kept branches whose entries also speak about this commit. */
  othersWith(commit: string): readonly Branch[];
}

/** What a change is judged by. */
export interface ChangeTerms {
  /** It must satisfy each. Empty where there is no ledger. */
  readonly policies: readonly LedgerPolicy[];
  /** Rule 3. */
  readonly present: LedgerPolicy | null;
  readonly branches: readonly Branch[];
  readonly isOnDefaultLine: boolean;
  readonly isExcused: boolean;
  /** Set for an open request. */
  readonly request: Pick<OpenRequest, "id" | "authors"> | null;
}

export interface JudgedLanding extends LandedCommit {
  readonly terms: ChangeTerms;
}

export interface JudgedLine {
  readonly landings: readonly JudgedLanding[];
  /** For a side: what came before it. */
  readonly outer: Position | null;
}

/** Just before the landing with this index. */
export interface Position {
  readonly line: JudgedLine;
  readonly index: number;
}

export interface JudgedSpan {
  readonly gate: GateTerms;
  readonly base: string | null;
  readonly head: string;
  /** Within the gate's paths. */
  readonly files: readonly ChangedFile[];
  readonly terms: ChangeTerms;
  readonly start: Position;
}
