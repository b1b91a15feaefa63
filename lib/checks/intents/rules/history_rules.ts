// Gaps and critiques held against git.

import { type Finding, findingOf } from "../../../findings/finding.ts";
import { rulesOf } from "../../../findings/rule.ts";
import { inBatches } from "../../../runtime/batches.ts";
import { singleSpaced } from "../../../text/spacing.ts";
import { clipped, listed, shortId } from "../../../text/wording.ts";
import type { Questions } from "../history.ts";
import { isNamed, liveIntents, observedSatisfied, type Plan } from "../plan.ts";
import type { Critique, Gap, Intent } from "../records/records.ts";
import { changesBetween, type JudgedPlan, judgedPlans, revisionOf } from "../revision.ts";

export const HISTORY_RULES = rulesOf("intents", {
  record_unknown_commit: {
    level: "warning",
    what: "`observed_at` or `reviewed_at` is no commit of this repository.",
    why: "Nobody can see what was looked at. A rebase or squash may have dropped the commit.",
    mend: "name a commit that is on the main branch, or fetch the one named",
  },
  observation_source_missing: {
    level: "warning",
    what: "A `file:` source did not exist at `observed_at`.",
    why: "The observation cannot have been made there.",
    mend: "correct the path or the commit",
  },
  gap_stale: {
    level: "warning",
    what: "A criterion was observed satisfied, and it, or a file it cites, has changed since.",
    why: "No work is planned for it, and it may no longer hold.",
    mend: "run `countersign run intents`, or look again and update the condition and `observed_at`",
  },
  critique_stale: {
    level: "warning",
    what:
      "The plan is not the one that was critiqued. An error where its critique must be signed and work has started.",
    why: "The reviewer never saw what changed.",
    mend: "run `countersign run intents`, which keeps the resolutions that still apply",
  },
});

const finding = findingOf(HISTORY_RULES);

const unknownCommit = (record: Gap | Critique, key: string, id: string): Finding =>
  finding(
    "record_unknown_commit",
    record.file,
    `${key} is '${id}', which is not the id of a commit here`,
    record.at(key),
  );

async function gapFindings(gap: Gap, intent: Intent, ask: Questions): Promise<Finding[]> {
  if (gap.observed_at === "") return [];
  const commit = await ask.commitOf(gap.observed_at);
  if (commit === null) return [unknownCommit(gap, "observed_at", gap.observed_at)];
  const findings: Finding[] = [];
  const paths = new Map<string, string>();
  await Promise.all(gap.observations.map(async ({ id, source }, index) => {
    const path = /^(?:file|test):./i.test(source) ? await ask.pathAt(commit, source) : undefined;
    if (typeof path === "string") paths.set(id, path);
    if (path !== null || !/^file:/i.test(source)) return;
    const message = `${source} did not exist at ${gap.observed_at}`;
    findings.push(
      finding("observation_source_missing", `${gap.intent}:${id}`, message, gap.at("observations", index, "source")),
    );
  }));
  const satisfied = new Set(observedSatisfied(gap));
  for (const [index, { criterion, observations }] of gap.conditions.entries()) {
    if (!satisfied.has(criterion)) continue;
    const changed = [];
    for (const path of new Set(observations.flatMap((id) => paths.get(id) ?? []))) {
      if (await ask.changedSince(commit, path)) changed.push(path || ".");
    }
    const wording = (criteria: readonly { id: string; criterion: string }[] = []) =>
      criteria.filter(({ id }) => id === criterion).map((one) => singleSpaced(one.criterion))[0];
    const then = wording((await ask.judgedAt(commit, intent.id))?.criteria);
    if (then !== undefined && then !== wording(intent.satisfaction)) changed.push("its wording");
    if (changed.length === 0) continue;
    const subject = `${gap.intent}#${criterion}`;
    const message = `${subject} was observed satisfied at ${gap.observed_at}; changed since: ${listed(changed)}`;
    findings.push(finding("gap_stale", subject, message, gap.at("conditions", index)));
  }
  return findings;
}

const MOST_CHANGES = 20;

export function staleCritique(intent: Intent, changes: readonly string[], since: string, help?: string): Finding {
  const criterion = intent.satisfaction.findIndex(({ id }) =>
    changes.some((line) => line.includes(`criterion ${id}:`))
  );
  const place = criterion < 0 ? intent.at("id") : intent.at("satisfaction", criterion);
  const more = changes.length > MOST_CHANGES ? [`(${changes.length - MOST_CHANGES} more)`] : [];
  const diff = [...changes.slice(0, MOST_CHANGES).map((line) => clipped(line, 300)), ...more];
  return finding("critique_stale", intent.id, `the plan of ${intent.id} has changed since ${since}`, place, {
    diff,
    help,
  });
}

/** A plan may be critiqued before it is committed, and a squash may drop the commit: then it came with its critique. */
async function* critiquedPlans(critique: Critique, ask: Questions): AsyncGenerator<[string, JudgedPlan]> {
  for (const find of [() => ask.commitOf(critique.reviewed_at), () => ask.firstWith(critique)]) {
    const commit = await find();
    const plan = commit === null ? null : await ask.judgedAt(commit, critique.intent);
    if (commit !== null && plan) yield [commit, plan];
  }
}

async function staleness(
  intent: Intent,
  now: JudgedPlan,
  critique: Critique,
  ask: Questions | null,
): Promise<Finding[]> {
  const stamp = critique.reviewed_revision?.toLowerCase();
  if (!isNamed(critique.reviewed_by) || stamp === revisionOf(now)) return [];
  for await (const [commit, then] of ask ? critiquedPlans(critique, ask) : []) {
    if (stamp && stamp !== revisionOf(then)) continue;
    // A gap is often committed together with the critique that read it.
    const changes = changesBetween(stamp || then.gap.length > 0 ? then : { ...then, gap: now.gap }, now);
    if (!stamp && changes.length === 0) return [];
    return [staleCritique(intent, changes, `it was critiqued, as of ${shortId(commit)}`)];
  }
  if (stamp) return [staleCritique(intent, [], `it was critiqued as revision ${clipped(stamp, 12)}`)];
  const first = await ask?.firstWith(critique);
  return first
    ? [staleCritique(intent, [], `its critique was written in ${shortId(first)}, where it did not exist`)]
    : [];
}

/** Without `ask` there is no history, and only a critique's stamp to go by. */
export async function historyFindings(plan: Plan, ask: Questions | null, holdsCritiques: boolean): Promise<Finding[]> {
  const judged = judgedPlans(plan);
  const results = await inBatches(liveIntents(plan), async (intent) => {
    const gap = plan.gaps.get(intent.id);
    const critique = holdsCritiques ? plan.critiques.get(intent.id) : null;
    const findings = gap && ask ? await gapFindings(gap, intent, ask) : [];
    if (!critique) return findings;
    if (ask && critique.reviewed_at && !critique.reviewed_revision && !await ask.commitOf(critique.reviewed_at)) {
      findings.push(unknownCommit(critique, "reviewed_at", critique.reviewed_at));
    }
    return [...findings, ...await staleness(intent, judged(intent), critique, ask)];
  }, 128);
  return results.flat();
}
