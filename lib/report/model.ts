// The data inside a report. The page's script is built against these types.

import type { IntentStatus } from "../checks/intents/status.ts";
import type { ReviewState } from "../checks/validations/rules/review_rules.ts";
import type { CheckName } from "../findings/codes.ts";
import type { Target } from "../findings/finding.ts";
import type { Level } from "../findings/rule.ts";
import type { Status } from "../source/outline.ts";
import type { AuditFacts } from "../trail/audit.ts";
import type { ChangeTrail } from "../trail/changes.ts";
import type { Mark } from "../trail/marks.ts";
import type { Period } from "../trail/period.ts";

/** Rendered Markdown as a tree, so that the page never parses markup. */
export type Prose = string | {
  readonly tag: string;
  readonly href?: string;
  readonly value?: number;
  readonly children: Prose[];
};

export interface FindingRow {
  /** Its place among the findings, from 1. */
  readonly id: string;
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
  readonly target: Target | null;
  /** Null unless it is set aside. */
  readonly by: "baseline" | "levels" | null;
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
  /** Of a test, where results were given. */
  readonly result: Mark | null;
}

export interface AnchorRow {
  readonly id: string;
  readonly claim: Prose[];
  readonly context: Excerpt;
  readonly sites: EvidenceRow[];
  readonly tests: EvidenceRow[];
  readonly state: ReviewState;
  readonly marks: readonly Mark[];
  readonly review: {
    readonly reviewer: string;
    readonly time: number;
    readonly report: Prose[];
    readonly edits: string[];
  } | null;
  /** What else the review rests on: what the reviewer read, and what the sites and tests use. */
  readonly read: string[];
  readonly reached: string[];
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
  readonly observations: readonly { readonly id: string; readonly statement: string; readonly source: string }[];
  readonly conditions: readonly {
    readonly criterion: string;
    readonly because: string;
    readonly observations: readonly string[];
  }[];
  readonly isCritiqueUnreadable: boolean;
  readonly findings: CritiqueRow[];
  readonly marks: readonly Mark[];
  /** The ids of the findings about it, and of those that stop it. */
  readonly concerns: readonly string[];
}

export interface Report extends Period {
  readonly name: string | null;
  readonly commit: string | null;
  readonly source: string;
  readonly version: string;
  readonly ok: boolean;
  readonly summary: string;
  readonly range: string | null;
  readonly notes: readonly string[];
  /** The checks that the flags did not leave out. */
  readonly included: readonly CheckName[];
  readonly hasTestResults: boolean;
  /** Those that `check` prints, then those that it sets aside. */
  readonly findings: FindingRow[];
  readonly files: FileWindows[];
  readonly anchors: AnchorRow[];
  readonly plans: PlanRow[];
  readonly commits: readonly ChangeTrail[];
  readonly hasGates: boolean;
  readonly audit: AuditFacts;
  /** The commands that write this report again. */
  readonly repeat: readonly string[];
}
