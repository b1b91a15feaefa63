// Each commit of an audit, with what stands behind each of its gates. The page, the table and blame all read this.

import { issuesNamedIn } from "../checks/intents/work.ts";
import { isApproving } from "../checks/verdicts/ledger/reviews.ts";
import type { GateResult, JudgedCommit } from "../checks/verdicts/outcome.ts";
import type { Commit } from "../git/history/commits.ts";
import type { CheckDetails } from "../project/run_checks.ts";
import { textOfPath } from "../text/git_path.ts";
import { type FindingsAbout, findingsAbout, type Mark, markOf, marksOf, ranked, type Tone } from "./marks.ts";
import { storyIn, type StoryStep } from "./story.ts";

export interface Claim {
  readonly reviewer: string;
  readonly major: number;
  readonly moderate: number;
  readonly minor: number;
}

export interface GateTrail {
  readonly gate: string;
  /** How it stands, then what is out of the ordinary about it. */
  readonly marks: readonly Mark[];
  /** A review was recorded for this content, with nothing blocking left. A waiver is none. */
  readonly passed: boolean;
  readonly signed: boolean;
  readonly late: boolean;
  readonly waived: boolean;
  /** A later review does not erase it. */
  readonly waiverReason?: string | null;
  /** Whether its verdicts are the reviewers' own word on this change, or merely written there. */
  readonly credited: boolean;
  readonly verdicts: readonly Claim[];
  /** Those whose word decided. */
  readonly reviewers: readonly string[];
  readonly keys: readonly string[];
  /** The ledger's entries, oldest first. */
  readonly story: readonly StoryStep[];
  /** The changed files that the deciding review was not shown. */
  readonly unread: readonly string[];
  /** The last commit of the span that it was reviewed in, if that is another. */
  readonly carriedBy: string | null;
}

export interface ChangeTrail {
  /** Both null for a message that is no commit yet. */
  readonly id: string | null;
  /** When it landed: for a commit that a merge brought in, the merge's time. */
  readonly time: number | null;
  readonly author: string;
  readonly title: string;
  readonly files: readonly string[];
  readonly issues: readonly string[];
  readonly marks: readonly Mark[];
  readonly gates: readonly GateTrail[];
}

/** Weakest first. */
const PASSES = new Map<string, Tone>([
  ["waived", "warn"],
  ["present", "warn"],
  ["carried", "plain"],
  ["bound", "good"],
  ["signed", "good"],
]);

const HISTORY: Mark = { word: "history", tone: "plain" };
const UNVERIFIED: Mark = { word: "unverified", tone: "warn" };
const NOT_REQUIRED: Mark = { word: "not required", tone: "plain" };
const unique = (texts: readonly string[]): string[] => [...new Set(texts)];
const claimOf = ({ reviewer, major, moderate, minor }: Claim): Claim => ({ reviewer, major, moderate, minor });

function standingMark({ gate, standing, span }: GateResult, id: string | null, about: FindingsAbout): Mark {
  if (span?.review.state === "empty") return { word: "undone unreviewed", tone: "warn" };
  const tone = PASSES.get(standing);
  if (tone) return { word: standing === "present" ? "merely present" : standing, tone };
  const head = span?.review.commit ?? id;
  const [mark = { word: standing, tone: "bad" }] = ranked(
    about("commit", head).filter(({ code, subject }) => code === standing && subject === gate).map(markOf),
  );
  return head === id ? mark : { ...mark, word: `part of a change that is ${mark.word}` };
}

function gateTrail(result: GateResult, id: string | null, about: FindingsAbout): GateTrail {
  const { gate, standing, rebased, verdicts, keys = [], span } = result;
  const { entries = [], late = false, state, commit: head = id } = span?.review ?? {};
  const passed = span ? state === "signed" : PASSES.has(standing);
  const deciding = entries.filter((entry) => state === "waived" ? entry.kind === "waiver" : isApproving(entry));
  const unread = unique(deciding.flatMap((entry) => entry.unread));
  const story = head === id && span ? storyIn([span.review]) : [];
  const wasBlocked = passed &&
    story.some(({ findings, major }) => major > 0 && findings.every(({ fate }) => fate === null || fate === "fixed"));
  const remarks = Object.entries({
    late,
    waived: state !== "waived" && entries.some(({ kind }) => kind === "waiver"),
    "files not read": unread.length > 0,
    "mended": wasBlocked,
    rebased,
  })
    .filter(([, applies]) => applies && head === id)
    .map(([word]): Mark => ({ word, tone: word === "mended" || word === "rebased" ? "plain" : "warn" }));
  const signers = unique([...deciding.map(({ key }) => key), ...keys]);
  return {
    gate,
    marks: [standingMark(result, id, about), ...remarks],
    passed,
    signed: signers.length > 0,
    late,
    waived: state === "waived",
    waiverReason: entries.findLast(({ kind }) => kind === "waiver")?.reason,
    credited: span !== undefined || passed || standing === "verdict_blocked",
    verdicts: verdicts.map(claimOf),
    reviewers: unique((deciding.length > 0 ? deciding : verdicts).map(({ reviewer }) => reviewer)),
    keys: signers,
    story,
    unread,
    carriedBy: head === id ? null : head,
  };
}

function historyTrail({ gate, verdicts }: Pick<GateResult, "gate" | "verdicts">): GateTrail {
  const nothing = { passed: false, signed: false, late: false, waived: false, credited: false, carriedBy: null };
  const reviewers = unique(verdicts.map(({ reviewer }) => reviewer));
  return {
    gate,
    marks: [HISTORY],
    ...nothing,
    verdicts: verdicts.map(claimOf),
    reviewers,
    keys: [],
    story: [],
    unread: [],
  };
}

/** What its gates add to its own findings: its weakest pass if all passed, and whatever is out of the ordinary. */
function ownMarks({ history, unverified, gates: results }: JudgedCommit, gates: readonly GateTrail[]): Mark[] {
  if (unverified) return [UNVERIFIED];
  if (results.length === 0) return [history ? HISTORY : NOT_REQUIRED];
  const unpassed = gates.filter((_, index) => !PASSES.has(results[index]?.standing ?? ""));
  if (unpassed.length > 0) return unpassed.flatMap(({ marks }) => marks);
  const [weakest] = [...PASSES.keys()].flatMap((pass) => gates.filter((_, index) => results[index]?.standing === pass));
  return [...weakest?.marks ?? [], ...gates.flatMap(({ marks }) => marks.slice(1))];
}

/** Newest first. */
export async function trailOf(checked: CheckDetails): Promise<ChangeTrail[]> {
  const { verdicts, ran, scope: { within } } = checked;
  if (!verdicts || !ran.includes("verdicts")) return [];
  const about = findingsAbout(checked);
  const commits = new Map<string | null, Commit>((await within?.log.read())?.map((commit) => [commit.id, commit]));
  const hasMerges = [...commits.values()].some(({ parents }) => parents.length > 1);
  const timeline = hasMerges ? await within?.timeline() : null;
  return verdicts.commits.map((judged) => {
    const { id, author, title, gates: results, unjudged = [] } = judged;
    const gates = results.map((result) => gateTrail(result, id, about));
    const { text = "", files = [] } = commits.get(id) ?? {};
    const recorded = results.flatMap(({ span }) =>
      span?.review.entries.flatMap(({ plan_issues }) => plan_issues) ?? []
    );
    const named = issuesNamedIn(text);
    const changed = files.length > 0
      ? files
      : results.flatMap(({ span }) => span?.review.commit === id ? span.files : []);
    return {
      id,
      time: id === null ? null : timeline?.landingOf(id)?.commit.time ?? judged.time,
      author,
      title,
      files: unique(changed.map(({ path }) => textOfPath(path))),
      issues: named.length > 0 ? named : unique(recorded),
      // An error hides a pass, and not that something was waived or late.
      marks: ranked([
        ...marksOf(about("commit", id), ownMarks(judged, gates)),
        ...gates.flatMap(({ marks }) => marks).filter(({ word }) => word === "waived" || word === "late"),
      ]),
      gates: [...gates, ...unjudged.map(historyTrail)],
    };
  });
}
