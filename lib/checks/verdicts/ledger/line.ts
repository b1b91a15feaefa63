// One gate along a first-parent line: which entry covers each landing.

import type { Gate } from "../../../config/config.ts";
import type { Policy } from "../../../config/policy.ts";
import type { Landing } from "../../../config/timeline.ts";
import type { Commit } from "../../../git/history/commits.ts";
import type { Span } from "../../../git/history/spans.ts";
import { isBlock } from "../../../ledger/entry.ts";
import type { Ledger, SignedEntry } from "../../../ledger/ledger.ts";
import { LIMITS } from "../../../runtime/limits.ts";
import { memoized } from "../../../runtime/memoized.ts";
import { type Cover, coverOf, cutTo, isCovered, type Lookup, type SignedTrailer } from "./cover.ts";
import { blockReach, runsEndingAt } from "./runs.ts";

/** A landing that the ledger has a say about. */
export interface Step {
  readonly landing: Landing;
  /** The policy that it is held to. */
  readonly policy: Policy;
  readonly span: Span;
}

export interface FirstParentLine {
  readonly steps: readonly Step[];
  /** The index of the step that landed a commit; undefined for one outside the line. */
  indexOf(commit: string | null): number | undefined;
  /** For the step at this index. Its `isUsed` knows only of landings before the line. */
  lookupAt(index: number): Lookup;
}

export interface LineGate {
  /** The gate as a step's policy has it; null where there is none. */
  at(step: Step): Gate | null;
  /** `span` is cut to the gate's paths. */
  owes(step: Step, span: Span): boolean;
  trailersOf(commit: Commit, step: Step, gate: Gate): Promise<SignedTrailer[]>;
  /** Whether a merge adds nothing within the gate's paths to the commits that it brings in. */
  addsNothing(merge: Commit, gate: Gate): Promise<boolean>;
}

/** The cover of each commit that owes one. The commits of a run share theirs. */
export async function coverLine(line: FirstParentLine, lineGate: LineGate): Promise<Map<string, Cover>> {
  const gates = line.steps.map(lineGate.at);
  const spans = line.steps.map(({ span }, index) => gates[index] ? cutTo(gates[index], span) : span);
  const covers = new Map<string, Cover>();
  const used = new Set<SignedEntry>();
  /** The steps that are not covered yet, oldest first. */
  let open: number[] = [];
  /** The latest step that is covered. */
  let lastCovered = -1;
  const reachOfBlocks = memoized(async (ledger: Ledger) => blockReach(await ledger.all()));

  async function ask(from: number, gate: Gate, span: Span, trailers?: SignedTrailer[]): Promise<Cover> {
    const lookup = line.lookupAt(from);
    const isUsed: Lookup["isUsed"] = (signed) => {
      const madeAt = line.indexOf(signed.entry.base);
      // One that was made on top of this landing is about a later one, and is kept for that.
      if (used.has(signed) || (madeAt !== undefined && madeAt >= from)) return true;
      return madeAt === undefined && lookup.isUsed(signed, gate);
    };
    const cover = await coverOf({ ...lookup, isUsed }, gate, span, trailers);
    // Entries that fall short for one commit may be meant for it all the same.
    for (const signed of cover.entries) if (!isBlock(signed.entry)) used.add(signed);
    return cover;
  }

  /** A merge with no entry of its own is covered when each commit that it brings in is. */
  async function byItsCommits(index: number, step: Step, gate: Gate): Promise<Map<string, Cover> | null> {
    const found = new Map<string, Cover>();
    for (const commit of [step.landing.commit, ...step.landing.brought].filter(({ parents }) => parents.length < 2)) {
      const span = cutTo(gate, { base: commit.parents[0] ?? null, head: commit.id, files: commit.files });
      if (!lineGate.owes(step, span)) continue;
      const cover = await ask(index, gate, span, await lineGate.trailersOf(commit, step, gate));
      if (!isCovered(cover)) return null;
      found.set(commit.id, cover);
    }
    for (const merge of [step.landing.commit, ...step.landing.brought].filter(({ parents }) => parents.length > 1)) {
      if (!await lineGate.addsNothing(merge, gate)) return null;
    }
    return found.size > 0 ? found : null;
  }

  async function alone(index: number, step: Step, gate: Gate, span: Span): Promise<boolean> {
    const { commit, brought } = step.landing;
    const cover = await ask(index, gate, span, brought.length > 0 ? [] : await lineGate.trailersOf(commit, step, gate));
    const parts = cover.state === "missing" && brought.length > 0 ? await byItsCommits(index, step, gate) : null;
    for (const [id, part] of parts ?? [[commit.id, cover]]) covers.set(id, part);
    return parts !== null || isCovered(cover);
  }

  function settle(from: number, found: Cover): void {
    const blockedCommits: SignedEntry[] = [];
    const cover = { ...found, blockedCommits };
    for (const index of open.filter((index) => index >= from)) {
      const { head = "" } = spans[index] ?? {};
      const own = covers.get(head);
      if (own?.state === "blocked" && isCovered(cover)) blockedCommits.push(...own.entries);
      if (isCovered(cover) || own?.state === "missing") covers.set(head, cover);
    }
    if (isCovered(cover)) open = open.filter((index) => index < from);
  }

  async function inRuns(end: number, gate: Gate): Promise<void> {
    const buckets = await line.lookupAt(end).ledger.buckets();
    const samePaths = (index: number): boolean =>
      gates[index] === gate || String(gates[index]?.paths) === String(gate.paths);
    let earliest = end;
    while (earliest > end - LIMITS.runCommits && earliest > 0 && samePaths(earliest - 1)) earliest--;
    for (const run of runsEndingAt(gate.name, spans, end, earliest)) {
      if (run.from === end || (open.at(-1) ?? -1) < run.from) continue;
      // Undoing what was reviewed is a change like any other.
      if (run.isEmpty ? run.from <= lastCovered : !buckets.has(run.bucket)) continue;
      const cover = await ask(run.from, gates[run.from] ?? gate, run.span());
      if (cover.state !== "missing" || cover.entries.length > 0) settle(run.from, cover);
      if (!isCovered(cover)) continue;
      if (cover.state !== "empty") lastCovered = end;
      return;
    }
  }

  /** A request that was blocked does not land on the strength of what its commits were given one by one. */
  async function blockedRuns(end: number, gate: Gate): Promise<void> {
    const { ledger } = line.lookupAt(end);
    const earliest = (await reachOfBlocks(ledger))(spans, end);
    if (earliest === end) return;
    const buckets = await ledger.buckets();
    for (const run of runsEndingAt(gate.name, spans, end, earliest)) {
      if (run.from === end || !buckets.has(run.bucket)) continue;
      const lookup = { ...line.lookupAt(run.from), isUsed: () => false };
      const cover = await coverOf(lookup, gates[run.from] ?? gate, run.span());
      if (cover.state !== "blocked") continue;
      for (const { head } of spans.slice(run.from, end + 1)) if (covers.has(head)) covers.set(head, cover);
      return;
    }
  }

  for (const [index, step] of line.steps.entries()) {
    const [gate, span] = [gates[index], spans[index]];
    if (!gate || !span || span.files.length === 0) continue;
    if (lineGate.owes(step, span)) {
      if (await alone(index, step, gate, span)) lastCovered = index;
      else open.push(index);
    }
    open = open.filter((earlier) => index - earlier < LIMITS.runCommits);
    if (open.length > 0) await inRuns(index, gate);
    if (index > 0 && lastCovered === index && covers.get(span.head)?.span.base === span.base) {
      await blockedRuns(index, gate);
    }
  }
  return covers;
}
