// The data inside a report. The page's script is built against these types.

import type { IntentStatus } from "../checks/intents/status.ts";
import type { ReviewState } from "../checks/validations/rules/review_rules.ts";
import type { Standing } from "../checks/verdicts/outcome.ts";
import type { CheckName } from "../findings/codes.ts";
import type { Level } from "../findings/rule.ts";
import type { Status } from "../source/outline.ts";

/** Rendered Markdown as a tree, so that the page never parses markup. */
export type Prose = string | { readonly tag: string; readonly href?: string; readonly children: Prose[] };

export interface FindingRow {
  readonly check: CheckName;
  readonly code: string;
  readonly level: Level;
  readonly subject: string;
  readonly sentence: string;
  readonly diff: readonly string[];
  readonly items: readonly string[];
  readonly help: string;
  /** The help without the way to the checklist. */
  readonly remedy: string;
  readonly where: string;
  /** The id of the anchor, intent or commit that it is about. */
  readonly about: string | null;
}

/** How many lines are kept, and shown on demand, on each side of an excerpt. */
export const SURROUNDING = 20;

/** Lines of a file. `from` and `to` are the ones meant; the file's windows hold them and their surroundings. */
export interface Excerpt {
  readonly file: number;
  readonly from: number;
  readonly to: number;
}

export interface FileWindows {
  readonly path: string;
  readonly windows: { readonly start: number; readonly lines: string[] }[];
}

export interface EvidenceRow extends Excerpt {
  readonly name: string;
  readonly status: Status;
  readonly explanation: string | null;
  readonly idle: string | null;
  /** The review covers more lines than are shown, up to this one. */
  readonly reviewedTo: number;
}

export interface AnchorRow {
  readonly id: string;
  readonly claim: Prose[];
  readonly context: Excerpt;
  readonly sites: EvidenceRow[];
  readonly tests: EvidenceRow[];
  readonly state: ReviewState;
  readonly review: {
    readonly reviewer: string;
    readonly time: number;
    readonly report: Prose[];
    readonly edits: string[];
  } | null;
  readonly changes: string[];
  readonly diff: string[];
}

export interface CritiqueRow {
  readonly id: string;
  readonly class: string;
  readonly subject: string;
  readonly finding: string;
  readonly blocking: boolean;
  readonly openBlocker: boolean;
  readonly resolution: { readonly state: string; readonly issue: string; readonly because: string };
}

export interface PlanRow extends IntentStatus {
  readonly statement: string;
  readonly observedAt: string | null;
  readonly findings: CritiqueRow[];
}

export interface GateCell {
  readonly gate: string;
  readonly standing: Standing;
  readonly rebased: boolean;
  /** Reviewer, major, moderate and minor of each line. */
  readonly verdicts: [string, number, number, number][];
}

export interface CommitRow {
  /** Both null for a message that is no commit yet. */
  readonly id: string | null;
  readonly time: number | null;
  readonly author: string;
  readonly title: string;
  readonly history: boolean;
  readonly gates: GateCell[];
}

export interface Heading {
  readonly name: string | null;
  readonly commit: string | null;
  readonly source: string;
}

export interface Report extends Heading {
  readonly version: string;
  readonly ok: boolean;
  readonly summary: string;
  readonly range: string | null;
  readonly notes: readonly string[];
  /** The checks that the flags did not leave out. */
  readonly included: readonly CheckName[];
  readonly findings: FindingRow[];
  readonly files: FileWindows[];
  readonly anchors: AnchorRow[];
  readonly plans: PlanRow[];
  readonly commits: CommitRow[];
}
