// Findings after `levels` and the baseline. Several policies may have a say about one finding: the strictest level
// counts, and it is set aside only if every baseline accepts it.

import type { Scope } from "../checks/check.ts";
import { BASELINE_FILE } from "../config/config.ts";
import { writtenPolicy } from "../config/past_policy.ts";
import type { Policy } from "../config/policy.ts";
import type { Timeline } from "../config/timeline.ts";
import type { Finding } from "../findings/finding.ts";
import { fingerprinted } from "../findings/fingerprint.ts";
import { isAllHistory } from "../git/history/range.ts";
import { memoized } from "../runtime/memoized.ts";
import { loadBaseline } from "./lazy.ts";

export interface Excused extends Finding {
  readonly by: "baseline" | "levels";
}

export interface Tuned {
  readonly findings: Finding[];
  readonly excused: Excused[];
}

const STRICTNESS = ["error", "warning", "off"] as const;

const levelUnder = ({ config }: Policy, found: Finding) => config.levels[found.code] ?? found.level;

/** A past baseline that is damaged accepts nothing, so that its repair can be judged. */
async function pastBaseline(policy: Pick<Policy, "text">): Promise<Set<string>> {
  const text = await policy.text(BASELINE_FILE);
  const accepted = text === null ? null : (await loadBaseline()).fingerprintsIn(text);
  return accepted instanceof Set ? accepted : new Set();
}

function levelOf(found: Finding, scope: Scope, timeline: Timeline | null, others: readonly Policy[]) {
  const { befores, policies: { proposed, forCommits, forFiles } } = scope;
  const ofCommits = found.check === "verdicts";
  const policies = [ofCommits ? forCommits : forFiles, ...others];
  // What the range itself sharpens will hold once it has landed.
  const own = levelUnder(proposed, found);
  if (!ofCommits && befores.every(({ policy }) => levelUnder(policy, found) !== own)) policies.push(proposed);
  const landing = timeline?.landingOf(found.commit ?? "");
  if (landing?.before.written && levelUnder(landing.before, found) !== levelUnder(landing.after, found)) {
    policies.push(landing.before);
  }
  const levels = policies.map((policy) => levelUnder(policy, found));
  return STRICTNESS.find((level) => levels.includes(level)) ?? found.level;
}

async function baselineOf(scope: Scope, timeline: Timeline | null, madeWorse: ReadonlySet<Finding>) {
  const { befores, within, policies: { proposed, base: basePolicy, isFirst } } = scope;
  const text = await proposed.text(BASELINE_FILE);
  const own = text === null ? new Set() : (await loadBaseline()).acceptedBy(text);
  if (befores.length > 0 && basePolicy) {
    const base = await pastBaseline(basePolicy);
    const started = await Promise.all(befores.map(({ policy }) => pastBaseline(policy)));
    return (found: Finding, fingerprint: string): boolean => {
      if (isFirst && own.has(fingerprint) && !madeWorse.has(found)) return true;
      const isWithdrawn = !own.has(fingerprint) && started.every((accepted) => accepted.has(fingerprint));
      return base.has(fingerprint) && !isWithdrawn;
    };
  }
  const acceptedAt = memoized(async (commit: string) => {
    const policy = within && await writtenPolicy(within.repository, commit);
    return policy && !("fault" in policy) ? pastBaseline(policy) : new Set<string>();
  });
  return async (found: Finding, fingerprint: string): Promise<boolean> => {
    if (!own.has(fingerprint)) return false;
    // A merge cannot bring a commit together with its own excuse.
    const landing = timeline?.landingOf(found.commit ?? "");
    if (!landing?.before.written || landing.brought.length === 0) return true;
    return !(await acceptedAt(landing.commit.id)).has(fingerprint);
  };
}

/** `madeWorse` are the findings that a first config may not soften. */
export async function withLevelsAndBaseline(
  found: readonly Finding[],
  scope: Scope,
  madeWorse: ReadonlySet<Finding>,
  withBaseline: boolean,
): Promise<Tuned> {
  const { within } = scope;
  const needsTimeline = within && isAllHistory(within.range) && found.some(({ commit }) => commit !== null);
  const timeline = needsTimeline ? await within.timeline() : null;
  // A message has no commit id yet, so a fingerprint would accept the same fault in every future commit.
  const accepts = withBaseline && !scope.message ? await baselineOf(scope, timeline, madeWorse) : () => false;
  const committed = found.length > 0 ? await scope.policies.committed() : null;
  const findings: Finding[] = [];
  const excused: Excused[] = [];
  for (const [one, fingerprint] of fingerprinted(found)) {
    const others = [committed, madeWorse.has(one) ? scope.policies.base : null].filter((policy) => policy !== null);
    const level = levelOf(one, scope, timeline, others);
    if (level === "off") excused.push({ ...one, by: "levels" });
    else if (await accepts(one, fingerprint)) excused.push({ ...one, by: "baseline" });
    else findings.push({ ...one, level });
  }
  return { findings, excused };
}

export function setAsideOf(excused: readonly Excused[]): { baseline: number; levels: number } {
  const baseline = excused.filter(({ by }) => by === "baseline").length;
  return { baseline, levels: excused.length - baseline };
}

export const passes = (findings: readonly Finding[], strict: boolean): boolean =>
  !findings.some(({ level }) => strict || level === "error");
