// Rules 16 and 17: an open request.

import { LIMITS } from "../runtime/limits.ts";
import { mayBlock } from "./approvals.ts";
import type { Context, JudgedSpan } from "./context.ts";
import { type Cover, coverOf, withoutEntries } from "./cover.ts";
import { notUndone } from "./detours.ts";
import { nameOfFinding, raisedBy, type RaisedFinding, type SignedEntry } from "./entries.ts";
import type { AskedChange, CommitFacts } from "./facts.ts";
import { isFixed, liftOf } from "./findings.ts";
import { GateLine, sideOf } from "./gate_line.ts";
import { filesFor, isOfGate, versionOf } from "./gates.ts";
import { piecesOf } from "./landings.ts";
import { keyFaultOf } from "./people.ts";

/** Rule 17. Oldest first, by their own word. */
export function roundsOf(
  context: Context,
  span: JudgedSpan,
  id: string | null,
  commits: ReadonlySet<string>,
): SignedEntry[] {
  return context.ask.rounds(id ?? "").filter((signed) => {
    const { request, head } = signed.entry;
    const isOwn = id !== null && request !== null ? request === id : commits.has(head);
    return isOwn && isOfGate(signed, span.gate) && keyFaultOf(context, span, signed, true) === null;
  });
}

/** Rule 17. */
export function standingIn(context: Context, span: JudgedSpan, rounds: readonly SignedEntry[]): RaisedFinding[] {
  const raised = rounds.filter(({ entry }) => mayBlock(span, entry)).flatMap(raisedBy);
  return raised.filter((finding) => !liftOf(context, span, finding) && !isFixed(context, span, finding, rounds));
}

function emptyRequest(context: Context, span: JudgedSpan, change: AskedChange): Cover {
  if (filesFor(span.gate, change.request?.ownFiles ?? []).length > 0) return withoutEntries(span, "empty");
  const { landings, outer } = sideOf(context, span.start, change.head, change.commits);
  // Once these commits have landed, the approvals of any request can speak for them.
  const side = {
    landings: landings.map((one) => ({ ...one, terms: { ...one.terms, request: { id: null, authors: [] } } })),
    outer,
  };
  const work = piecesOf(new GateLine(context, side, span.gate)).workIn(0, landings.length - 1);
  const overtaken = notUndone(context, span, work)
    .filter(({ entry }) => entry.target !== undefined);
  return { ...withoutEntries(span, overtaken.length > 0 ? "missing" : "empty"), overtaken };
}

/** Rule 16. */
export function coverRequest(context: Context, span: JudgedSpan, change: AskedChange): Cover {
  if (span.files.length === 0) return emptyRequest(context, span, change);
  const cover = coverOf(context, span);
  if (versionOf(span) < 2 || cover.state === "waived") return cover;
  const known = new Set(cover.open.map(nameOfFinding));
  const standing = standingIn(context, span, roundsOf(context, span, change.request?.id ?? null, change.commits))
    .filter((finding) => !known.has(nameOfFinding(finding)));
  if (standing.length === 0) return cover;
  const isWaived = cover.entries.some(({ entry }) => entry.kind === "waiver");
  return { ...cover, state: isWaived ? "waived" : "blocked", standing };
}

/** Why a green request would not land green by "rebase and merge"; null if it would. */
export function whyNotRebased(
  { facts }: Context,
  change: AskedChange,
): "too_long" | "changes_gate" | "undoes_policy" | null {
  const commits = [...change.commits].flatMap((id) => facts.commits.get(id) ?? []).filter(({ parents }) =>
    parents.length < 2
  );
  if (commits.length > LIMITS.runCommits) return "too_long";
  const addsGate = ({ before, after }: CommitFacts): boolean => {
    const had = new Set(before?.gates.map(({ scope }) => scope));
    const addsOwners = Boolean(after?.owners.length) && !before?.owners.length;
    return addsOwners || (after?.gates.some(({ scope }) => !had.has(scope)) ?? false);
  };
  if (commits.length > 1 && commits.some(addsGate)) return "changes_gate";
  const { policy } = facts.branch;
  const changesPolicy = ({ files }: Pick<CommitFacts, "files">): boolean =>
    files.some(({ path }) => policy?.guards(path));
  const isUndone = change.files.length > 0 && !changesPolicy(change) && commits.some(changesPolicy);
  return isUndone && policy?.owners.length ? "undoes_policy" : null;
}
