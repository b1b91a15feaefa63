// A new entry: what its reviewer said, and what the change and its request add to that.

import type { RequestFacts } from "../../checks/check.ts";
import { issuesNamedIn } from "../../checks/intents/work.ts";
import { bucketOf } from "../../coverage/bucket.ts";
import {
  type Entry,
  type EntryFinding,
  nameOfFinding,
  type RaisedFinding,
  type SignedEntry,
} from "../../coverage/entries.ts";
import type { ChangedFile } from "../../coverage/facts.ts";
import { versionOf } from "../../coverage/gates.ts";
import { commitsIn, mergeBases } from "../../git/history/ancestry.ts";
import type { Commit } from "../../git/history/commits.ts";
import { exactOf, lineSumIn, patchOf } from "../../ledger/answers.ts";
import type { LedgerHistory } from "../../ledger/history_facts.ts";
import { isOnAny } from "../../project/scope/landed.ts";
import { LIMITS } from "../../runtime/limits.ts";
import { Refusal } from "../../runtime/refusal.ts";
import { encodeText } from "../../text/encoding.ts";
import { textOfPath } from "../../text/git_path.ts";
import { clipped } from "../../text/wording.ts";
import { isOwnersWord } from "./story.ts";
import type { GatedChange, NamedChange } from "./subject.ts";

/** What a review or a waiver says; the rest of an entry comes from the change. */
export type EntryContent =
  & Pick<Entry, "kind" | "reviewer" | "major" | "moderate" | "minor">
  & Required<Pick<Entry, "by">>
  & Partial<
    Pick<
      Entry,
      | "findings"
      | "reason"
      | "rubric"
      | "unread"
      | "time"
      | "seen"
      | "fixed"
      | "incomplete"
      | "about"
      | "disputed"
      | "usage"
      | "brief"
      | "witness"
    >
  >;

export const NOTHING_FOUND = { major: 0, moderate: 0, minor: 0 };

const MOST_PATHS = 1000;
const MOST_TOLD = 100;
const SEVERITIES = ["major", "moderate", "minor"];

/** A review that is too long for an entry is recorded all the same, with its counts and its worst findings. */
function fitted(findings: readonly EntryFinding[]): readonly EntryFinding[] {
  const fits = (some: readonly EntryFinding[]): boolean =>
    encodeText(JSON.stringify(some)).length < LIMITS.entryBytes / 4;
  if (fits(findings)) return findings;
  let kept = findings
    .toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
    .map((finding) => ({ ...finding, message: clipped(finding.message, 2000), file: finding.file?.slice(0, 1000) }));
  while (!fits(kept)) kept = kept.slice(0, kept.length / 2);
  return kept;
}

/** The last round that no other follows. */
export function lastRound({ rounds }: GatedChange): SignedEntry | undefined {
  const followed = new Set(rounds.map(({ entry }) => entry.follows));
  return rounds.findLast(({ file, entry }) => entry.kind !== "undoing" && !followed.has(file));
}

/** The last commit that it landed as, if it has. */
const landingOf = ({ asked, within, span }: NamedChange): string | undefined =>
  asked.request ? within.request?.landedAs : span.head;

/** Also where it is called a request, though its target has some of its commits already. */
async function hasLanded(subject: NamedChange): Promise<boolean> {
  const { within: { repository }, span: { base, head }, history } = subject;
  if (landingOf(subject) !== undefined) return true;
  const target = [history.defaultBranch, ...history.kept].find(({ name }) => name === history.branch.name);
  if (!target || base === null || target.tip === base) return false;
  const shared = await mergeBases(repository, head, [target.tip]);
  return shared.length > 0 && (await commitsIn(repository, [...shared, `^${base}`])).length > 0;
}

/** What has landed already is seen from just before its landing. */
async function tipsSeen(subject: NamedChange): Promise<NonNullable<Entry["seen"]>> {
  const { history, within, span, asked } = subject;
  const landed = landingOf(subject);
  const { branch, defaultBranch, kept } = history;
  const own = asked.request ? branch.tip : span.base;
  const seen = own === null ? [] : [{ branch: branch.name, commit: own }];
  for (const { name, tip } of [defaultBranch, ...kept].filter(({ name }) => name !== branch.name)) {
    if (landed === undefined || !await isOnAny(within.repository, landed, [tip])) {
      seen.push({ branch: name, commit: tip });
    }
  }
  return seen;
}

/** Rule 17. Unless it names them, a new round says that all of its reviewer's earlier findings are fixed. */
function standingAfter(
  { standing, cover }: GatedChange,
  content: EntryContent,
): Pick<Entry, "standing" | "fixed" | "incomplete"> {
  if (content.kind !== "verdict" || standing.length === 0) return {};
  const isOwn = ({ by, reviewer }: RaisedFinding): boolean =>
    by === content.by && (by === "model" || reviewer === content.reviewer);
  const isFixed = (finding: RaisedFinding): boolean =>
    isOwn(finding) && (content.fixed?.includes(nameOfFinding(finding)) ?? true);
  const copied = standing.filter((finding) => !isFixed(finding) && (isOwn(finding) || versionOf(cover.span) > 1));
  return { standing: copied, fixed: standing.filter(isFixed).map(nameOfFinding) };
}

function roundFacts(commits: readonly Commit[], files: readonly ChangedFile[]): Pick<Entry, "titles" | "files"> {
  return {
    titles: commits.slice(0, MOST_TOLD).map(({ text }) => clipped(text.trim().split("\n")[0] ?? "")).reverse(),
    files: files.slice(0, MOST_TOLD).map(({ path, newId }) => [clipped(textOfPath(path), 300), newId.slice(0, 8)]),
  };
}

/** The keys that say where a change is going, and whose it is. */
export function originOf({ branch }: LedgerHistory, request: RequestFacts | null) {
  const { id = null, author, pusher } = request ?? {};
  return { request: id, target: branch.name, to_default: branch.isDefault, author, pusher };
}

export async function entryAbout(gated: GatedChange, content: EntryContent): Promise<Entry> {
  const { subject, cover: { span: { gate, files }, overtaken } } = gated;
  const { within: { repository, request }, span, asked, history, commits } = subject;
  if (files.length === 0 && content.kind !== "undoing") {
    const where = gate.paths.length ? ` within the paths of the gate ${gate.name}` : "";
    throw new Refusal(`that change is empty${where}, and needs no entry`);
  }
  const issues = issuesNamedIn(commits.map(({ text }) => text).join("\n"));
  const { kind, reviewer, by, major, moderate, minor } = content;
  return {
    kind,
    gate: gate.name,
    exact: exactOf(gate.name, files),
    patch: await patchOf(repository, gate.name, files),
    line_sum: await lineSumIn(repository, files),
    base: span.base,
    head: span.head,
    ...originOf(history, asked.request && request),
    seen: content.seen ?? await tipsSeen(subject),
    landed: await hasLanded(subject),
    follows: lastRound(gated)?.file ?? null,
    reviewer,
    by,
    witness: content.witness,
    major,
    moderate,
    minor,
    findings: fitted(content.findings ?? []),
    ...standingAfter(gated, content),
    ...kind === "undoing" ? { undoes: overtaken.map(({ id }) => id) } : {},
    for_target_only: kind === "verdict" && by === "model" && gated.rounds.some(isOwnersWord) || undefined,
    incomplete: content.incomplete,
    about: content.about,
    disputed: content.disputed,
    usage: content.usage,
    brief: content.brief,
    reason: content.reason ?? null,
    rubric: content.rubric ?? null,
    unread: content.unread ?? [],
    paths: major > 0 ? files.slice(0, MOST_PATHS).map(({ path }) => textOfPath(path)) : [],
    ...kind === "verdict" && by === "model" ? roundFacts(commits, files) : {},
    plan_issues: [...new Set(issues)].sort(),
    time: content.time ?? new Date().toISOString(),
  };
}

export const bucketFor = ({ cover: { span } }: GatedChange): number => bucketOf(span.gate.name, span.files);
